"""A person's corrections to a calibration, and the bounds within which one makes sense."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sharkvision.calibration.model import SPACES, Calibration, Piece
from sharkvision.calibration.templates import SWEEP
from sharkvision.colours import COLOURS
from sharkvision.errors import VisionError
from sharkvision.geometry import COLUMNS, PIXEL, Ring, pixels_per_unit

MAX_MOUTH_SHIFT = 20
"""Fixed: degrees, as the command line promises."""


def correct(
    calibration: Calibration,
    *,
    radii: tuple[float, float] | None = None,
    dividers: Sequence[float] | None = None,
    mouth_shift: float | None = None,
    starts: Mapping[str, int] | None = None,
) -> Calibration:
    """`dividers` begin with the start line and go the shark's way."""
    if radii is not None:
        calibration = replace(calibration, radii=radii)
    if mouth_shift is not None:
        calibration = replace(calibration, mouth_shift=mouth_shift)
    if dividers:
        calibration = divide(calibration, dividers)
    for colour, space in (starts or {}).items():
        if colour not in calibration.fish:
            raise VisionError(f"This board has no {colour} fish. Choose from {', '.join(calibration.fish)}.")
        moved = _start_at(calibration, calibration.fish[colour], space)
        calibration = replace(calibration, fish={**calibration.fish, colour: moved})
    if fault := find_fault(calibration):
        message = f"That correction cannot be used: {fault}. Read the values off the picture."
        raise VisionError(message, "bad_track" if radii else "bad_lines" if dividers else "bad_correction")
    return calibration


def _start_at(calibration: Calibration, piece: Piece, space: int) -> Piece:
    """Its home goes along, since other dividers take the start space from there."""
    if space == piece.start:
        return piece
    lines = calibration.dividers
    middle = float(np.interp(space + 0.5, range(len(lines) + 1), [*lines, lines[0] + 360]))
    return replace(piece, start=space, home=(piece.home[0], round(middle % 360, 2)))


def divide(old: Calibration, dividers: Sequence[float]) -> Calibration:
    """The fish keep their places on the board, whatever those spaces are now called."""
    first = dividers[0] % 360
    new = replace(old, dividers=tuple(round(first + (degrees - first) % 360, 2) for degrees in dividers))
    fish = {
        colour: replace(piece, start=int(new.place(piece.home[1] * COLUMNS / 360)))
        for colour, piece in old.fish.items()
    }
    return replace(new, fish=fish)


def find_fault(calibration: Calibration) -> str | None:
    (inner, outer), lines, fish = calibration.radii, calibration.dividers, calibration.fish
    height, width = calibration.plate.shape[:2]
    lanes = sorted(piece.home[0] for piece in fish.values()) or [inner]
    checks: dict[str, Callable[[], object]] = {
        f"the track must lie between radius {SWEEP[0]} and {SWEEP[1]} and be at least 0.2 wide": lambda: (
            SWEEP[0] <= inner <= outer - 0.2 and outer <= SWEEP[1]
        ),
        f"there must be {SPACES[0]} to {SPACES[-1]} dividers, each once, in the order of the lap": lambda: (
            len(lines) in SPACES and np.diff([*lines, lines[0] + 360]).min() >= 1
        ),
        f"the mouth can be shifted by at most {MAX_MOUTH_SHIFT} degrees": lambda: (
            abs(calibration.mouth_shift) <= MAX_MOUTH_SHIFT
        ),
        "it needs 2 to 4 fish of known colours": lambda: 2 <= len(fish) <= 4 and set(fish) <= set(COLOURS),
        f"the track must take in the fish, at radius {lanes[0]:.2f} to {lanes[-1]:.2f}": lambda: (
            calibration.ring.inner - PIXEL <= lanes[0] and lanes[-1] <= calibration.ring.outer + PIXEL
        ),
        f"start spaces are numbered from 0 to {len(lines) - 1}": lambda: all(
            0 <= piece.start < len(lines) for piece in fish.values()
        ),
        "the size of the fish or dice is impossible": lambda: (
            all(0.03 <= size <= 0.5 for size in calibration.fish_size)
            and (calibration.dice is None or 0.01 <= calibration.dice.spot_radius <= 0.1)
        ),
        "its picture or view of the board is damaged": lambda: (
            128 <= height == width <= 2048 and min(calibration.frame_size) > 0 and _is_a_view(calibration)
        ),
        "the shark does not swim on that track": lambda: (
            calibration.sides.shape[1] == len(Ring(*SWEEP).radii) and calibration.outline.mean() > 0.03
        ),
    }
    return next((fault for fault, holds in checks.items() if not holds()), None)


def _is_a_view(calibration: Calibration) -> bool:
    view = calibration.view
    return bool(
        view[2, 2] == 1
        and np.abs(view[2, :2]).max() < 0.4
        and np.linalg.det(view) > 100
        and pixels_per_unit(view) < 5000
    )
