"""The logs of recordings/aa-discharge as packs of two, and how the watchdog is marked on them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sharkboard.power.replay import Floats, LogOutcome, replay_log
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.settings.power import BatterySettings


@dataclass(frozen=True)
class Discharge:
    make: str
    chemistry: Chemistry
    seconds: Floats
    cell_volts: Floats
    amps: Floats
    held_out: bool = False
    path: Path | None = None

    @property
    def load(self) -> float:
        return round(float(np.median(self.amps)), 1)

    @property
    def life(self) -> float:
        """Until the cell stays at or under 1.0 V."""
        return float(self.seconds[min(np.nonzero(self.cell_volts > 1.0)[0][-1] + 1, len(self.seconds) - 1)])

    def first_at(self, volts: float) -> float:
        under = self.cell_volts <= volts
        return float(self.seconds[np.argmax(under)]) if under.any() else np.inf

    def thinned(self, every: int) -> "Discharge":
        kept = np.unique([*range(0, len(self.seconds), every), len(self.seconds) - 1])
        return replace(
            self, seconds=self.seconds[kept], cell_volts=self.cell_volts[kept], amps=self.amps[kept]
        )

    def replay(self, with_amps: bool = True) -> LogOutcome:
        amps = self.amps if with_amps else np.full(len(self.amps), np.nan)
        return replay_log(self.seconds, 2 * self.cell_volts, amps, BatterySettings(chemistry=self.chemistry))

    def misses(self, replay: LogOutcome) -> list[str]:
        if replay.stop_at is None or replay.warn_at is None:
            return ["no stop" if replay.stop_at is None else "no warning"]
        marks = {
            "early stop": replay.stop_at < min(self.first_at(1.02), 0.95 * self.life),
            "late stop": replay.stop_at > self.first_at(0.95) + 60,
            "early warning": replay.warn_at < 0.65 * self.life,
            "late warning": replay.warn_at > replay.stop_at - 300,
        }
        return [name for name, missed in marks.items() if missed]

    def charge_error(self, replay: LogOutcome) -> float:
        """Points between the latest figure and the share of life left, as a mean over the life."""
        times, percents = np.array(replay.charge).T
        moments = np.linspace(0, self.life, 500)
        latest = percents[np.searchsorted(times, moments, side="right") - 1]
        return float(np.abs(latest - 100 * (1 - moments / self.life)).mean())


def load_discharges(shared: Path) -> list[Discharge]:
    """Every third alkaline make is held out of the fit. The two lithium makes are too few for that."""
    folders = sorted(path for path in (shared / "recordings/aa-discharge").iterdir() if path.is_dir())
    discharges = []
    for index, folder in enumerate(folders):
        lithium = "lithium" in folder.name.lower()
        for path in sorted(folder.glob("*.CSV")):
            millis, volts, milliamps = np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1, 2)).T
            chemistry = Chemistry.LITHIUM if lithium else Chemistry.ALKALINE
            held_out = index % 3 == 1 and not lithium
            discharges.append(
                Discharge(folder.name, chemistry, millis / 1000, volts, milliamps / 1000, held_out, path)
            )
    return discharges
