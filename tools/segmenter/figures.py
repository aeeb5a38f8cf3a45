"""Measures a segmenter on invented examples that no training run sees. It needs no torch.

python -m tools.segmenter.figures [FILE.onnx]
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from sharkvision.board.networks import load_network
from sharkvision.board.segmentation import CELL, NETWORK, RADIUS, features
from tools.segmenter.examples import COLUMNS, PERSON, SHARK, Stage, Stock

SEED = 2**31
EXAMPLES = 400
PEAK = 0.5
"""The height from which a peak counts as a piece."""


def measure(path: Path, count: int = EXAMPLES) -> dict[str, float]:
    random, network = np.random.default_rng(SEED), load_network(path)
    stock = Stock(random, count // 5)
    found: list[bool] = []
    real: list[bool] = []
    both, either = np.zeros(4), np.zeros(4)
    for _ in range(count):
        example = Stage(random, stock).example()
        network.setInput(features(example.seen, example.empty, example.paint)[None])
        maps = network.forward()[0]
        rows, columns = np.nonzero(maps[4] >= np.maximum(cv2.dilate(maps[4], np.ones((3, 5))), PEAK))
        peaks = np.column_stack([columns, rows]) * CELL + 0.5
        pieces = example.pieces[example.pieces[:, 4] > 0]
        near = np.linalg.norm(peaks[:, None] - pieces[:, :2], axis=2) < RADIUS
        in_view = (pieces[:, 4] > 0.5) & (np.abs(pieces[:, 2] - COLUMNS / 2) < COLUMNS / 2 - RADIUS)
        found += near.any(axis=0)[in_view].tolist()
        real += near.any(axis=1).tolist()
        for kind in (SHARK, PERSON):
            said, true = maps[kind] > 0.5, example.classes[kind] > 0.5
            both[kind] += (said & true).sum()
            either[kind] += (said | true).sum()
    return {
        "piece recall": float(np.mean(found)),
        "piece precision": float(np.mean(real)),
        "shark IoU": both[SHARK] / either[SHARK],
        "person IoU": both[PERSON] / either[PERSON],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=NETWORK)
    for name, value in measure(parser.parse_args().file).items():
        print(f"{name:16}{value:.3f}")


if __name__ == "__main__":
    main()
