"""A recorder changes nothing in a PyTorch loop."""

import numpy as np
import pytest
import torch
from pixels import agreement
from sklearn.datasets import make_moons
from support import frames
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
