"""The battery watchdog. Live play and `battery replay` both run this class.

A pack's voltage is its charge less the drop that the load causes, and it comes back at rest though the charge
does not. So the watchdog judges the voltage under load, and never a single reading: `LevelFilter` takes out
inrush and glitches. The warning goes by a slow mean of that level, since it must not come early. The stop
goes by the level itself, since it must come within a second. The voltage at rest gives the resistance, and
shows new cells by a jump that no recovery can make.

Invariants: wear goes one way, from good to low to flat, and lasts through rest and restarts. Only new cells,
noticed or named by a person, undo it, and they replace `pack` with a new object. Half-used cells rest like
recovered ones, so they keep `pack`, and lose a warning, but never a stop, by running well. A missing pack or
meter and a wrong voltage last only as long as their cause. No decision uses a later reading, or the date.
"""

from math import exp, inf

from sharkboard.power.alerts import Alert
from sharkboard.power.cells import CELLS, Cells
from sharkboard.power.charge import GUESSED_AMPS, charge_left, used_before
from sharkboard.power.level import NO_PACK_VOLTS, Level, LevelFilter
from sharkboard.power.values import FLOWING_AMPS, BatteryStatus, Pack, PackState, Reading
from sharkboard.protocol.chemistry import SPENT_VOLTS, Chemistry
from sharkboard.settings.power import BatterySettings

ONE_CELL_VOLTS, THREE_CELL_VOLTS = 1.7, 3.85
"""A pack of two rests between these."""
SMOOTHING_SECONDS, MAX_SMOOTHING_SECONDS, KNEE_SMOOTHING_SECONDS = 3.0, 90.0, 20.0
SLOW_LOG_SECONDS = 2.0
CLEARLY_VOLTS, NEARLY_VOLTS = 0.095, 0.04
"""For sparse logs: how far under the stop level a row is no noise, and how far over it a trend is near."""
RESTING_LOW_VOLTS = 2.25
SWAP_RISE_VOLTS = 0.2
"""A rise of the resting voltage that, if it reaches that of new cells, is no recovery."""
OTHER_TYPE_VOLTS = 2.78
"""Charged NiMH cells rest above this, and spent alkaline cells do not recover to it."""
SOUND_VOLTS, SOUND_SECONDS = 0.15, 180.0
"""A trend this far over the warning level, for this much running, outlasts what a rest gives low cells."""


