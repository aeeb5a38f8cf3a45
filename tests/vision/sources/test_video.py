import os
import resource
import subprocess
import sys
from contextlib import closing

import cv2
import numpy as np
import pytest

from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.sources.clip import ClipWriter
from sharkvision.sources.video import VideoFile
from tools.footage.ffmpeg import FFMPEG, H264, has_ffmpeg

needs_ffmpeg = pytest.mark.skipif(not has_ffmpeg(), reason="needs the ffmpeg program")


def numbered(n, t):
    """Grey by its number, with a white corner at the top left."""
    image = np.full((96, 128, 3), 20 + 6 * n, np.uint8)
    image[:24, :24] = 255
    return Frame(t, image)


def number_of(frame):
    return round((frame.image[40:56, 40:56].mean() - 18) / 6)


def write(path, frames, rate):
    with closing(ClipWriter(path, frames[0], rate)) as writer:
        for frame in frames[1:]:
            writer.write(frame)
    return path


@pytest.fixture
def clip(tmp_path):
    return write(tmp_path / "clip.mp4", [numbered(n, n / 30) for n in range(30)], 30)


def converted(clip, name, *options):
    subprocess.run([*FFMPEG, "-i", clip, *options, clip.with_name(name)], check=True)
    return clip.with_name(name)


def test_every_frame_comes_with_its_time_on_each_pass(clip):
    video = VideoFile(clip)
    assert (video.rate, video.seconds) == (30, 1)
    assert {frame.image.shape for frame in video} == {(96, 128, 3)}
    assert [frame.t for frame in video] == pytest.approx([n / 30 for n in range(30)], abs=0.001)
    assert [number_of(frame) for frame in video] == list(range(30))


@pytest.mark.parametrize(("most", "every"), [(10, 3), (15, 2), (30, 1), (100, 1)])
def test_frames_are_thinned_evenly(clip, most, every):
    assert [number_of(frame) for frame in VideoFile(clip).frames(most)] == list(range(0, 30, every))


def test_a_name_that_looks_like_a_url_or_a_pattern_is_a_file(clip, monkeypatch):
    monkeypatch.chdir(clip.parent)
    clip.rename("game:%d.mp4")
    assert len(list(VideoFile("game:%d.mp4"))) == 30


@needs_ffmpeg
@pytest.mark.film
def test_an_uneven_rate_and_a_late_start_give_true_times(clip):
    uneven = ["-vf", "select='lt(mod(n,7),3)'", "-vsync", "vfr", "-output_ts_offset", "5", *H264]
    frames = list(VideoFile(converted(clip, "uneven.mp4", *uneven)))
    assert [frame.t for frame in frames] == pytest.approx([n / 30 for n in range(30) if n % 7 < 3], abs=0.002)


@needs_ffmpeg
@pytest.mark.film
def test_a_stream_without_timestamps_is_timed_by_its_rate(clip):
    video = VideoFile(converted(clip, "raw.h264", *H264))
    assert [frame.t for frame in video] == pytest.approx([n / video.rate for n in range(30)], abs=0.002)


@pytest.mark.parametrize(
    ("turn", "size", "corner"),
    [
        ((0, 1, 0, -1, 0), (96, 128), (10, -10)),
        ((-1, 0, 0, 0, -1), (128, 96), (-10, -10)),
        ((0, -1, 0, 1, 0), (96, 128), (-10, 10)),
    ],
)
def test_a_phone_held_any_way_gives_upright_frames(clip, turn, size, corner):
    def matrix(*values):
        return b"".join((value << 16).to_bytes(4, signed=True) for value in values)

    data = clip.read_bytes()
    track = data.index(b"tkhd")
    clip.write_bytes(data[:track] + data[track:].replace(matrix(1, 0, 0, 0, 1), matrix(*turn), 1))
    image = next(iter(VideoFile(clip))).image
    assert image.shape[1::-1] == size
    assert image[corner].min() > 240


@needs_ffmpeg
@pytest.mark.film
def test_an_hdr_film_has_the_colours_of_a_plain_one(tmp_path):
    image = np.full((96, 128, 3), (40, 50, 190), np.uint8)
    hlg = "zscale=tin=bt709:pin=bt709:min=bt470bg:rin=tv:t=arib-std-b67:p=bt2020:m=bt2020nc:r=tv:npl=203"
    tags = ["-color_primaries", "bt2020", "-color_trc", "arib-std-b67", "-colorspace", "bt2020nc"]
    plain = write(tmp_path / "plain.mp4", [Frame(0, image), Frame(0.1, image)], 10)
    hdr = converted(plain, "hdr.mov", "-vf", f"{hlg},format=yuv420p10le", "-c:v", "libx264", *tags)
    assert np.abs(next(iter(VideoFile(hdr))).image.astype(int) - image).max() < 20


@needs_ffmpeg
@pytest.mark.parametrize(("first", "last"), [(12, 12), (8, 20), (1, 3)])
@pytest.mark.film
def test_damage_is_read_past_and_told_once(clip, first, last):
    film = converted(clip, "damaged.mp4", *H264, "-g", "1")
    probe = ["ffprobe", "-v", "error", "-show_entries", "packet=pos", "-of", "csv=p=0", film]
    starts = [int(line) for line in subprocess.check_output(probe).split()]
    with film.open("r+b") as file:
        file.seek(starts[first])
        file.write(bytes(starts[last + 1] - starts[first]))
    told, whole = [], [n for n in range(30) if not first <= n <= last]
    video = VideoFile(film, told.append)
    assert [number_of(frame) for frame in video] == whole
    assert [frame.t for frame in video] == pytest.approx([n / 30 for n in whole], abs=0.002)
    assert [damage.kind for damage in told] == ["film_damaged"]


