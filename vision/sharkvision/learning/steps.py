"""From a set-up's frames to a calibration: lap, plane, shark, fish, spaces, proof."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sharkvision.calibration import Calibration, Piece
from sharkvision.calibration.corrections import MAX_MOUTH_SHIFT, divide
from sharkvision.calibration.model import SPACES
from sharkvision.calibration.templates import ANCHOR, HEAD, blend, outline_from_above
from sharkvision.colours import COLOURS
from sharkvision.errors import VisionError
from sharkvision.frame import Array, Frame
from sharkvision.geometry import COLUMNS, PIXEL, in_frame, project, wrap
from sharkvision.learning import causes
from sharkvision.learning.account import Account, SetupError
from sharkvision.learning.dice import learn_dice
from sharkvision.learning.keyframes import MAX_KEYFRAMES, STILLS_KEPT, Film, gather
from sharkvision.learning.lap import Lap, find_lap
from sharkvision.learning.naming import closest_colours, name_fish, white_level
from sharkvision.learning.orbit import BoardCrop
from sharkvision.learning.outline import LearnedShark, follow, learn_shark
from sharkvision.learning.path import FULL_LAP
from sharkvision.learning.pictures import lit_like, median
from sharkvision.learning.pieces import MAX_FISH, Candidate, LineUp, find_line_up, fish_size, pointed_at
from sharkvision.learning.pointers import Pointers, pixel
from sharkvision.learning.proof import prove
from sharkvision.learning.strips import Strips
from sharkvision.learning.symmetry import Print, read_print

_DARK = 40
"""Levels of 255: with its light parts below this, a picture has more noise than colour."""
_OVERHANG = 1.08
"""Ratio of radii: the head reaches this much beyond the track, being wider and nearer the camera."""
_MISSED = ("setup_still", "setup_no_lap", "setup_short_lap", "setup_fish_missing", "setup_few_fish")


def calibrate(
    frames: Iterable[Frame], spaces: int | None, fish: Sequence[str] | None, pointers: Pointers | None = None
) -> Calibration:
    """With None the spaces are counted, or the fish named. Raises SetupError with the cause and a picture."""
    check_request(spaces, fish, pointers)
    return learn(gather(frames), spaces, fish, pointers)


def check_request(spaces: int | None, fish: Sequence[str] | None, pointers: Pointers | None = None) -> None:
    pointed = list(pointers.fish) if pointers else []
    if spaces is not None and spaces not in SPACES:
        raise VisionError(
            f"A board has {SPACES[0]} to {SPACES[-1]} spaces, not {spaces}. Count those round the track.",
            kind="bad_spaces",
            fewest=SPACES[0],
            most=SPACES[-1],
        )
    if unknown := [colour for colour in [*(fish or ()), *pointed] if colour not in COLOURS]:
        raise VisionError(f"{unknown[0]!r} is no colour. Choose from {', '.join(COLOURS)}.", kind="bad_fish")
    if twice := [colour for colour, times in Counter(fish).items() if times > 1]:
        raise VisionError(f"The {twice[0]} fish is named twice. Name each colour once.", kind="bad_fish")
    if (fish is not None and not 2 <= len(fish) <= MAX_FISH) or (not fish and len(pointed) > MAX_FISH):
        raise VisionError(
            f"The game is for 2 to 4 fish, not {len(fish or pointed)}. Name 2 to 4 colours, each once.",
            kind="bad_fish",
        )
    if strangers := [colour for colour in pointed if fish and colour not in fish]:
        raise VisionError(
            f"You pointed out a {strangers[0]} fish, but did not name it among the fish. Name it too.",
            kind="bad_fish",
        )


def learn(
    film: Film, spaces: int | None, fish: Sequence[str] | None, pointers: Pointers | None = None
) -> Calibration:
    """As `calibrate`. A film that failed can be tried again with pointers."""
    check_request(spaces, fish, pointers)
    learner = _Learner(film, pointers or Pointers())
    try:
        return learner.learn(spaces, fish)
    except SetupError as error:
        cause = _deeper_cause(film, error)
        cause.picture = learner.account.draw()
        raise cause from None


def _deeper_cause(film: Film, error: SetupError) -> SetupError:
    """What was missed may have happened in frames that were not kept."""
    if error.kind in _MISSED and len(film.keyframes) == MAX_KEYFRAMES:
        return causes.too_long(film.seconds)
    if error.kind in _MISSED and film.lost_seconds > film.seconds / 4:
        return causes.unsteady(film.lost_seconds, film.seconds)
    return error


class _Learner:
    def __init__(self, film: Film, pointers: Pointers) -> None:
        self._film, self._pointers = film, pointers
        self._centre, self._nose = (
            None if point is None else pixel(point, film.size) for point in (pointers.centre, pointers.nose)
        )
        self.account = Account(film.keyframes[-1].steadied() if film.keyframes else None)

    def learn(self, spaces: int | None, names: Sequence[str] | None) -> Calibration:
        keyframes = self._film.keyframes
        lap = self._find_lap()
        board = BoardCrop(lap)
        centre = None if self._centre is None else project(np.linalg.inv(board.crop), self._centre)
        printed = read_print(board.empty, board.orbit(), spaces, centre)
        view = board.crop @ printed.view
        self.account.view = view = view / view[2, 2]
        self._require_in_picture(view, 1.0)

        strips = Strips(board, view, lap.direction)
        shark = self._learn_shark(strips)
        radii = _track_radii(shark, strips)
        self._require_in_picture(view, radii[1] / _OVERHANG)

        line_up = find_line_up(strips, keyframes, shark, radii)
        self.account.image = strips.steadied(keyframes[line_up.index])
        self.account.nose = project(view, strips.ring.point(*_nose(shark, line_up.index)))
        found = self._name_fish(strips, line_up, names, radii)
        if not (spaces := spaces or printed.spaces):
            raise causes.uncounted()

        length, width = fish_size(found.values())
        lanes = [fish.radius for fish in found.values()]
        calibration = Calibration(
            frame_size=self._film.size,
            view=view,
            plate=strips.plate,
            direction=lap.direction,
            radii=(
                round(min(radii[0], min(lanes) - width / 2), 3),
                round(max(radii[1], max(lanes) + width / 2), 3),
            ),
            dividers=(),
            printed_spaces=printed.spaces,
            sides=shark.sides,
            mouth_shift=self._mouth_shift(strips, shark, line_up),
            fish={colour: _piece(each) for colour, each in found.items()},
            fish_size=(length, width),
            dice=None,
        )
        start_line = float(shark.columns[0] + calibration.mouth.max())
        calibration = divide(calibration, _dividers(printed, lap.direction, spaces, found, start_line))
        prove(
            calibration,
            keyframes[shark.lap],
            shark.columns[shark.lap],
            keyframes[line_up.index + 1 - STILLS_KEPT : line_up.index + 1],
        )

        few = board.keyframes[::4]
        empty = median([lit_like(self.account.image, strips.steadied(key)) for key in few])
        last = strips.steadied(keyframes[line_up.last])
        return replace(
            calibration, dice=learn_dice(calibration, lit_like(strips.steadied(few[0]), empty), last)
        )

    def _find_lap(self) -> Lap:
        film = self._film
        level = np.median([white_level(key.thumbnail) for key in film.keyframes] or _DARK)
        if level < _DARK:
            raise causes.too_dark(float(level))
        if sum(key.moving for key in film.keyframes) <= 2:
            raise causes.nothing_moved(film.seconds)
        lap = find_lap(film, self._centre, self._nose)
        if lap is None:
            raise causes.no_lap(film.seconds)
        self.account.view, self.account.seen = lap.orbit, lap.direction * math.tau * lap.laps
        if lap.share < 0.75:
            if lap.share > 0.5 and lap.leaves_picture:
                self._require_in_picture(lap.orbit, 1.0)
            raise causes.short_lap(lap.share)
        return lap

    def _learn_shark(self, strips: Strips) -> LearnedShark:
        columns = follow(strips, self._film.keyframes)
        self.account.seen = strips.ring.direction * PIXEL * columns
        if (share := float(columns[-1] - columns[0]) / COLUMNS) < FULL_LAP:
            raise causes.short_lap(share)
        shark = learn_shark(strips, self._film.keyframes, columns)
        if not (shark.sides[:, :, HEAD:, 3] > 127).any(axis=(1, 2)).all():
            raise causes.no_outline()
        return shark

    def _name_fish(
        self, strips: Strips, line_up: LineUp, names: Sequence[str] | None, radii: tuple[float, float]
    ) -> dict[str, Candidate]:
        known = {}
        for colour, point in self._pointers.fish.items():
            radius, column = strips.place(pixel(point, self._film.size))
            if not radii[0] / _OVERHANG <= radius <= radii[1] * _OVERHANG:
                raise causes.fish_off_track(colour)
            known[colour] = pointed_at(strips.ring, line_up, strips.ring.row(radius), column)
        found = name_fish(line_up.candidates, names, known, white_level(strips.empty))
        self.account.fish = {
            colour: project(strips.view, strips.ring.point(strips.ring.row(fish.radius), fish.column))
            for colour, fish in found.items()
        }
        if len(found) > 1:
            apart, one, other = closest_colours({colour: fish.samples[1] for colour, fish in found.items()})
            if apart < 1:
                raise causes.fish_alike(one, other)
        if names and len(found) < len(names):
            raise causes.fish_missing(list(found), names)
        if len(found) < 2:
            raise causes.too_few_fish(len(found))
        return found

    def _mouth_shift(self, strips: Strips, shark: LearnedShark, line_up: LineUp) -> float:
        """An earlier failure showed the last keyframe, and a later one the line-up."""
        if self._nose is None:
            return 0.0
        _, column = strips.place(self._nose)
        shift = min((wrap(column - _nose(shark, index)[1]) for index in (line_up.index, -1)), key=abs)
        if abs(degrees := round(shift * 360 / COLUMNS, 1)) > MAX_MOUTH_SHIFT:
            raise causes.nose_elsewhere()
        return degrees

    def _require_in_picture(self, view: Array, radius: float) -> None:
        if not in_frame(view, radius, self._film.size):
            raise causes.cut_off()


def _nose(shark: LearnedShark, index: int) -> tuple[float, float]:
    """The row and column of the front of its silhouette in a keyframe."""
    column = float(shark.columns[index])
    rows, columns = np.nonzero(blend(shark.sides, column)[..., 3] >= 127)
    return float(np.median(rows[columns >= columns.max() - 1])), column + float(columns.max()) + 0.5 - ANCHOR


def _track_radii(shark: LearnedShark, strips: Strips) -> tuple[float, float]:
    """The head spans the track."""
    lengths = outline_from_above(shark.sides)[:, HEAD:].sum(axis=1)
    radii = strips.ring.radii[lengths >= lengths.max() / 2]
    return float(radii[0]) * _OVERHANG, float(radii[-1]) / _OVERHANG


def _piece(found: Candidate) -> Piece:
    """Its start space comes with the dividers."""
    return Piece(0, found.samples, (round(found.radius, 3), round(found.column * 360 / COLUMNS, 2)))


def _dividers(
    printed: Print, direction: int, spaces: int, fish: Mapping[str, Candidate], start_line: float
) -> tuple[float, ...]:
    space = COLUMNS / spaces

    def shifts(columns: Array) -> Array:
        uneven = printed.shift_at(direction * PIXEL * columns) * direction / PIXEL
        return np.asarray(uneven * (printed.spaces == spaces))

    columns = np.array([piece.column for piece in fish.values()])
    middles = np.exp(1j * math.tau * (columns - shifts(columns)) / space).sum()
    by_fish = (float(np.angle(middles)) / math.tau + 0.5) * space
    by_print = printed.divider * direction / PIXEL
    # Fish stand in the middle of their spaces, which overrules a print that has its pattern there.
    agree = printed.spaces == spaces and math.cos((by_print - by_fish) / space * math.tau) > -0.5
    line = by_print if agree else by_fish
    even = line + (round((start_line - line) / space) + np.arange(spaces)) * space
    return tuple(((even + shifts(even)) * 360 / COLUMNS).tolist())
