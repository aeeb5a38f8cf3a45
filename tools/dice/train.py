"""Trains the dice detector's network on invented examples, and writes it as ONNX.

pip install --group training
python -m tools.dice.train vision/sharkvision/dice/network.onnx

It ends with the figures of `tools.dice.score`. docs/internals/picture.md has those of the shipped file.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sharkvision.dice.network import CELL, FIELD, SPOT, cell_middles, features
from sharkvision.frame import Array
from tools.dice.examples import SIDE, Scene
from tools.dice.score import score
from tools.segmenter.examples import Stock
from tools.training import export, fit

BATCH = 16
NEW = 2
"""Examples made at each step. Each is used several times, as making one costs more than learning it."""


def layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def new_network() -> nn.Module:
    """Nothing is padded, so a close-up gets the same answers as the scene that it is cut from."""
    answers = nn.Conv2d(32, 6, 1)
    answers.bias.data[:2] = -3
    return nn.Sequential(
        layer(3, 16, 4, 2), layer(16, 16), layer(16, 32, stride=2), layer(32, 32), layer(32, 32), answers
    )


def targets(dice: Array) -> Array:
    """The network's six answers, and whether a cell counts: one that is nearly on a die does not."""
    middles = cell_middles(SIDE)
    maps = np.zeros((7, *middles.shape[:2]), np.float32)
    maps[6] = 1
    for x, y, radius, dark, blank, showing in dice[dice[:, 5] > 0.3]:
        offsets = (x, y) - middles
        distance = np.abs(offsets).max(axis=2)
        on = (distance < 0.7 * CELL) & (showing > 0.9)
        maps[6, (distance < 1.2 * CELL) & ~on] = 0
        maps[int(dark), on], maps[2, on], maps[5, on] = 1, blank, np.log(radius / SPOT)
        maps[3:5, on] = offsets[on].T / CELL
    return maps


def losses(answer: Tensor, truth: Tensor) -> Tensor:
    entropy = functional.binary_cross_entropy_with_logits(answer[:, :3], truth[:, :3], reduction="none")
    on = truth[:, :2].sum(1)
    errors = (answer[:, 3:] - truth[:, 3:6]).abs()
    parts = (
        entropy[:, :2].sum(1) * truth[:, 6],
        entropy[:, 2] * on / 2,
        (errors[:, 0] + errors[:, 1] + errors[:, 2] * (1 - truth[:, 2])) * on,
    )
    return torch.stack([part.sum() for part in parts]) / on.sum()


def batches(seed: int) -> Iterator[tuple[Tensor, Tensor]]:
    random = np.random.default_rng(seed)
    stock, kept = Stock(random, 160), []
    for step in itertools.count():
        for _ in range(BATCH if step < 100 else NEW):
            scene = Scene(random, stock)
            kept.append((scene.picture, targets(scene.dice)))
        batch = [kept[index] for index in random.integers(len(kept), size=BATCH)]
        planes = torch.from_numpy(features(np.stack([picture for picture, _ in batch])))
        truth = torch.from_numpy(np.stack([maps for _, maps in batch]))
        if step % 2:
            planes, truth = planes.flip(3), truth.flip(3)
            truth[:, 3] *= -1
        yield planes, truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=9_000)
    parser.add_argument("--rate", type=float, default=0.01)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    network = new_network().to(memory_format=torch.channels_last)
    fit(network, batches(arguments.seed), losses, arguments.steps, arguments.rate, weight_decay=0.03)
    export(network, (1, 3, FIELD, FIELD), {0: "pictures", 2: "rows", 3: "columns"}, arguments.out)
    print(score(arguments.out))


if __name__ == "__main__":
    main()
