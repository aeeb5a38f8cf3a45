"""The `ffmpeg` program, which writes H.264 where OpenCV's wheel cannot."""

import shutil
import sys

FFMPEG = ["ffmpeg", "-nostdin", "-y", "-v", "error"]
H264 = ["-c:v", "libx264", "-preset", "superfast", "-crf", "23", "-pix_fmt", "yuv420p", "-threads", "1"]


def has_ffmpeg() -> bool:
    return shutil.which("ffmpeg") is not None


def require_ffmpeg() -> None:
    if not has_ffmpeg():
        sys.exit("This needs the ffmpeg program. Install it, for example with `apt install ffmpeg`.")
