"""Years of play on modelled sharks, and what is named in them: python -m tools.power.years

Nobody has measured a wearing shark. The model is a brushed motor whose speed goes with the voltage less the
drop in its winding, which is not the power law that the product assumes. Each shark has its own figures.
"""

from collections import Counter
from collections.abc import Iterator
from math import exp
from random import Random
from statistics import median

import numpy as np

from sharkboard.power.causes import judge_wear
from sharkboard.power.cells import CELLS, SHARES_LEFT
from sharkboard.power.charge import curve_at
from sharkboard.power.logbook import Logbook
from sharkboard.power.values import History, PowerStatus, Run
from sharkboard.protocol.chemistry import Chemistry

WEEK_SECONDS = 7 * 86400
START = 1_767_268_800
CAUSES = ("worn-motor", "drag", "dirty-contacts")


def year(seed: int, cause: str | None = None) -> Iterator[tuple[float, list[Run]]]:
    """Each week's runs, with how far the cause has grown: by 1 % a week, of current or of lap time.

    A year with a cause ends when that has grown by 30 %.
    """
    random = Random(seed)
    amps, lap, ohms = random.uniform(0.12, 0.3), random.uniform(20, 60), random.uniform(1.3, 2.5)
    amps_power, games, share_played = random.uniform(0, 0.4), random.randint(2, 15), random.uniform(0.8, 1)
    chemistry, left, spent = Chemistry.ALKALINE, random.choice([1, 1, random.uniform(0.3, 1)]), 0.05
    for week in range(52):
        growth, runs = 1.01**week if cause else 1, []
        if growth > 1.3:
            return
        # The room's warmth and the cloth under the board hold for a whole week.
        weather = exp(random.gauss(0, 0.02)), exp(random.gauss(0, 0.01))
        for game in range(random.randint(1, 2 * games) if random.random() < share_played else 0):
            if left < spent:
                chemistry, left = random.choice([Chemistry.ALKALINE, *Chemistry]), 1
                spent = random.uniform(0.03, 0.5)
            curve, seconds = curve_at(CELLS[chemistry], amps), random.uniform(30, 180)
            volts = float(np.interp(left, SHARES_LEFT, curve.volts))
            load = amps * (volts / 3) ** amps_power * weather[0] * (growth if cause == "drag" else 1)
            slowing = (3 - amps * ohms) / (volts - load * ohms) * (growth if cause == "dirty-contacts" else 1)
            drawn = load * (growth if cause == "worn-motor" else 1)
            grabbed = random.choice([1.0] * 29 + [random.uniform(1.1, 1.6)])  # A child holds the shark back.
            left -= drawn * seconds / 3.6 / curve.mah
            runs.append(
                Run(
                    at=START + week * WEEK_SECONDS + 200 * game,
                    seconds=seconds,
                    volts=volts + random.gauss(0, 0.01),
                    amps=drawn * grabbed * exp(random.gauss(0, 0.03)),
                    lap_seconds=lap * slowing * grabbed * weather[1] * exp(random.gauss(0, 0.015)),
                )
            )
        yield growth, runs


def named_in(seed: int, cause: str | None) -> Iterator[tuple[float, str]]:
    """What `doctor` would name after each week's play, with how far the cause had grown."""
    logbook = Logbook(History())
    for growth, runs in year(seed, cause):
        for run in runs:
            logbook.add_run(run)
        status = PowerStatus.model_construct(trend=logbook.trend, latest=logbook.latest)
        if runs and (finding := judge_wear(status)):
            yield growth, str(finding.fault)


def main(seeds: range = range(2000, 2200)) -> None:
    named = [seed for seed in seeds if any(named_in(seed, None))]
    print(f"healthy: {len(named)} of {len(seeds)} years are named {named}")
    for cause in CAUSES:
        years = [list(named_in(seed, cause)) for seed in seeds[: 200 if cause == CAUSES[0] else 40]]
        firsts = [found[0][0] - 1 if found else np.inf for found in years]
        print(
            f"{cause}: first named {median(firsts):.0%} over, at the latest {max(firsts):.0%}, "
            f"{sum(first >= 0.25 for first in firsts)} late; at first as "
            f"{dict(Counter(found[0][1] for found in years if found))}, at 30 % as "
            f"{dict(Counter(found[-1][1] for found in years if found))}"
        )


if __name__ == "__main__":
    main()