@needs_ffmpeg
@pytest.mark.film
@pytest.mark.parametrize("name", ["slow.mp4", "slow.avi"])
def test_a_missing_end_is_told_and_a_whole_film_gets_no_word(clip, name):
    film = converted(clip, name, "-vf", "setpts=6*PTS", *H264, "-g", "1", "-movflags", "faststart")
    told = []
    assert list(VideoFile(film, told.append))
    assert not told
    film.write_bytes(film.read_bytes()[: film.stat().st_size // 2])
    assert list(VideoFile(film, told.append))
    assert [damage.kind for damage in told] == ["film_cut_short"]


@needs_ffmpeg
@pytest.mark.film
def test_a_film_that_was_trimmed_without_encoding_gets_no_word(clip):
    whole = converted(clip, "whole.mp4", "-vf", "setpts=6*PTS", *H264)
    trimmed, told = clip.with_name(os.fsdecode(b"r\xf8d.mp4")), []
    subprocess.run([*FFMPEG, "-ss", "3", "-i", whole, "-c", "copy", trimmed], check=True)
    first, *_ = VideoFile(trimmed, told.append)
    assert number_of(first) == pytest.approx(15, abs=1)
    assert not told


def test_a_name_in_another_encoding_is_written_and_read(tmp_path):
    folder = tmp_path / os.fsdecode(b"b\xf8rn")
    folder.mkdir()
    film = write(folder / os.fsdecode(b"r\xf8d.mp4"), [numbered(n, n / 30) for n in range(5)], 30)
    assert list(folder.iterdir()) == [film]
    assert [number_of(frame) for frame in VideoFile(film)] == list(range(5))


def read_in_a_fresh_process(path):
    """FFmpeg's log level is fixed by the first capture of a process."""
    code = (
        "import sys\nfrom sharkvision.sources.video import VideoFile, VisionError\n"
        "try: print(len(list(VideoFile(sys.argv[1]))))\nexcept VisionError as error: print(error)"
    )
    result = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True)
    assert result.stderr == ""
    return result.stdout


@needs_ffmpeg
@pytest.mark.film
def test_a_file_cut_short_ends_quietly(clip):
    cut = converted(clip, "cut.mp4", *H264, "-g", "1", "-movflags", "faststart")
    cut.write_bytes(cut.read_bytes()[:-400])
    assert 5 < int(read_in_a_fresh_process(cut)) < 30


@pytest.mark.parametrize(
    ("name", "content"),
    [("empty.mp4", b""), ("noise.mp4", bytes(range(256)) * 40), ("notes.txt", b"Red eats first.\n" * 400)],
)
@pytest.mark.process
def test_an_unreadable_file_gives_one_line_and_no_noise(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert f"{name} is not a video" in read_in_a_fresh_process(tmp_path / name)


@pytest.mark.parametrize("name", ["table.jpg", "table.png"])
def test_a_photo_is_no_video(tmp_path, name):
    cv2.imwrite(str(tmp_path / name), numbered(0, 0).image)
    with pytest.raises(VisionError, match="still picture"):
        VideoFile(tmp_path / name)


@pytest.mark.parametrize(("name", "words"), [("none.mp4", "No such file"), (".", "Is a directory")])
def test_a_missing_file_is_named(tmp_path, name, words):
    with pytest.raises(VisionError, match=words):
        VideoFile(tmp_path / name)


def test_a_written_clip_keeps_frames_at_their_times(tmp_path):
    frames = [numbered(n, 70 + t) for n, t in enumerate([0, 0.02, 0.11, 0.4, 0.5])]
    frames[-1] = Frame(frames[-1].t, frames[-1].image.repeat(2, 0).repeat(2, 1))
    video = VideoFile(write(tmp_path / "clip.mp4", frames, 10))
    assert [number_of(frame) for frame in video] == [0, 2, 2, 2, 3, 4]


def test_a_frame_that_is_turned_keeps_its_shape_in_a_clip(tmp_path):
    frames = [
        Frame(n / 10, np.full((*shape, 3), 255, np.uint8)) for n, shape in enumerate([(96, 128), (128, 96)])
    ]
    _, turned = VideoFile(write(tmp_path / "clip.mp4", frames, 10))
    lit = turned.image[..., 1] > 127
    assert (lit.any(axis=1).sum(), lit.any(axis=0).sum()) == (96, pytest.approx(72, abs=2))


@pytest.mark.parametrize("name", ["board.png", "clip.webm", "clip.mkv"])
def test_a_clip_is_not_written_over_another_kind_of_file(tmp_path, name):
    (tmp_path / name).write_text("kept")
    with pytest.raises(VisionError, match=r"ends in \.mp4"):
        ClipWriter(tmp_path / name, numbered(0, 0), 10)
    assert (tmp_path / name).read_text() == "kept"


def test_a_clip_that_fills_the_disk_is_named_and_leaves_the_old_file(tmp_path):
    (path := tmp_path / "clip.mp4").write_text("kept")
    noise = np.random.default_rng(0).integers(0, 256, (60, 95, 127, 3), np.uint8)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(VisionError, match=r"Cannot write .*clip\.mp4: File too large"):
            write(path, [Frame(n / 10, image) for n, image in enumerate(noise)], 10)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


def test_a_clip_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(VisionError, match=r"Cannot write .*clip\.mp4"):
        ClipWriter(tmp_path / "nowhere" / "clip.mp4", numbered(0, 0), 10)
