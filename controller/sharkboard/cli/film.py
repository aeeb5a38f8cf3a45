"""Where a command's frames come from: a video file or a camera."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from sharkvision.frame import Frame
from sharkvision.sources.camera import open_camera
from sharkvision.sources.live import STALE_SECONDS, LiveCamera
from sharkvision.sources.video import VideoFile

if TYPE_CHECKING:
    from sharkboard.settings.sections import CameraSettings


def open_video(path: Path) -> VideoFile:
    return VideoFile(path, warn=lambda damage: print(damage, file=sys.stderr))


def open_film(
    video: Path | None, camera: str | None, wanted: "CameraSettings", cropped: bool = False
) -> AbstractContextManager[VideoFile | LiveCamera]:
    if video := video or (None if camera else wanted.recording):
        return nullcontext(open_video(video))
    return open_camera(camera or wanted.source, wanted.size, wanted.fps, wanted.mains_hertz, cropped)


def from_camera(camera: LiveCamera, max_rate: float = math.inf) -> Iterator[Frame | None]:
    """Frames timed from the first, and None for each moment without one. Says when the camera fails."""
    origin, reported, due = None, None, 0.0
    while True:
        time.sleep(max(due - time.monotonic(), 0))
        due = time.monotonic() + 1 / max_rate
        frame = camera.newest(STALE_SECONDS)
        if (trouble := camera.trouble()) != reported:
            reported = trouble
            print(trouble or "The camera is back.", file=sys.stderr)
        if frame:
            origin = frame.t if origin is None else origin
            frame = Frame(frame.t - origin, frame.image)
        yield frame


def with_progress(video: VideoFile, max_rate: float) -> Iterator[Frame]:
    """The video's frames, with a progress bar if the output is a terminal."""
    if not (sys.stderr.isatty() and sys.stdout.isatty()):
        yield from video.frames(max_rate)
        return
    from rich.progress import Progress

    with Progress(transient=True) as progress:
        task = progress.add_task("Watching", total=video.seconds or None)
        for frame in video.frames(max_rate):
            progress.update(task, completed=frame.t)
            yield frame