class Watchdog:
    def __init__(self, settings: BatterySettings, pack: Pack | None = None) -> None:
        self.pack = pack or Pack()
        self.state = PackState.UNMEASURED
        self._settings = settings
        self._filter = LevelFilter()
        self._volts: float | None = None
        self._amps: float | None = None
        self._first_reading = Pack()
        """The charge is estimated from this until the filter has a level."""
        self._was_disconnected = True
        self._just_rested = False
        self._sound_seconds: float | None = 0.0
        """How long the cells have run well. None while they can only be those that got the warning."""

    @property
    def _cells(self) -> Cells:
        return CELLS[self.pack.chemistry or self._settings.chemistry]

    @property
    def refusal(self) -> Alert | None:
        """Why the motor must not start. Before there is a level, the newest reading has to do."""
        state = self.state
        if state is PackState.UNMEASURED:
            state = self.pack.worn if self._volts is None else self._state_of(self._volts, loaded=False)
        return state.alert if state.alert and state.alert.stops else None

    def step(self, t: float, reading: Reading, loaded: bool) -> list[Alert]:
        if self.state is PackState.UNMEASURED:
            self._volts = reading.volts
            self._first_reading = Pack(
                resting_volts=reading.volts,
                loaded_volts=reading.volts if loaded else None,
                loaded_amps=reading.amps if loaded else None,
            )
        level = self._filter.add(t, reading.volts, reading.amps, loaded)
        if level is None:
            return []
        self._volts = volts = self._trusted_volts(level)
        self._amps = level.amps and max(level.amps, 0.0)
        if volts <= self._settings.stop_volts and level.newest_volts <= NO_PACK_VOLTS:
            volts = 0.0  # The pack is being switched off, and is not flat.
        if self._looks_stalled(volts, level):
            self._filter = LevelFilter()
            return [Alert.STALL]
        if self.pack.worn is PackState.GOOD:
            self._sound_seconds = None
        alerts = []
        self.pack.drawn_mah += level.mah
        if self.pack.used_mah is not None:
            self.pack.used_mah += level.mah
        if volts <= NO_PACK_VOLTS:
            self._was_disconnected, self._sound_seconds = True, 0.0
        elif level.loaded is False and ONE_CELL_VOLTS < volts < THREE_CELL_VOLTS:
            alerts = self._at_rest(volts)
        elif level.loaded is not False and volts < THREE_CELL_VOLTS:
            self._under_load(volts, level)
            if self.pack.worn is PackState.LOW:
                return self._enter(PackState.LOW)
        return alerts + self._enter(self._state_of(volts, loaded=level.loaded is not False))

    def lose_meter(self) -> list[Alert]:
        self._volts, self._filter = None, LevelFilter()
        return self._enter(PackState.NO_METER)

    def change_cells(self, chemistry: Chemistry, name: str = "") -> None:
        self.pack = Pack(chemistry, name=name)
        self.state, self._volts, self._filter = PackState.UNMEASURED, None, LevelFilter()

    def trim_volts(self, factor: float) -> None:
        """The readings will jump by this factor, which must not look like a change of cells."""
        self._volts, self._filter = self._volts and self._volts * factor, LevelFilter()
        self.pack.trim_volts(factor)

    def status(self) -> BatteryStatus:
        pack, percent, games = self.pack, None, None
        if self.state is PackState.FLAT:
            percent, games = 0.0, 0
        elif self.state in (PackState.GOOD, PackState.LOW, PackState.UNMEASURED) and (
            left := charge_left(self._cells, pack) or charge_left(self._cells, self._first_reading)
        ):
            percent, games = round(100 * left[0], 1), int(left[1] / self._settings.game_seconds)
        return BatteryStatus(
            state=self.state,
            chemistry=pack.chemistry or self._settings.chemistry,
            volts=self._volts,
            amps=None if self._volts is None else self._amps,
            resting_volts=pack.resting_volts,
            loaded_volts=pack.loaded_volts,
            loaded_amps=pack.loaded_amps,
            ohms=pack.ohms,
            percent=percent,
            games_left=games,
            wrong_type=self._cells.max_volts < (self._volts or 0) < THREE_CELL_VOLTS,
        )

    def _enter(self, state: PackState) -> list[Alert]:
        changed, self.state = state is not self.state, state
        return [state.alert] if changed and state.alert else []

    def _state_of(self, volts: float, loaded: bool) -> PackState:
        if volts <= NO_PACK_VOLTS:
            return PackState.NO_PACK
        if volts >= THREE_CELL_VOLTS:
            return PackState.WRONG_VOLTAGE
        if volts <= ONE_CELL_VOLTS and not loaded and self.pack.worn is PackState.GOOD:
            return PackState.WRONG_VOLTAGE
        return PackState.FLAT if volts <= self._settings.stop_volts else self.pack.worn

    def _trusted_volts(self, level: Level) -> float:
        """In a slow log, one clearly low row from a pack that is known to be low is its end, not a glitch."""
        if (
            self.pack.worn is PackState.LOW
            and level.seconds >= SLOW_LOG_SECONDS
            and NO_PACK_VOLTS < level.newest_volts <= self._settings.stop_volts - CLEARLY_VOLTS
        ):
            return level.newest_volts
        return level.volts

    def _looks_stalled(self, volts: float, level: Level) -> bool:
        """With no current to go by, a pack that rested strong and gives way is overloaded, not spent."""
        return (
            level.amps is None
            and level.loaded is not False
            and NO_PACK_VOLTS < volts <= self._settings.stop_volts
            and self.pack.worn is PackState.GOOD
            and (self.pack.resting_volts or 0) >= self._cells.fresh_volts - SWAP_RISE_VOLTS
        )

    def _at_rest(self, volts: float) -> list[Alert]:
        before = self.pack.resting_volts
        rise = 0.0 if before is None else volts - before
        swapped = (volts >= self._cells.fresh_volts and rise >= SWAP_RISE_VOLTS) or (
            self._was_disconnected and volts >= OTHER_TYPE_VOLTS and rise >= 2 * SWAP_RISE_VOLTS
        )
        if swapped:
            self.pack, self._filter = Pack(self.pack.chemistry), LevelFilter()
        elif volts < (self.pack.loaded_volts or 0) - SWAP_RISE_VOLTS:
            # Older cells were put in, or a long break drained these: the figures under load are void.
            self.pack = Pack(self.pack.chemistry, self.pack.worn)
        self.pack.resting_volts = volts
        self._was_disconnected, self._just_rested = False, True
        # The voltage under load says more, unless the pack has sunk below it since.
        tired = volts <= RESTING_LOW_VOLTS and volts < (self.pack.loaded_volts or inf)
        if (tired or volts <= self._warn_volts()) and self.pack.worn is PackState.GOOD:
            self.pack.worn = PackState.LOW
        return [Alert.FRESH_CELLS] if swapped else []

    def _under_load(self, volts: float, level: Level) -> None:
        pack = self.pack
        if level.loaded:
            self._update_means(volts, level)
        low = pack.loaded_seconds >= SMOOTHING_SECONDS and (pack.loaded_volts or 0) <= self.low_volts
        if self._is_spent(volts, level):
            pack.worn = PackState.FLAT
        elif pack.worn is PackState.GOOD and (low or volts <= self._settings.stop_volts):
            pack.worn = PackState.LOW
        elif pack.worn is PackState.LOW and self._sound_seconds is not None:
            sound = (pack.loaded_volts or 0) >= self.low_volts + SOUND_VOLTS
            dips = volts <= self._settings.stop_volts
            self._sound_seconds = self._sound_seconds + level.seconds if sound and not dips else 0.0
            if self._sound_seconds >= SOUND_SECONDS:
                pack.worn = PackState.GOOD

    def _is_spent(self, volts: float, level: Level) -> bool:
        """A few rows that only just reach the stop level may be noise, unless the trend is near it too."""
        stop = self._settings.stop_volts
        if level.sparse and (self.pack.loaded_volts or 0) > stop + NEARLY_VOLTS:
            return volts <= stop - CLEARLY_VOLTS
        return self._at_usual_load(volts, level) <= stop

    def _at_usual_load(self, volts: float, level: Level) -> float:
        """The voltage corrected to the mean current, since a stepping shark pulls it down at every step."""
        usual, resting = self.pack.loaded_amps, self.pack.resting_volts
        if self.pack.loaded_seconds < SMOOTHING_SECONDS:  # So far it may have seen only the first step.
            usual = min(usual or inf, GUESSED_AMPS)
        if level.sparse or not (usual and resting and level.amps and level.amps > usual):
            return volts
        return volts + max(resting - volts, 0.0) * (1 - usual / level.amps)

    def _update_means(self, volts: float, level: Level) -> None:
        pack = self.pack
        pack.loaded_seconds += level.seconds
        weight = level.seconds / pack.loaded_seconds
        pack.mean_loaded_volts += weight * (volts - pack.mean_loaded_volts)
        # Alkaline cells sink over hours, so noise can be smoothed for longer. A knee leaves less time.
        longest = KNEE_SMOOTHING_SECONDS if self._cells.knee else MAX_SMOOTHING_SECONDS
        slow = min(pack.loaded_seconds / 100, longest)
        weight = max(weight, 1 - exp(-level.seconds / max(slow, SMOOTHING_SECONDS)))
        pack.loaded_volts = _smooth(pack.loaded_volts, volts, weight)
        if level.amps is None or level.amps < FLOWING_AMPS:
            return
        pack.loaded_amps = _smooth(pack.loaded_amps, level.amps, weight)
        if pack.used_mah is None:
            pack.used_mah = used_before(self._cells, volts, level.amps) + level.mah
        if self._just_rested and pack.resting_volts is not None:
            pack.ohms = _smooth(pack.ohms, max(pack.resting_volts - volts, 0) / level.amps, 0.3)
        self._just_rested = False

    def _warn_volts(self) -> float:
        settings = self._settings
        margin = self._cells.warn_volts - SPENT_VOLTS
        return settings.warn_volts or settings.stop_volts + margin

    @property
    def low_volts(self) -> float:
        """A trend under load that comes down to this gets the warning."""
        volts = self._warn_volts()
        if (knee := self._cells.knee) and not self._settings.warn_volts:
            volts = max(volts, min(knee[0], self.pack.mean_loaded_volts - knee[1]))
        # A coarse meter may read this very level, which a mean only approaches. So half a count is added.
        return volts + 0.005


def _smooth(old: float | None, new: float, weight: float) -> float:
    return new if old is None else old + weight * (new - old)
