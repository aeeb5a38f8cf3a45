"""Prints the curves for sharkboard.power.cells, and the watchdog's marks: python -m tools.power.fit_cells"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from sharkboard.power.cells import SHARES_LEFT
from sharkboard.protocol.chemistry import Chemistry
from tools.power.discharges import Discharge, load_discharges


def fit(discharges: list[Discharge], chemistry: Chemistry, load: float) -> tuple[int, tuple[float, ...]]:
    group = [log for log in discharges if (log.chemistry, log.load, log.held_out) == (chemistry, load, False)]
    used = 1 - np.array(SHARES_LEFT)
    volts = 2 * np.median([np.interp(used * log.life, log.seconds, log.cell_volts) for log in group], axis=0)
    mah = np.median([log.life * load / 3.6 for log in group])
    return round(float(mah)), tuple(np.maximum.accumulate(volts).round(2).tolist())


def other_loggers(log: Discharge, random: np.random.Generator) -> Iterator[tuple[str, Discharge]]:
    noise = random.normal(0, 0.01, len(log.seconds))
    yield "reads 0.03 V a cell high", replace(log, cell_volts=log.cell_volts + 0.03)
    yield "reads 0.03 V a cell low", replace(log, cell_volts=log.cell_volts - 0.03)
    yield "0.01 V of noise", replace(log, cell_volts=log.cell_volts + noise)
    yield "a row every 2 minutes", log.thinned(8)


def mark(title: str, logs: list[Discharge], with_amps: bool = True) -> None:
    replays = [(log, log.replay(with_amps)) for log in logs]
    misses = Counter(miss for log, replay in replays for miss in log.misses(replay))
    errors = [log.charge_error(replay) for log, replay in replays]
    warned = [
        (replay.warn_at / log.life, replay.stop_at - replay.warn_at)
        for log, replay in replays
        if replay.warn_at and replay.stop_at
    ]
    print(
        f"{title:42} {len(logs):3} logs, charge off by {np.mean(errors):4.1f} points, warns from "
        f"{min(share for share, _ in warned):.0%} of life and {min(lead for _, lead in warned) / 60:.1f} min "
        f"or more ahead, misses: {dict(misses) or 'none'}"
    )


def main() -> None:
    discharges = load_discharges(Path(__file__).resolve().parents[3] / "shared")
    for chemistry in (Chemistry.ALKALINE, Chemistry.LITHIUM):
        for load in (0.1, 0.5):
            print(chemistry, load, *fit(discharges, chemistry, load))
    alkaline = [log for log in discharges if log.chemistry is Chemistry.ALKALINE]
    held_out = [log for log in alkaline if log.held_out]
    mark("alkaline, all makes", alkaline)
    mark("alkaline, makes held out", held_out)
    mark("alkaline, all makes, no amps", alkaline, with_amps=False)
    mark("lithium", [log for log in discharges if log.chemistry is Chemistry.LITHIUM])
    random = np.random.default_rng(0)
    for variants in zip(*(other_loggers(log, random) for log in held_out), strict=True):
        mark(f"held out, logger {variants[0][0]}", [log for _, log in variants])


if __name__ == "__main__":
    main()
