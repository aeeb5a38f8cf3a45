"""A simulated pack and motor behind a mock pin and a mock MCP3008. Every figure in it is a guess."""

from math import exp, sin
from random import Random

from sharkboard.devices.drive import Drive, open_meter
from sharkboard.devices.mcp3008 import AMPS_CHANNEL, PRESENCE_CHANNEL, VOLTS_CHANNEL
from sharkboard.devices.meter import REFERENCE_VOLTS
from sharkboard.devices.motor import Motor
from sharkboard.settings.power import PowerSettings
from sharkboard.simulator.electrics_chip import MockBoard
from sharkboard.simulator.faults import Fault
from sharkboard.simulator.simulation import SIMULATED_DEVICES
from sharkboard.simulator.toy import Toy

WIRED = PowerSettings.model_validate(SIMULATED_DEVICES)
CAPACITY_MAH = 1700.0
WINDING_OHMS = 1.6
RUNNING_AMPS = 0.2
FRESH_BACK_VOLTS = 2.72
"""What the turning motor generates on new cells: the measure of speed 1."""
SPIN_SECONDS = 0.06
CHOMP_RADIANS = 13.0
DRAG_LOAD = 0.9
WORN_LOAD = 0.25
"""Current that leaks across a worn commutator, and does no work."""
CHARGES: dict[Fault | None, float] = {Fault.FLAT_PACK: 0.0, Fault.TIRED_PACK: 0.08}


class Electrics:
    def __init__(
        self,
        seed: int = 0,
        fault: Fault | None = None,
        charge: float = 1.0,
        settings: PowerSettings = WIRED,
        toy: Toy | None = None,
    ) -> None:
        self.toy = toy or Toy()
        self.turns = 0.0
        """Turns of the cam that moves the shark, at one for each space."""
        self.settings = settings
        self.fault = fault
        self.charge = charge
        self.hand_switch = False
        self.pins = MockBoard(self._volts_at)
        self._pin = self.pins.pin(self.settings.motor.pin)
        self._random = Random(seed)
        self._now: float | None = None
        self._back_volts = 0.0

    def drive(self) -> Drive:
        """The real drive on these pins, for a loop that keeps its own time."""
        settings = self.settings
        return Drive(settings, Motor(settings.motor, self.pins), open_meter(settings.meter, self.pins))

    @property
    def pin_high(self) -> bool:
        return bool(self._pin.state)

    @property
    def speed(self) -> float:
        """The shark's speed, rests included, as a share of that on new cells."""
        return 0.0 if self.fault is Fault.SLIPPING else self._back_volts / FRESH_BACK_VOLTS

    def advance(self, now: float) -> None:
        seconds = 0.0 if self._now is None else max(now - self._now, 0.0)
        self._now = now
        for pin in self.pins.pins.values():
            pin.clear_states()  # A mock pin remembers every edge.
        target = 0.0
        if self._closed() and self.fault is not Fault.STALL:
            volts, ohms = self._pack()
            load = RUNNING_AMPS * (self.toy.gait.load(self.turns) + DRAG_LOAD * (self.fault is Fault.DRAG))
            target = max(volts - load * (ohms + self._wiring_ohms()), 0.0)
        self._back_volts = target + (self._back_volts - target) * exp(-seconds / SPIN_SECONDS)
        if self._back_volts < 0.001 or self.fault is Fault.STALL:
            self._back_volts = 0.0
        self.turns += self._back_volts / FRESH_BACK_VOLTS * self.toy.spaces / self.toy.lap_seconds * seconds
        self.charge = max(self.charge - self.measure()[1] * seconds / 3.6 / CAPACITY_MAH, 0.0)

    def measure(self) -> tuple[float, float]:
        """The true volts across the pack and amps through the shunt."""
        volts, ohms = self._pack()
        if not self._closed():
            return volts, 0.0
        amps = max(volts - self._back_volts, 0.0) / (ohms + self._wiring_ohms())
        amps += RUNNING_AMPS * WORN_LOAD * (self.fault is Fault.WORN_MOTOR)
        if self._back_volts and not self.toy.steps:
            amps *= 1 + 0.12 * sin(CHOMP_RADIANS * (self._now or 0))
        return volts - amps * ohms, amps

    def _closed(self) -> bool:
        if self.fault is Fault.SWITCH_OFF or (self.fault is Fault.ERRATIC and (self._now or 0) % 1.9 > 1.3):
            return False
        if self.settings.motor.kind == "none":
            return self.hand_switch
        return self.pin_high or self.fault is Fault.STUCK_ON

    def _pack(self) -> tuple[float, float]:
        """Open-circuit volts and internal ohms of two alkaline cells."""
        if self.fault is Fault.NO_PACK:
            return 0.0, 0.0
        if self.fault is Fault.WRONG_VOLTAGE:
            return 4.7, 0.5
        charge = CHARGES.get(self.fault, self.charge)
        volts = 1.95 + 0.4 * min(charge / 0.15, 1) + 0.45 * charge + 0.35 * charge**6
        return volts, 0.33 + 0.5 * (1 - charge) ** 2

    def _wiring_ohms(self) -> float:
        dirt = 3.5 if self.fault is Fault.DIRTY_CONTACTS else 0.0
        return WINDING_OHMS + self.settings.meter.shunt_ohms + dirt

    def _volts_at(self, channel: int) -> float:
        if self.fault is Fault.NO_METER:
            return 0.0
        if channel == PRESENCE_CHANNEL:
            return REFERENCE_VOLTS
        volts, amps = self.measure()
        meter = self.settings.meter
        inputs = {VOLTS_CHANNEL: volts / meter.divider, AMPS_CHANNEL: amps * meter.shunt_ohms}
        return inputs.get(channel, 0.0) + (self._random.random() - 0.5) * 0.006
