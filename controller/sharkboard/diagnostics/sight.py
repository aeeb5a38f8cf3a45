"""Checks the camera, the calibration and vision's speed."""

import os
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

import cv2

from sharkboard.diagnostics.speed import check_speed
from sharkboard.game.flaws import flaw_problem
from sharkboard.power.diagnosis import Finding, failed, passed, skipped
from sharkboard.power.interlock import BOARD_LOST, CAMERA_LOST
from sharkboard.protocol.client import Json, ask, running_daemon
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.problems import NOT_CALIBRATED
from sharkboard.settings.sections import PHONE, CameraSettings
from sharkvision.calibration import Calibration, load_calibration
from sharkvision.errors import VisionError
from sharkvision.frame import Array, Frame
from sharkvision.observer import Observer
from sharkvision.sighting import Flaw
from sharkvision.sources.camera import open_camera
from sharkvision.sources.playback import Playback

PARTS = ("camera", "calibration", "speed")
LOOK_SECONDS = 4.0
SETTLING_SECONDS = 2.0  # for a camera's exposure and focus
DARK_LEVEL = 15


def check_sight(settings: CameraSettings) -> list[Finding]:
    """Opens the camera itself, so it is only for when no daemon runs."""
    if settings.source == "none":
        return [skipped(part, 'camera.source is "none".') for part in PARTS]
    calibration = own = None
    try:
        calibration = load_calibration(settings.calibration_file)
        board = passed("calibration", f"{settings.calibration_file} can be read.")
    except VisionError as error:
        cause = str(error) if os.path.lexists(settings.calibration_file) else NOT_CALIBRATED
        board = failed("calibration", "no-calibration", cause)
    if settings.source == PHONE:
        camera = skipped("camera", "A phone is the camera. Start Sharkboard, and run this again.")
        return [camera, board, check_speed(settings, None)]
    try:
        frame, in_view, flaw = _look(settings, calibration)
    except VisionError as error:
        return [failed("camera", "no-camera", str(error)), board, check_speed(settings, None)]
    camera = passed("camera", f"{frame.image.shape[1]}×{frame.image.shape[0]} frames arrive.")
    if not in_view and frame.image.mean() < DARK_LEVEL:
        camera = failed("camera", "dark", "The picture is black. Uncover the lens, or turn on a lamp.")
    elif calibration and in_view:
        board, own = passed("calibration", "The board and the shark are in view."), (calibration, frame.image)
    elif flaw:
        board = failed("calibration", fault_name(flaw), flaw_problem(flaw).text)
    elif calibration:
        board = failed("calibration", "no-board", BOARD_LOST.text)
    return [camera, board, check_speed(settings, own)]


def check_daemons_sight(
    settings: CameraSettings, status: Json, problems: dict[str, Json], timed: bool = True
) -> Iterator[Finding]:
    if not status["camera"]:
        yield from (skipped(part, "The daemon runs without a camera.") for part in PARTS)
        return
    lost, own = problems.get("camera_lost"), None
    yield (
        failed("camera", "no-camera", lost["text"])
        if lost
        else passed("camera", "The daemon gets its frames.")
    )
    if problem := problems.get("not_calibrated"):
        yield failed("calibration", "no-calibration", problem["text"])
    elif problem := problems.get("board_lost"):
        yield failed(
            "calibration", fault_name(problem["figures"].get("cause") or "no_board"), problem["text"]
        )
    elif not lost:
        yield passed("calibration", f"The board is in view, with {status['spaces']} spaces.")
        with suppress(SharkboardError, VisionError):
            own = (load_calibration(settings.calibration_file), _daemons_picture()) if timed else None
    if not timed:
        yield skipped("speed", "Not timed.")
    elif status["phase"] in ("idle", "over", "paused"):
        yield check_speed(settings, own)
    else:
        yield skipped("speed", "Not timed during a game, which it would slow down.")


def fault_name(kind: str) -> str:
    """The name that `doctor` gives to this kind of problem with the picture."""
    return kind.removeprefix("aim_").replace("_", "-")


def take_picture(settings: CameraSettings) -> Array:
    """A picture from the camera. If a daemon runs it is asked, since it holds the camera."""
    if running_daemon():
        return _daemons_picture()
    if settings.source in ("none", PHONE):
        raise VisionError(f'camera.source is "{settings.source}", and no daemon is running.')
    with closing(_frames(settings, False, SETTLING_SECONDS)) as frames:
        return deque(frames, maxlen=1)[0].image


def _look(settings: CameraSettings, calibration: Calibration | None) -> tuple[Frame, bool, Flaw | None]:
    """The last frame; whether it shows the shark or, with no calibration, anything at all; and its flaw."""
    observer, in_view, flaw = Observer(calibration) if calibration else None, False, None
    with closing(_frames(settings, calibration is not None and calibration.cropped, LOOK_SECONDS)) as frames:
        for frame in frames:
            if observer:
                sighting = observer.see(frame)
                in_view, flaw = sighting.shark is not None, sighting.flaw
            else:
                in_view = bool(frame.image.mean() >= DARK_LEVEL)
            if in_view:
                break
    return frame, in_view, flaw


def _frames(settings: CameraSettings, cropped: bool, seconds: float) -> Generator[Frame, None, None]:
    """The camera's frames for so many seconds, and at least one."""
    with (
        Playback(film, settings.fps)
        if (film := settings.recording)
        else open_camera(settings.source, settings.size, settings.fps, settings.mains_hertz, cropped)
    ) as camera:
        if (frame := camera.newest(LOOK_SECONDS)) is None:
            raise VisionError(CAMERA_LOST.text)
        yield frame
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            if frame := camera.newest(0.5):
                yield frame


def _daemons_picture() -> Array:
    if (picture := cv2.imread(ask("snapshot", view="camera")["path"])) is None:
        raise VisionError("The daemon's picture cannot be read. Run this as the daemon's user.")
    return picture
