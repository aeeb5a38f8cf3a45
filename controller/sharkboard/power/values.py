"""What meters hand in, what the power side reports, and what it remembers between runs of the program."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from sharkboard.power.alerts import Alert
from sharkboard.protocol.chemistry import Chemistry

FLOWING_AMPS = 0.03
"""Less than this is no load: two counts of an MCP3008."""
METER_SILENCE_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class Reading:
    volts: float
    amps: float | None = None
    peak_amps: float | None = None
    """The highest current since the last reading, from a meter that watches in between."""
    trip: Alert | None = None
    """Why the meter has cut the motor by itself."""


Figure = Annotated[float, PlainSerializer(lambda value: round(value, 3), when_used="json")]
Time = Annotated[Figure, Field(ge=0, lt=1e11)]
"""Seconds since 1970. It labels the records, and no guard goes by it."""
MAX_TRIM = 0.1
"""The largest correction of the meter. Resistors and a reference voltage are off by less."""


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class PackState(StrEnum):
    UNMEASURED = "unmeasured"
    GOOD = "good"
    LOW = "low"
    FLAT = "flat"
    NO_PACK = "no_pack"
    NO_METER = "no_meter"
    WRONG_VOLTAGE = "wrong_voltage"

    @property
    def alert(self) -> Alert | None:
        return _ALERTS.get(self)


_ALERTS = {
    PackState.LOW: Alert.BATTERY_LOW,
    PackState.FLAT: Alert.BATTERY_FLAT,
    PackState.NO_PACK: Alert.NO_PACK,
    PackState.NO_METER: Alert.METER_LOST,
    PackState.WRONG_VOLTAGE: Alert.WRONG_VOLTAGE,
}


class BatteryStatus(Value):
    """A figure is None while it has not been measured, or where this build cannot know it."""

    state: PackState
    chemistry: Chemistry
    volts: Figure | None
    amps: Figure | None
    resting_volts: Figure | None
    loaded_volts: Figure | None
    loaded_amps: Figure | None
    ohms: Figure | None
    percent: Figure | None
    games_left: int | None
    wrong_type: bool = False
    """The voltage is more than cells of this chemistry have."""


class RunFigures(Value):
    inrush_amps: Figure | None = None
    amps: Figure | None = None
    ripple_amps: Figure | None = None
    volts: Figure | None = None
    sag_volts: Figure | None = None
    lap_seconds: Figure | None = None


class Run(RunFigures):
    """One spell of the motor, from on to off."""

    at: Time
    """When it ended."""
    seconds: Figure
    ended_by: Alert | None = None


class Normal(RunFigures):
    """How this shark has run lately: the medians of its last faultless runs."""

    runs: int = 0


class Week(Normal):
    monday: date


class MotorRecord(Value):
    since: Time = 0
    """When the owner said that this is another shark."""
    baseline: tuple[Run, ...] = ()
    weeks: tuple[Week, ...] = ()


class Change(Value):
    """Ratios to the shark's first healthy runs, at the same voltage."""

    amps: Figure | None = None
    lap_seconds: Figure | None = None


class PowerStatus(Value):
    motor: str
    meter: str
    measures_current: bool
    running: bool
    fault: Alert | None
    """What stopped the motor last, until the drive is armed again."""
    refusal: Alert | None
    """What keeps it from starting now."""
    battery: BatteryStatus
    normal: Normal
    trend: Change = Change()
    """The change over the last weeks of play."""
    latest: Change = Change()
    """The change in the last faultless run."""
    runs_ended: int
    last_run: Run | None
    volts_trim: float = 1.0
    firmware: str | None = None
    """The protocol version that a Pico answers in."""
    meter_problem: str | None = None
    storage_problem: str | None = None


@dataclass(slots=True)
class Pack:
    """What is known of the cells in the holder. A change of cells starts it anew."""

    chemistry: Chemistry | None = None
    """The type that a person has given, which overrides the settings."""
    worn: Literal[PackState.GOOD, PackState.LOW, PackState.FLAT] = PackState.GOOD
    resting_volts: float | None = None
    loaded_volts: float | None = None
    loaded_amps: float | None = None
    ohms: float | None = None
    used_mah: float | None = None
    loaded_seconds: float = 0.0
    mean_loaded_volts: float = 0.0
    name: str = ""
    games: int = 0
    drawn_mah: float = 0.0
    """What the meter has counted. `used_mah` adds a guess at what the cells gave before that."""

    def trim_volts(self, factor: float) -> None:
        self.resting_volts = self.resting_volts and self.resting_volts * factor
        self.loaded_volts = self.loaded_volts and self.loaded_volts * factor
        self.mean_loaded_volts *= factor


class Sample(Value):
    at: Time
    motor_seconds: Figure
    """How long these cells have driven the motor."""
    volts: Figure
    amps: Figure | None
    percent: Figure | None
    ohms: Figure | None = None


class PackRecord(Value):
    """A line of the ledger, for a pack that was played or logged."""

    name: str
    chemistry: Chemistry
    started: Time | None = None
    ended: Time | None = None
    """The times of its first and its last run."""
    minutes: Figure
    games: int
    mah: Figure | None
    ohms: Figure | None
    curve: tuple[tuple[Figure, Figure], ...]
    """Seconds of running, and volts."""


class History(Value):
    version: Literal[1] = 1
    pack: Pack = Pack()
    curve: tuple[Sample, ...] = ()
    runs: tuple[Run, ...] = ()
    chemistry: Chemistry = Chemistry.ALKALINE
    """The type in the settings, for a pack whose type nobody has given."""
    packs: tuple[PackRecord, ...] = ()
    """The packs that have been taken out."""
    motors: tuple[MotorRecord, ...] = Field(default=(MotorRecord(),), min_length=1)
    """One record for each shark. The last is the present shark's."""
    volts_trim: float = Field(default=1.0, ge=1 - MAX_TRIM, le=1 + MAX_TRIM)
