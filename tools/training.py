"""What the trainers of the two networks share."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

REPORT_EVERY = 250  # steps


def fit(
    network: nn.Module,
    batches: Iterator[tuple[Tensor, Tensor]],
    losses: Callable[[Tensor, Tensor], Tensor],
    steps: int,
    rate: float,
    weight_decay: float,
) -> None:
    """A batch is planes and their truth. `losses` gives three parts, which are reported apart."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.05)
    recent = torch.zeros(3)
    for step, (planes, truth) in zip(range(1, steps + 1), batches, strict=False):
        loss = losses(network(planes.to(memory_format=torch.channels_last)).contiguous(), truth)
        optimiser.zero_grad()
        loss.sum().backward()
        optimiser.step()
        schedule.step()
        recent += loss.detach()
        if step % REPORT_EVERY == 0:
            print(step, f"{time.process_time():.0f} s", (recent / REPORT_EVERY).numpy().round(4), flush=True)
            recent.zero_()


class Muon(torch.optim.Optimizer):
    """Momentum whose update to each matrix is made orthogonal: see Keller Jordan's note of that name.

    torch's own takes no convolutions, and computes in bfloat16, which most processors only emulate.
    """

    def __init__(self, weights: list[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                gradient = weight.grad.flatten(1)
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(gradient))
                update = _orthogonal(gradient.lerp(momentum.lerp_(gradient, 0.1), 0.9))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(update.view(weight.shape), alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """Roughly, by five Newton-Schulz steps. The matrix is no taller than it is wide."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = matrix.addmm(square.addmm(square, square, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


def fit_with_muon(
    network: nn.Module,
    batches: Iterator[tuple[Tensor, Tensor]],
    losses: Callable[[Tensor, Tensor], Tensor],
    steps: int,
    rate: float,
) -> None:
    """Muon takes the convolutions but the last, and Adam the rest."""
    hidden = [each for each in network.parameters() if each.ndim == 4][:-1]
    others = [each for each in network.parameters() if all(each is not one for one in hidden)]
    optimisers = [Muon(hidden, rate, 0.03), torch.optim.Adam(others, rate / 3, fused=True)]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 100, 1 - step / steps))
        for each in optimisers
    ]
    recent = torch.zeros(3)
    for step, (planes, truth) in zip(range(1, steps + 1), batches, strict=False):
        loss = losses(network(planes.to(memory_format=torch.channels_last)).contiguous(), truth)
        network.zero_grad()
        loss.sum().backward()
        for each in (*optimisers, *schedules):
            each.step()
        recent += loss.detach()
        if step % REPORT_EVERY == 0:
            print(step, f"{time.process_time():.0f} s", (recent / REPORT_EVERY).numpy().round(4), flush=True)
            recent.zero_()


def export(network: nn.Module, shape: tuple[int, ...], free_axes: dict[int, str], path: Path) -> None:
    """As ONNX that `cv2.dnn` reads."""
    torch.onnx.export(
        network.to(memory_format=torch.contiguous_format).eval(),
        torch.zeros(shape),
        path,
        input_names=["planes"],
        dynamic_axes={"planes": free_axes},
        opset_version=12,
        dynamo=False,
    )
