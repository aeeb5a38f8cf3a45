"""Parks the shark from seeded places, through drawn frames and real vision. Exits 1 beyond half a space."""

import argparse
import json
import sys
from itertools import product
from random import Random

from sharkboard.game.commands import Park
from sharkboard.game.events import Notice
from sharkboard.protocol.options import Mark
from sharkboard.simulator.toy import SECOND_MARK
from tools.games.playing import of_kind, rig_of, simulated, step_for, step_until

CELLS = {"fresh": 1.0, "tired": 0.08}
MARKS: dict[Mark, float] = {"start": 0, "fast": SECOND_MARK}


def park(seed: int, cells: str, mark: Mark, drawn: bool = True, shark: str = "steady") -> float:
    """Spaces by which the true mouth ends up ahead of the true mark."""
    with simulated(seed, drawn=drawn, simulator={"shark": shark}) as (loop, events):
        rig_of(loop).electrics.charge = CELLS[cells]
        rig_of(loop).table._world.mouth = MARKS[mark] - Random(seed).uniform(1, 8)
        step_for(loop, 2)
        parking = loop.submit(Park(mark))
        step_until(loop, lambda: parking.done() and not loop.busy)
        assert of_kind(events, Notice)[-1].kind == "parked"
        assert not rig_of(loop).electrics.pin_high
        return rig_of(loop).table.track.ahead(rig_of(loop).table.shark, MARKS[mark])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10, help="for each mark and kind of cells")
    parser.add_argument("--shark", choices=["steady", "stepping"], default="steady")
    args, worst = parser.parse_args(), 0.0
    for cells, mark in product(CELLS, MARKS):
        misses = [round(park(seed, cells, mark, shark=args.shark), 2) for seed in range(args.runs)]
        print(
            json.dumps({"cells": cells, "mark": mark, "least": min(misses), "most": max(misses)}), flush=True
        )
        worst = max(worst, *map(abs, misses))
    return int(worst > 0.5)


if __name__ == "__main__":
    sys.exit(main())
