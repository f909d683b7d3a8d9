"""A recorder changes nothing in a PyTorch loop."""

import numpy as np
import pytest
import torch
from pixels import agreement
from sklearn.datasets import make_moons
from support import frames, texts
from torch import nn

import mlfigs

X, Y = (torch.tensor(one) for one in make_moons(100, noise=0.2, random_state=0))
X = X.float()


class Noisy(nn.Module):
    def forward(self, signal):
        return signal + 1e-9 * torch.randn_like(signal)  # In eval mode too


def trained(record):
    torch.manual_seed(0)
    layers = nn.Linear(2, 16), nn.BatchNorm1d(16), nn.Tanh(), nn.Dropout(0.3), Noisy()
    net = nn.Sequential(*layers, nn.Dropout(0.5).eval(), nn.Linear(16, 2))
    optimiser = torch.optim.Adam(net.parameters(), 0.05)
    for _ in range(30):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(net(X), Y)
        loss.backward()
        record(net, loss)
        optimiser.step()
    return net


@pytest.mark.parametrize("as_given", [lambda net: net, lambda net: lambda x: net(x).softmax(1)])
def test_a_network_with_dropout_ends_with_the_same_bits(sheets, tmp_path, as_given):
    plain, stream = trained(lambda net, loss: None), torch.get_rng_state()
    recorder = mlfigs.Recorder(X, Y, panels="boundary")
    net = trained(lambda net, loss: recorder.add(as_given(net), loss=loss))
    recorder.add(as_given(net))
    assert all(map(torch.equal, plain.state_dict().values(), net.state_dict().values()))
    assert all(
        torch.equal(a.grad, b.grad)
        for a, b in zip(plain.parameters(), net.parameters(), strict=True)
    )
    assert [one.training for one in net.modules()] == [one.training for one in plain.modules()]
    assert torch.equal(stream, torch.get_rng_state())

    class Direct:
        classes_ = np.arange(2)

        def predict(self, points):
            return net.eval()(torch.tensor(points).float()).argmax(1).numpy()

    last = frames(recorder.save(tmp_path / "a.gif"))[-1]
    assert agreement(sheets[0], last, Direct()) > 0.9995


class Counting(nn.Module):
    """As Keras's Dropout, which keeps its seed as an integer parameter."""

    def __init__(self):
        super().__init__()
        self.seed = nn.Parameter(torch.tensor([1, 2]), requires_grad=False)
        self.net = trained(lambda net, loss: None)

    def forward(self, signal):
        return self.net(nn.functional.dropout(signal.float(), 0.5, self.training))


@pytest.mark.parametrize(
    "as_given",
    [lambda net: net, lambda net: net.forward, lambda net: torch.compile(net, backend="eager")],
    ids=["module", "forward", "compiled"],
)
@pytest.mark.parametrize("x", [X, X.double().numpy()], ids=["tensor", "array"])
def test_a_module_is_shown_with_its_own_accuracy_in_eval_mode(sheets, as_given, x):
    net = Counting()
    mlfigs.boundary(as_given(net), x, Y, width=300)._repr_png_()
    assert net.training
    assert f"{(net.eval()(X).argmax(1) == Y).double().mean():.1%}" in texts(sheets[0])


def test_a_module_of_embeddings_gets_integers(sheets):
    torch.manual_seed(0)
    net = nn.Sequential(nn.Embedding(5, 3), nn.Flatten(), nn.Linear(6, 2))
    x = torch.randint(5, (100, 2))
    mlfigs.boundary(net, x, Y, width=300)._repr_png_()
    assert f"{(net(x).argmax(1) == Y).double().mean():.1%}" in texts(sheets[0])
