"""The computer's sound cards, the order in which to try them, and how to open one."""

import os
import re
import subprocess
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import miniaudio

from sharkboard.protocol.audio import SAMPLE_RATE, Output

BUFFER_MS = 20
PROC = Path("/proc/asound")
ALSA_SETTINGS = Path("/etc/asound.conf")

Socket = Literal["desktop", "usb", "i2s", "default", "jack", "hdmi"]
"""Best first. `i2s` is every other card that is built in or on the header."""

_CARD = re.compile(r"^ ?(\d+) \[(\S+) *\]: (.*?) - (.*)$", re.MULTILINE)
_PLAYBACK = re.compile(r"^(\d+)-(\d+): .* : playback \d+", re.MULTILINE)
_VIRTUAL_DRIVERS = ("Loopback", "Dummy", "PC-Speaker")
# Never "Mic" or "Line": turned up, they feed a headset's microphone back into its speaker.
_OUTPUT_CONTROLS = ("Master", "PCM", "Speaker", "Headphone", "Headset", "Digital")


@dataclass(frozen=True)
class SoundCard:
    """Its id is ALSA's, which unlike its number does not depend on the order of plugging in."""

    id: str
    name: str
    socket: Socket
    pcm: str | None
    """What ALSA is asked to open. None leaves the choice to the desktop's sound server."""

    @property
    def output(self) -> Output:
        """The card as the status shows it."""
        return Output(self.id, self.name, self.socket)

    def is_named(self, typed: str) -> bool:
        return self.id.casefold() == typed.casefold()


DESKTOP = SoundCard("desktop", "the desktop's sound output", "desktop", None)
ALSA_DEFAULT = SoundCard("default", "ALSA's default card", "default", "default")


def list_cards() -> list[SoundCard]:
    """The cards that can play sound, best first. That leaves out a webcam's microphone."""
    try:
        cards, streams = ((PROC / name).read_text("utf-8", "replace") for name in ("cards", "pcm"))
    except OSError:
        return []
    first_device = {int(card): int(device) for card, device in reversed(_PLAYBACK.findall(streams))}
    return _best_first(
        [
            _card(card_id, driver, name.strip(), first_device[int(number)])
            for number, card_id, driver, name in _CARD.findall(cards)
            if int(number) in first_device and driver not in _VIRTUAL_DRIVERS
        ]
    )


def candidate_cards(cards: Sequence[SoundCard], wanted: str) -> list[SoundCard]:
    """The cards to try, in order. ALSA's default is left out where it would only be card 0 once more."""
    default = [ALSA_DEFAULT] if not cards or wanted == ALSA_DEFAULT.id or ALSA_SETTINGS.exists() else []
    return sorted(_best_first([DESKTOP, *cards, *default]), key=lambda card: not card.is_named(wanted))


def open_card(card: SoundCard, stream: Generator[bytes, int, None]) -> miniaudio.PlaybackDevice | None:
    """It plays `stream` until it is closed. None if the card is absent or in use."""
    next(stream)
    try:
        with _without_stderr():
            device = miniaudio.PlaybackDevice(
                nchannels=1, sample_rate=SAMPLE_RATE, buffersize_msec=BUFFER_MS, **_address(card)
            )
        device.start(stream)
    except miniaudio.MiniaudioError:
        return None
    _unmute(card)
    return device


def _address(card: SoundCard) -> dict[str, Any]:
    """ALSA is always given an id: with none, miniaudio silently falls back on card 0."""
    if card.pcm is None:  # Not every backend: with JACK's among others, miniaudio 1.73 crashes.
        return {"backends": [miniaudio.Backend[name] for name in ("PULSEAUDIO", "COREAUDIO", "WASAPI")]}
    device_id = miniaudio.ffi.new("ma_device_id *")  # A union of zeros. ALSA's member is a C string.
    miniaudio.ffi.memmove(device_id, card.pcm.encode(), len(card.pcm.encode()))
    return {"backends": [miniaudio.Backend.ALSA], "device_id": device_id}


@contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA writes its own complaints straight to standard error while it looks for a card."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def _unmute(card: SoundCard) -> None:
    """Many cards come up muted or very low. The family's volume is applied to the samples instead."""
    if card.socket in ("desktop", "default"):
        return
    # The Pi's jack and some HATs go past 0 dB, and clip there. USB speakers often misstate their decibels.
    level = "100%" if card.socket == "usb" else "0dB"
    lines = [
        f"sset {name},{index} playback {level} unmute\n" for name in _OUTPUT_CONTROLS for index in (0, 1)
    ]
    # With --stdin, amixer passes over the controls that a card lacks. A card plays without a mixer too.
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["amixer", "--quiet", "--device", f"hw:CARD={card.id}", "--stdin"]
        subprocess.run(command, input="".join(lines), text=True, capture_output=True, timeout=5, check=False)


def _card(card_id: str, driver: str, name: str, device: int) -> SoundCard:
    if driver != "USB-Audio" and "hdmi" in f"{driver} {name}".lower():
        # vc4-hdmi takes only IEC958 frames, which its sysdefault makes and plughw cannot.
        return SoundCard(card_id, name, "hdmi", f"sysdefault:CARD={card_id}")
    socket: Socket = "usb" if driver == "USB-Audio" else "jack" if driver.startswith("bcm2835") else "i2s"
    return SoundCard(card_id, name, socket, f"plughw:CARD={card_id},DEV={device}")


def _best_first(cards: Sequence[SoundCard]) -> list[SoundCard]:
    return sorted(cards, key=lambda card: get_args(Socket).index(card.socket))
