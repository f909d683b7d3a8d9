"""Our optimisers, against PyTorch's."""

import numpy as np
import pytest
import torch
from support import trained


@pytest.mark.parametrize(
    ("train", "theirs"),
    [
        ({"optimizer": "adam"}, lambda theta: torch.optim.Adam([theta], 0.03)),
        ({"optimizer": "rmsprop"}, lambda theta: torch.optim.RMSprop([theta], 0.03, alpha=0.9)),
        (
            {"optimizer": "rmsprop", "momentum": 0.5},
            lambda theta: torch.optim.RMSprop([theta], 0.03, alpha=0.9, momentum=0.5),
        ),
    ],
)
def test_the_path_is_pytorchs(train, theirs):
    run = trained(train=train | {"learning_rate": 0.03, "iterations": 40, "l1": 0.5, "l2": 2})
    x, t = torch.tensor(run.dataset.points), torch.tensor(1.0 * run.dataset.targets)
    theta = torch.tensor(run.trajectory.parameters[0], requires_grad=True)
    optimiser = theirs(theta)
    for ours in run.trajectory.parameters:
        np.testing.assert_allclose(ours, theta.detach(), atol=1e-8)
        optimiser.zero_grad()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            x @ theta[:2] + theta[2], t, reduction="sum"
        )
        (loss + 0.5 * theta[:2].abs().sum() + (theta[:2] ** 2).sum()).backward()
        optimiser.step()
