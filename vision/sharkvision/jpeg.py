"""JPEGs. A stranger's few bytes can ask a decoder for gigabytes or minutes, so the header is read first.

Only a baseline JPEG of one scan passes, which is what OpenCV and a browser's canvas write.
"""

import struct

import cv2
import numpy as np

from sharkvision.errors import VisionError
from sharkvision.frame import Array

MIN_SIDE = 120
_START, _END, _BASELINE, _SCAN = b"\xff\xd8", b"\xff\xd9", 0xC0, 0xDA
_TABLES_AND_NOTES = {0xC4, 0xDB, 0xDD, 0xFE, *range(0xE0, 0xF0)}
_MAX_SEGMENTS = 64


def as_jpeg(image: Array, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def jpeg_size(jpeg: bytes) -> tuple[int, int] | None:
    """Width and height, or None if the picture does not pass."""
    if not (jpeg.startswith(_START) and jpeg.endswith(_END)):
        return None
    at, size = len(_START), None
    for _ in range(_MAX_SEGMENTS):
        if len(head := jpeg[at : at + 9]) < 9 or head[0] != 0xFF:
            break
        kind, length, height, width = struct.unpack(">xBHxHH", head)
        at += 2 + length
        if kind == _SCAN:
            return None if jpeg.find(bytes((0xFF, _SCAN)), at) >= 0 else size
        if kind == _BASELINE and size is None:
            size = width, height
        elif kind not in _TABLES_AND_NOTES:
            break
    return None


def decode_jpeg(jpeg: bytes, max_side: int) -> Array:
    broken = VisionError("That frame is no whole baseline JPEG. Send another.", "bad_frame")
    if not (size := jpeg_size(jpeg)):
        raise broken
    if min(size) < MIN_SIDE or max(size) > max_side:
        text = f"That frame is {size[0]}×{size[1]}. Send one of {MIN_SIDE} to {max_side} pixels a side."
        raise VisionError(text, "bad_frame")
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if image is None:
        raise broken
    return image
