"""Half a year of play before today, for the simulated shark's record."""

from collections.abc import Sequence

from sharkboard.power.ledger import upgraded
from sharkboard.power.values import History, Run
from sharkboard.simulator.electrics import WORN_LOAD

WEEKS, WEEK_SECONDS, HEALTHY_WEEKS = 26, 7 * 86400, 4


def past_weeks(today: Sequence[Run], wears: bool) -> History:
    """Each week repeats today's healthy runs. A motor that `wears` comes to draw what a worn one does."""
    runs = []
    for week in range(WEEKS):
        growth = 1 + wears * WORN_LOAD * max(week - HEALTHY_WEEKS, 0) / (WEEKS - HEALTHY_WEEKS)
        for run in today:
            then = {"at": run.at - (WEEKS - week) * WEEK_SECONDS, "amps": run.amps and run.amps * growth}
            runs.append(run.model_copy(update=then))
    # This week's runs come after today's, and outnumber them.
    latest = [
        run.model_copy(update={"at": run.at + WEEK_SECONDS + late})
        for late in (0.01, 0.02)
        for run in runs[-len(today) :]
    ]
    return upgraded(History(runs=(*runs, *today, *latest)))
