"""A stand-in for the kernel's list of sound cards, for amixer, and for miniaudio's device on ALSA."""

import os

import miniaudio
import numpy as np

from sharkboard.devices import sound_cards, speaker

# Id, driver, name and streams, as /proc/asound has them.
JACK = ("Headphones", "bcm2835_headpho", "bcm2835 Headphones", "playback 8")
HDMI = ("vc4hdmi0", "vc4-hdmi", "vc4-hdmi-0", "playback 1")
WEBCAM = ("C920", "USB-Audio", "HD Pro Webcam C920", "capture 1")
USB = ("UACDemoV10", "USB-Audio", "UACDemoV1.0", "playback 1 : capture 1")
HAT = ("sndrpihifiberry", "RPi-simple", "snd_rpi_hifiberry_dac", "playback 1")
LOOPBACK = ("Loopback", "Loopback", "Loopback", "playback 8 : capture 8")


class Alsa:
    """It opens devices as miniaudio.h's ma_context_open_pcm__alsa does, on a Pi with no sound server."""

    def __init__(self, folder, monkeypatch):
        self.cards, self.streams, self.busy = [], {}, set()
        self.default, self.desktop = None, False
        self.folder = folder
        folder.mkdir()
        (folder / "amixer").write_text(f'#!/bin/sh\n{{ echo "$@"; cat; }} >> {folder}/mixer\n')
        (folder / "amixer").chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
        monkeypatch.setattr(sound_cards, "PROC", folder)
        monkeypatch.setattr(sound_cards, "ALSA_SETTINGS", folder / "asound.conf")
        monkeypatch.setattr(speaker, "POLL_SECONDS", 3600)
        monkeypatch.setattr(miniaudio, "PlaybackDevice", self._open)

    def plug(self, *cards):
        """These are all the cards from now on. One that is pulled out takes no more samples."""
        self.cards = cards
        listed, streams = "", ""
        for number, (card, driver, name, can) in enumerate(cards):
            listed += f"{number:2} [{card:15}]: {driver} - {name}\n{'':22}{name}\n"
            streams += f"{number:02}-00: {name} : {name} : {can}\n"
        (self.folder / "cards").write_text(listed)
        (self.folder / "pcm").write_text(streams)
        self.streams = {card: stream for card, stream in self.streams.items() if card in self._players()}

    def set_default(self, card):
        self.default = card[0]
        (self.folder / "asound.conf").write_text(f'pcm.!default "plughw:{card[0]}"')

    def pull(self, count):
        """The next samples of each open card."""
        return {card: np.frombuffer(stream.send(count), np.int16) for card, stream in self.streams.items()}

    @property
    def mixer(self):
        return (self.folder / "mixer").read_text() if (self.folder / "mixer").exists() else ""

    def _players(self):
        return [card[0] for card in self.cards if "playback" in card[3]] + ["desktop"] * self.desktop

    def _open(self, backends, device_id=None, **_):
        first = self.cards[0][0] if self.cards else None
        if miniaudio.Backend.ALSA not in backends:
            tried = ["desktop"]
        elif device_id is None:
            tried = [self.default, first]
        else:
            pcm = bytes(miniaudio.ffi.buffer(device_id)).rstrip(b"\0").decode()
            card = (
                (self.default or first) if pcm == "default" else pcm.partition("CARD=")[2].partition(",")[0]
            )
            tried = [] if pcm.startswith("plughw:CARD=vc4hdmi") else [card]
        for card in tried:
            if card in self._players() and card not in {*self.busy, *self.streams}:
                return _Device(self, card)
        raise miniaudio.MiniaudioError("failed to init device", -1)


class _Device:
    def __init__(self, alsa, card):
        self._alsa, self._card, self._stream = alsa, card, None

    def start(self, stream):
        self._alsa.streams[self._card] = self._stream = stream

    def close(self):
        if self._alsa.streams.get(self._card) is self._stream:
            del self._alsa.streams[self._card]
