"""Trains the dice detector's network on invented examples, and writes it as ONNX.

pip install --group training
python -m tools.dice.train vision/sharkvision/dice/network.onnx

The defaults are those that made that file. It ends with the figures of `tools.dice.score`.
"""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from sharkvision.dice.network import CELL, FIELD, SPOT, cell_middles, features
from sharkvision.frame import Array
from tools.dice.examples import SIDE, Scene
from tools.dice.score import score
from tools.segmenter.examples import Stock
from tools.training import batches, export, fit, layer, parse_arguments


def new_network() -> nn.Module:
    """Nothing is padded, so a close-up gets the same answers as the scene that it is cut from."""
    answers = nn.Conv2d(32, 6, 1)
    answers.bias.data[:2] = -3
    halved = layer(3, 16, 4, stride=2), layer(16, 16)
    return nn.Sequential(*halved, layer(16, 32, stride=2), layer(32, 32), layer(32, 32), answers)


def invent(random: Generator, stock: Stock) -> tuple[Array, Array]:
    scene = Scene(random, stock)
    return features(scene.picture[None])[0], targets(scene.dice)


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


def vary(random: Generator, planes: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    if random.random() < 0.5:
        planes, truth = planes.flip(3), truth.flip(3)
        truth[:, 3] *= -1
    return planes, truth


def main() -> None:
    arguments, network = parse_arguments(__doc__, rounds=32, steps=300), new_network()
    fit(network, batches(invent, vary, arguments), losses, arguments)
    export(network, (1, 3, FIELD, FIELD), {0: "pictures", 2: "rows", 3: "columns"}, arguments.out)
    print(score(arguments.out))


if __name__ == "__main__":
    main()
