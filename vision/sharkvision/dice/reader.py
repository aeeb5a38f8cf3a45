"""Frames in, throws out.

A die is something that has arrived and come to rest. The network alone takes some checks of a cloth and some
letters of the print for dice, so whatever was there before has its odds cut.
"""

import math
from collections import deque
from dataclasses import replace

from sharkvision.calibration import Calibration, DiceLook
from sharkvision.dice.arrivals import PAIR_REACH, Arrivals
from sharkvision.dice.detector import Detection, detect
from sharkvision.dice.tracker import DiceTracker
from sharkvision.frame import Array, Frame
from sharkvision.geometry import PIXEL, polar
from sharkvision.sighting import Dice

MAX_PLACES = 3
"""New places that get a close look in one frame: both dice and one more. The others have the next frame."""
_SEARCH_SECONDS = 1.0
"""Between searches while the last throw still lies there, in case it was a mistake."""
_FAMILIAR = 0.7
_FAMILIAR_LOG_ODDS = -4.0
"""About one die in fifty lands where it looks as familiar as that. Cloth and print nearly always do."""
_SIZE_MARGIN = 1.1
"""The set-up can learn the spots a tenth too small, and the network misses a die that seems too large."""

HEAD_LENGTH = 4.0
"""Lengths of a fish from the mouth to behind the eyes."""


class DiceReader:
    def __init__(self, calibration: Calibration, look: DiceLook) -> None:
        self._calibration, self._look = calibration, look
        self._shape: tuple[int, ...] = ()

    def _start(self, frame: Frame, view: Array, gain: Array) -> None:
        self._shape, self._searched_at = frame.image.shape, -math.inf
        self._arrivals = Arrivals(self._look.spot_radius, frame, view, gain)
        self._arrivals.expect_print(self._calibration.plate, self._calibration.radii[1])
        self._tracker = DiceTracker(self._calibration.fish, self._look.spot_radius)
        self._looked: list[Array] = []
        self._lately: deque[Array] = deque(maxlen=3 * MAX_PLACES)
        """The last new places that had a look."""

    def see(self, frame: Frame, view: Array, gain: Array, shark: float) -> Dice | None:
        """`gain` is a colour matrix, and `shark` a column. What lies in the first frame is no throw."""
        if frame.image.shape != self._shape:
            self._start(frame, view, gain)
        tracker, places = self._tracker, self._tracker.due(frame.t)
        searching = not (tracker.settled and 0 <= frame.t - self._searched_at < _SEARCH_SECONDS)
        if not (searching or places):
            return tracker.throw
        # Nothing near the shark's head is a die, since its eyes look like two white spots.
        calibration = self._calibration
        reach = HEAD_LENGTH * calibration.fish_size[0] * 2 / 3
        head = polar(1.0, calibration.direction * (PIXEL * (shark + calibration.mouth.max()) - reach / 2))
        if searching:
            self._searched_at = frame.t
            known, alone = tracker.places + self._looked, tracker.alone
            if alone is not None:  # The other may still have been rolling when it had its look.
                places += (each for each in self._lately if math.dist(each, alone) < PAIR_REACH)
                self._lately.clear()
            self._looked = self._arrivals.find(frame, view, gain, known, MAX_PLACES, alone)
            self._lately += self._looked
            if not tracker.places and all(map(self._arrivals.is_bare, tracker.last_places)):
                tracker.picked_up()
            places += (new for new in self._looked if math.dist(new, head) > reach)
        found = detect(frame.image, view, gain, places, _SIZE_MARGIN * self._look.spot_radius)
        dice = [die for die in found if die.light == self._look.light and math.dist(die.place, head) > reach]
        if searching:
            dice = [die for die in map(self._weigh_familiarity, dice) if die.odds > 0]
        tracker.update(dice, frame.t)
        return tracker.throw

    def _weigh_familiarity(self, die: Detection) -> Detection:
        familiar = self._arrivals.familiarity(die.place) > _FAMILIAR
        return replace(die, odds=die.odds + _FAMILIAR_LOG_ODDS) if familiar else die
