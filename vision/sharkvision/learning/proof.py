"""A calibration proves itself by refereeing its own film."""

from collections.abc import Sequence

import numpy as np

from sharkvision.calibration import Calibration
from sharkvision.calibration.corrections import find_fault
from sharkvision.calibration.templates import SIDES
from sharkvision.frame import Array, Frame
from sharkvision.learning import causes
from sharkvision.learning.keyframes import Keyframe
from sharkvision.learning.pictures import spread
from sharkvision.observer import Observer
from sharkvision.sighting import GAP_SECONDS, LOOK_SECONDS


def prove(
    calibration: Calibration, lap: Sequence[Keyframe], columns: Array, line_up: Sequence[Keyframe]
) -> None:
    """The referee must follow the shark, which is at `columns`, and see each fish on its start space."""
    if fault := find_fault(calibration):
        raise causes.unusable(fault)
    track, nose = calibration.track, float(calibration.mouth.max())
    observer, followed = Observer(calibration), []
    for index in spread(range(len(lap)), SIDES):
        shark = observer.see(Frame(lap[index].t, lap[index].image())).shark
        mouth = calibration.place(columns[index] + nose)
        followed.append(shark is not None and shark.seen and abs(track.ahead(shark.mouth, mouth)) < 0.5)
    share = float(np.mean(followed))
    if share < 2 / 3:
        raise causes.shark_unproven(share)

    # The same observer goes on, since a new one may not find a shark that has stopped with its head reared.
    images, standing = [key.image() for key in line_up], set[str]()
    after_a_gap = lap[-1].t + 2 * GAP_SECONDS
    for index in range(len(lap)):
        sighting = observer.see(Frame(after_a_gap + index * LOOK_SECONDS, images[index % len(images)]))
        standing |= {
            colour
            for piece in sighting.pieces
            for colour, odds in piece.colours.items()
            if odds > 0 and int(piece.place) == track.starts[colour]
        }
        if len(standing) == len(track.starts):
            return
    raise causes.fish_unproven(next(colour for colour in track.starts if colour not in standing))
