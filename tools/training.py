"""What the trainers of the two networks share.

Every core invents examples, a round at a time, while the network learns from the latest rounds. A round
depends only on the seed and its number, so any machine trains on the same examples. A GPU is used if present.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import DataLoader

from sharkvision.frame import Array
from tools.segmenter.examples import Stock

ROUND, KEPT_ROUNDS = 1000, 40
"""Examples in a round. Each is used many times, since making one costs more than learning from it."""
STOCK = 40
BATCH = 24
RATE, WEIGHT_DECAY, WARM_UP = 0.014, 0.03, 100
REPORT_EVERY = 5  # rounds
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BFLOAT16 = DEVICE == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)

Invent = Callable[[Generator, Stock], tuple[Array, Array]]
"""Makes the planes of one example, and their truth."""
Vary = Callable[[Generator, Tensor, Tensor], tuple[Tensor, Tensor]]
"""Crops or mirrors a batch, so that it is never shown twice alike."""


def parse_arguments(description: str, rounds: int, steps: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rounds", type=int, default=rounds, help=f"of {ROUND} new examples")
    parser.add_argument("--steps", type=int, default=steps, help="in each round")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    torch.set_num_threads(1)  # The other cores invent examples.
    torch.set_flush_denormal(True)
    return arguments


def layer(inputs: int, outputs: int, size: int = 3, **shape: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, bias=False, **shape)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _invent_round(invent: Invent, seed: int, number: int) -> list[Tensor]:
    cv2.setNumThreads(1)
    random = np.random.default_rng([seed, number])
    stock = Stock(random, STOCK)
    examples = [invent(random, stock) for _ in range(ROUND)]
    return [torch.from_numpy(np.stack(each)).half() for each in zip(*examples, strict=True)]


def batches(invent: Invent, vary: Vary, arguments: argparse.Namespace) -> Iterator[tuple[Tensor, Tensor]]:
    random, kept = np.random.default_rng(arguments.seed), list[Tensor]()
    rounds = DataLoader(
        range(arguments.rounds),
        batch_size=None,
        collate_fn=partial(_invent_round, invent, arguments.seed),
        num_workers=max((os.cpu_count() or 1) - 1, 1),
        prefetch_factor=1,
    )
    for number, new in enumerate(rounds):
        kept = kept or [each.new_empty(KEPT_ROUNDS, *each.shape, device=DEVICE) for each in new]
        for store, each in zip(kept, new, strict=True):
            store[number % KEPT_ROUNDS] = each
        draws = torch.randint(min(number + 1, KEPT_ROUNDS) * ROUND, (arguments.steps, BATCH))
        for chosen in draws.to(DEVICE):
            planes, truth = (store.flatten(0, 1)[chosen] for store in kept)
            yield vary(random, planes, truth)


class Muon(torch.optim.Optimizer):
    """Momentum whose update to each matrix is made orthogonal: see Keller Jordan's note of that name.

    torch's own takes no convolutions.
    """

    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__(weights, {"lr": RATE})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                gradient = weight.grad.flatten(1)
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(gradient))
                update = _orthogonal(gradient.lerp(momentum.lerp_(gradient, 0.1), 0.9))
                weight.mul_(1 - group["lr"] * WEIGHT_DECAY)
                weight.sub_(update.view(weight.shape), alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """Roughly, by five Newton-Schulz steps."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = matrix.addmm(square.addmm(square, square, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


def fit(
    network: nn.Module,
    examples: Iterator[tuple[Tensor, Tensor]],
    losses: Callable[[Tensor, Tensor], Tensor],
    arguments: argparse.Namespace,
) -> None:
    """`losses` gives parts that are reported apart. Muon takes the hidden convolutions, and Adam the rest."""
    torch.backends.cudnn.benchmark = True
    network.to(DEVICE, memory_format=torch.channels_last)
    hidden = [each for each in network.parameters() if each.ndim == 4][:-1]
    others = [each for each in network.parameters() if all(each is not one for one in hidden)]
    optimisers = [Muon(hidden), torch.optim.Adam(others, RATE / 3, fused=True)]
    steps, started, recent = arguments.rounds * arguments.steps, time.monotonic(), list[Tensor]()
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / WARM_UP, 1 - step / steps))
        for each in optimisers
    ]
    for step, (planes, truth) in enumerate(examples, 1):
        with torch.autocast(DEVICE, torch.bfloat16, enabled=BFLOAT16):
            answer = network(planes.to(torch.float32, memory_format=torch.channels_last))
        loss = losses(answer.float().contiguous(), truth.float())
        network.zero_grad()
        loss.sum().backward()
        for each in (*optimisers, *schedules):
            each.step()
        recent.append(loss.detach())
        if step % (REPORT_EVERY * arguments.steps) == 0:
            mean = torch.stack(recent).mean(0).cpu().numpy().round(4)
            print(f"{step} of {steps}, {time.monotonic() - started:.0f} s", mean, flush=True)
            recent.clear()


def export(network: nn.Module, shape: tuple[int, ...], free_axes: dict[int, str], path: Path) -> None:
    """As ONNX that `cv2.dnn` reads."""
    torch.onnx.export(
        network.to("cpu", memory_format=torch.contiguous_format).eval(),
        torch.zeros(shape),
        path,
        input_names=["planes"],
        dynamic_axes={"planes": free_axes},
        opset_version=12,
        dynamo=False,
    )
