"""`doctor --picture`: judges the camera's aim from one picture, with no lap."""

from contextlib import suppress
from pathlib import Path

import cv2

from sharkboard.diagnostics.sight import fault_name, take_picture
from sharkboard.game.flaws import PICTURE_PROBLEMS
from sharkboard.power.diagnosis import Finding, failed, passed, skipped, warned
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.backlog import writing
from sharkboard.settings.sections import CameraSettings
from sharkvision.board.aiming import AimFault, check_aim
from sharkvision.calibration import load_calibration
from sharkvision.errors import VisionError
from sharkvision.files import write_atomically
from sharkvision.frame import Array, Frame
from sharkvision.observer import Observer
from sharkvision.sources.quiet import silence_opencv
from sharkvision.sources.video import VideoFile, opencv_name

_CHECKS: dict[str, tuple[AimFault, str]] = {
    "size": ("aim_small", "The board is large enough."),
    "focus": ("aim_blurred", "The picture is sharp."),
    "glare": ("aim_glare", "The track is free of glare."),
}


def check_picture(path: Path, settings: CameraSettings, retake: bool) -> list[Finding]:
    """Judges the file at `path` or, if `retake`, a new picture from the camera that it saves there."""
    if retake:
        image = _save_new_picture(path, settings)
        source = passed("picture", f"What the camera sees now is saved as {path}.")
    else:
        image = _read_picture(path)
        source = passed("picture", f"{path} is judged as it is. For a new picture, name a new JPEG file.")
    calibration = view = flaw = None
    with suppress(VisionError):  # Aiming comes before the first calibration.
        observer = Observer(calibration := load_calibration(settings.calibration_file))
        flaw, view = observer.see(Frame(0, image)).flaw, observer.view
    faults = check_aim(image, calibration, view)
    if unseen := next((fault for fault in faults if fault not in dict(_CHECKS.values())), None):
        whole = failed("board", fault_name(unseen), PICTURE_PROBLEMS[unseen].text)
        return [source, whole, *(skipped(part, "It needs the whole board in view.") for part in _CHECKS)]
    found = [source, passed("board", "The whole board is in view.")]
    for part, (fault, fine) in _CHECKS.items():
        found.append(
            warned(part, fault_name(fault), PICTURE_PROBLEMS[fault].text)
            if fault in faults
            else passed(part, fine)
        )
    if flaw:
        found.append(failed("colour", fault_name(flaw), PICTURE_PROBLEMS[flaw].text))
    return found


def _save_new_picture(path: Path, settings: CameraSettings) -> Array:
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise SharkboardError(f"Cannot save a picture as {path}. Use a name that ends in .jpg or .png.")
    try:
        image = take_picture(settings)
    except VisionError as error:
        raise SharkboardError(f"No picture was taken for {path}. {error}") from error
    with writing(path):
        write_atomically(path, cv2.imencode(path.suffix, image)[1].tobytes())
    return image


def _read_picture(path: Path) -> Array:
    """A photo, or the first frame of a film."""
    silence_opencv()
    with suppress(OSError, cv2.error):
        if (image := cv2.imread(opencv_name(path))) is not None:
            return image
    with suppress(VisionError, StopIteration):
        return next(iter(VideoFile(path))).image
    raise SharkboardError(f"{path} cannot be read as a picture or a film. Give a JPEG, PNG or MP4 file.")
