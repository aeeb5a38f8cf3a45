"""Trains the segmenter on invented examples, and writes it as ONNX.

pip install --group training
python -m tools.segmenter.train vision/sharkvision/board/segmenter.onnx

The defaults are those that made that file.
"""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from sharkvision.board.segmentation import BLOCK, CELL, PLANES, features
from sharkvision.frame import Array
from tools.segmenter.examples import COLUMNS, PIECE, ROWS, Example, Stage, Stock
from tools.training import batches, export, fit, layer, parse_arguments

OFFSET_UNIT = 4  # pixels
CENTRES, DOWN, RIGHT, SHOWING, NEAR_PEAK = range(4, 9)
"""The maps that follow the four classes. The last is only in the truth, and says where three others count."""


class Network(nn.Module):
    """A U-Net that answers at half the picture's size. Most weights are where the picture is smallest."""

    def __init__(self) -> None:
        super().__init__()
        self.down_2 = nn.Sequential(layer(PLANES, 16, 4, stride=2, padding=1), layer(16, 16, padding=1))
        self.down_4 = layer(16, 32, stride=2, padding=1)
        self.down_8 = layer(32, 48, stride=2, padding=1)
        self.context = nn.ModuleList(layer(48, 48, padding=gap, dilation=gap) for gap in (1, 2))
        self.up_8 = layer(48, 32, 1)
        self.up_4 = nn.Sequential(layer(32, 32, padding=1), layer(32, 16, 1))
        self.up_2 = nn.Sequential(layer(16, 16, padding=1), nn.Conv2d(16, NEAR_PEAK, 1))
        self.up_2[-1].bias.data[CENTRES] = -4

    def forward(self, planes: Tensor) -> Tensor:
        half = self.down_2(planes)
        quarter = self.down_4(half)
        eighth = self.down_8(quarter)
        for wider in self.context:
            eighth = eighth + wider(eighth)
        quarter = self.up_4(quarter + functional.interpolate(self.up_8(eighth), scale_factor=2.0))
        return self.up_2(half + functional.interpolate(quarter, scale_factor=2.0))


class Published(nn.Module):
    """The network with its answers in the units of `Segments`."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, planes: Tensor) -> Tensor:
        classes, centres, offsets, showing = self.network(planes).split([4, 1, 2, 1], dim=1)
        return torch.cat([classes.softmax(1), centres.sigmoid(), offsets * OFFSET_UNIT, showing], dim=1)


def invent(random: Generator, stock: Stock) -> tuple[Array, Array]:
    example = Stage(random, stock).example()
    return features(example.seen, example.empty, example.paint), targets(example)


def targets(example: Example) -> Array:
    maps = np.zeros((NEAR_PEAK + 1, ROWS // CELL, COLUMNS // CELL), np.float32)
    maps[:CENTRES] = example.classes
    y, x = (np.arange(side, dtype=np.float32) * CELL + 0.5 for side in maps.shape[1:])
    for shown_x, shown_y, whole_x, whole_y, share in example.pieces[example.pieces[:, 4] > 0]:
        peak = np.outer(np.exp(-np.square((y - shown_y) / 3.2)), np.exp(-np.square((x - shown_x) / 3.2)))
        rows, columns = np.nonzero((peak > 0.3) & (peak > maps[CENTRES]))
        maps[DOWN, rows, columns] = (whole_y - y[rows]) / OFFSET_UNIT
        maps[RIGHT, rows, columns] = (whole_x - x[columns]) / OFFSET_UNIT
        maps[SHOWING, rows, columns], maps[NEAR_PEAK, rows, columns] = share, peak[rows, columns]
        np.maximum(maps[CENTRES], np.minimum(1.2 * peak, 1), out=maps[CENTRES])
    return maps


def vary(random: Generator, planes: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """Half of the batches get a seam, as the parts of a strip have that are segmented side by side."""
    rows, columns = ROWS - BLOCK * random.integers(3), COLUMNS - 2 * BLOCK
    top, left = (CELL * random.integers(room // CELL + 1) for room in (ROWS - rows, COLUMNS - columns))
    seam = BLOCK * max(int(random.integers(-columns, columns)) // BLOCK, 0)
    flipped = random.random() < 0.5

    def cut(maps: Tensor, cell: int) -> Tensor:
        maps = maps[..., top // cell : (top + rows) // cell, left // cell : (left + columns) // cell]
        maps = torch.cat([maps[..., : seam // cell].roll(1, 0), maps[..., seam // cell :]], dim=3)
        return maps.flip(2) if flipped else maps

    planes, truth = cut(planes, 1), cut(truth, CELL)
    truth[:, DOWN] *= -1 if flipped else 1
    return planes, truth


def losses(answer: Tensor, truth: Tensor) -> Tensor:
    entropy = -truth[:, :CENTRES] * answer[:, :CENTRES].log_softmax(1)
    classes = entropy.sum(1).mean() + entropy[:, PIECE].mean()  # Pieces count twice, since they are small.
    centres = functional.binary_cross_entropy_with_logits(answer[:, CENTRES], truth[:, CENTRES])
    wholes = ((answer[:, DOWN:] - truth[:, DOWN:NEAR_PEAK]).abs() * truth[:, NEAR_PEAK:]).mean()
    return torch.stack([classes, 20 * centres, 60 * wholes])


def main() -> None:
    arguments, network = parse_arguments(__doc__, rounds=140, steps=450), Network()
    fit(network, batches(invent, vary, arguments), losses, arguments)
    export(Published(network), (1, PLANES, ROWS, COLUMNS), {2: "rows", 3: "columns"}, arguments.out)


if __name__ == "__main__":
    main()
