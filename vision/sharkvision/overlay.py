"""Draws what vision has understood, for people to check."""

import textwrap
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from sharkvision.calibration import Calibration
from sharkvision.calibration.templates import ANCHOR
from sharkvision.colours import TYPICAL_BGR
from sharkvision.frame import Array
from sharkvision.geometry import PIXEL, overhead_view, pixels_per_unit, polar, project, scaling
from sharkvision.observer import Observer
from sharkvision.sighting import Sighting

_WHITE, _BLACK, _MAGENTA, _GREY = (255, 255, 255), (0, 0, 0), (255, 0, 255), (160, 160, 160)
_PICTURE_SIZE = 1000
_LETTER_WIDTH, _LINE_HEIGHT = 10, 24  # pixels, in a caption
_CAPTION_LINES = 7  # three bites and the winner
_NAME_SIZE = (0.21, 0.07)  # of the label of a fish, in board units


def draw_calibration(calibration: Calibration) -> Array:
    """The board from above, labelled with the numbers that corrections take."""
    picture = cv2.resize(calibration.plate, (_PICTURE_SIZE, _PICTURE_SIZE), interpolation=cv2.INTER_CUBIC)
    view, (inner, outer), lines = overhead_view(_PICTURE_SIZE), calibration.radii, calibration.dividers
    _draw_track(picture, view, calibration)
    _draw_shark(
        picture, view, calibration, lines[0] * np.pi / 180 / PIXEL - float(calibration.mouth.max()), _MAGENTA
    )
    for space, (first, last) in enumerate(zip(lines, [*lines[1:], lines[0] + 360], strict=True)):
        _label(picture, view, _at(calibration, outer + 0.12, first), f"{first % 360:.0f}")
        _label(picture, view, _at(calibration, inner - 0.07, (first + last) / 2), str(space))
    _draw_ruler(picture, view, calibration)
    homes = sorted((piece.home, colour) for colour, piece in calibration.fish.items())
    for home, colour in homes:
        _ring(picture, view, _at(calibration, *home), TYPICAL_BGR[colour])
    for colour, place in _apart({colour: _at(calibration, *home) for home, colour in homes}).items():
        _label(picture, view, place, colour)
    way = "clockwise" if calibration.direction == 1 else "anticlockwise"
    _caption(
        picture,
        [
            f"track {inner:.2f} to {outer:.2f}, {way}",
            f"mouth {calibration.mouth_shift:g}",
            "outside: degrees",
            "inside: spaces",
            "ruler: radii",
        ],
    )
    return picture


def draw_sighting(image: Array, observer: Observer, sighting: Sighting, zoom: float = 1) -> Array:
    """A copy of the frame that the observer saw last, with its findings."""
    picture = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    if observer.view is None or sighting.shark is None or observer.shark.column is None:
        _caption(picture, ["board not found" if observer.view is None else "shark not found"])
        return picture
    view, calibration = scaling(zoom) @ observer.view, observer.calibration
    _draw_track(picture, view, calibration)
    _draw_shark(picture, view, calibration, observer.shark.column, _MAGENTA if sighting.shark.seen else _GREY)
    for piece in sighting.pieces:
        colour = max(piece.colours, key=piece.colours.__getitem__)
        place = calibration.ring.point(*observer.pixel(piece))
        _ring(picture, view, place, TYPICAL_BGR[colour] if piece.colours[colour] > 0 else _GREY)
    dice = [f"dice: {', '.join(sighting.dice.faces)}"] if sighting.dice else []
    _caption(picture, [f"{sighting.t:.1f} s" + (", hands" if sighting.hands else ""), *dice])
    return picture


def with_captions(picture: Array, captions: Sequence[str]) -> Array:
    """The captions' last lines go below the picture, since on it they would hide the bite."""
    letters = picture.shape[1] // _LETTER_WIDTH - 2
    band = np.zeros((_LINE_HEIGHT * (_CAPTION_LINES + 1), *picture.shape[1:]), np.uint8)
    _caption(band, [part for line in captions for part in textwrap.wrap(line, letters)][-_CAPTION_LINES:])
    return np.vstack([picture, band])


def _at(calibration: Calibration, radius: float, degrees: float) -> Array:
    return polar(radius, calibration.direction * np.radians(degrees))


def _apart(places: Mapping[str, Array]) -> dict[str, Array]:
    """Moves each label down until it is clear of those above."""
    width, height = _NAME_SIZE
    moved: dict[str, Array] = {}
    for name, (x, y) in sorted(places.items(), key=lambda item: float(item[1][1])):
        above = [other[1] + height for other in moved.values() if abs(other[0] - x) < width]
        moved[name] = np.array([x, max([y, *above])])
    return moved


def _draw_track(picture: Array, view: Array, calibration: Calibration) -> None:
    for radius in calibration.radii:
        _line(picture, view, polar(radius, np.linspace(0, 2 * np.pi, 73)), _WHITE)
    for index, degrees in enumerate(calibration.dividers):
        ends = np.array([_at(calibration, radius, degrees) for radius in calibration.radii])
        _line(picture, view, ends, _WHITE, 1 if index else 3)


def _draw_ruler(picture: Array, view: Array, calibration: Calibration) -> None:
    """Across the board from the fish, which start near each other."""
    degrees = next(iter(calibration.fish.values())).home[1] + 180
    for tenths in range(5, 17):
        radius = tenths / 10
        ends = np.array([_at(calibration, radius, degrees + side / radius) for side in (-1.2, 1.2)])
        _line(picture, view, ends, _BLACK, 4)
        _line(picture, view, ends, _WHITE, 2)
        if tenths in (8, 10, 12):
            _label(picture, view, _at(calibration, radius, degrees + 5.5 / radius), f"{radius:.1f}")


def _draw_shark(
    picture: Array, view: Array, calibration: Calibration, column: float, colour: Sequence[int]
) -> None:
    ring = calibration.ring
    contours, _ = cv2.findContours(
        calibration.outline.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    for contour in contours:
        _line(picture, view, ring.point(contour[:, 0, 1], contour[:, 0, 0] - ANCHOR + column), colour)
    _line(picture, view, ring.point(np.arange(len(ring.radii)), calibration.mouth + column), colour, 3)


def _line(picture: Array, view: Array, points: Array, colour: Sequence[int], thickness: int = 1) -> None:
    sixteenths = np.rint(project(view, points) * 16).astype(np.int32)
    cv2.polylines(picture, [sixteenths], False, colour, thickness, cv2.LINE_AA, shift=4)


def _ring(picture: Array, view: Array, place: Array, colour: Sequence[int]) -> None:
    centre, radius = np.rint(project(view, place)).astype(int).tolist(), round(0.085 * pixels_per_unit(view))
    cv2.circle(picture, centre, radius, _WHITE, 4, cv2.LINE_AA)
    cv2.circle(picture, centre, radius, colour, 2, cv2.LINE_AA)


def _label(picture: Array, view: Array, place: Array, text: str) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
    x, y = project(view, place)
    write_text(picture, text, (round(x - width / 2), round(y + height / 2)), 0.5)


def _caption(picture: Array, lines: Sequence[str]) -> None:
    for number, text in enumerate(lines, 1):
        write_text(picture, text, (10, _LINE_HEIGHT * number), 0.6)


def write_text(picture: Array, text: str, corner: tuple[int, int], size: float = 0.55) -> None:
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    x, y = corner
    cv2.rectangle(picture, (x - 2, y - height - 1), (x + width + 2, y + below), _BLACK, cv2.FILLED)
    cv2.putText(picture, text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, _WHITE, 1, cv2.LINE_AA)
