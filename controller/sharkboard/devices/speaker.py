"""Plays on the best sound card: also one that is plugged in late, or pulled out and put back.

Opening a card is slow, so a thread looks for one every few seconds. miniaudio does not report a card that is
pulled out, and spins on it until it is closed. Such a card leaves the kernel's list, and asks for no samples
even if it is put back at once. What is played while there is no card is dropped.
"""

import threading

import miniaudio

from sharkboard.devices.mixer import Mixer
from sharkboard.devices.sound_cards import DESKTOP, SoundCard, candidate_cards, list_cards, open_card
from sharkboard.protocol.audio import SpeakerState
from sharkboard.protocol.problems import Problem

POLL_SECONDS = 3.0
AUTO = "auto"


class CardSpeaker(Mixer):
    def __init__(self, wanted: str = AUTO, volume: int = 100) -> None:
        """`wanted` is a card's id. At volume 0 no card is held."""
        super().__init__(volume)
        self.state = SpeakerState()
        self._wanted = wanted
        self._card: SoundCard | None = None
        self._device: miniaudio.PlaybackDevice | None = None
        self._has_desktop: bool | None = None
        """Whether there is a sound server. It is looked for only once, since that is slow."""
        self._switching = threading.Lock()
        self._closing = threading.Event()
        self.poll()
        self._thread = threading.Thread(target=self._keep_polling, name="speaker", daemon=True)
        self._thread.start()

    def choose(self, wanted: str, volume: int) -> None:
        """Slow if it has to open a card, so not for the loop's thread."""
        with self._switching:
            if wanted != self._wanted:
                self._release()  # First, since two names may lead to one card.
            self._wanted, self.volume = wanted, volume
            self._select_card()

    def poll(self) -> None:
        with self._switching:
            if not self.pulled:
                self._release()
            self.pulled = False
            self._select_card()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(timeout=2)
        self._release()

    def _keep_polling(self) -> None:
        while not self._closing.wait(POLL_SECONDS):
            self.poll()

    def _select_card(self) -> None:
        cards = list_cards()
        candidates = candidate_cards(cards, self._wanted) if self.volume else []
        if self._card not in candidates:
            self._release()
        for card in candidates:
            if card == self._card or self._switch_to(card):
                break
        problem = _problem(self._card, cards, self._wanted) if self.volume else None
        output = self._card.output if self._card else None
        self.state = SpeakerState(output, tuple(card.output for card in cards), problem)

    def _switch_to(self, card: SoundCard) -> bool:
        if card == DESKTOP and self._has_desktop is False:
            return False
        if not self._card:
            self.stop_speaking()
        device = open_card(card, self.stream())
        if card == DESKTOP and self._has_desktop is None:
            self._has_desktop = device is not None
        if device:
            self._release()
            self._card, self._device, self.pulled = card, device, True  # So the next poll keeps it.
        return device is not None

    def _release(self) -> None:
        device, self._card, self._device = self._device, None, None
        if device:
            device.close()


def _problem(card: SoundCard | None, cards: list[SoundCard], wanted: str) -> Problem | None:
    if card and (card.is_named(wanted) or (wanted == AUTO and card.socket not in ("jack", "hdmi"))):
        return None
    now = f"the words go to {card.name}" if card else "the words are only shown"
    for meant in cards:
        if meant.is_named(wanted) or (wanted == AUTO and meant.socket in ("usb", "i2s")):
            text = f"The sound card {meant.name} does not open, so {now}. End the program that uses it."
            return Problem("speaker_busy", text, {"card": meant.name})
    if card is None:
        return Problem("no_speaker", f"No sound card, so {now}. Plug one in.")
    if wanted != AUTO:
        others = ", ".join([AUTO, *(one.id for one in cards)])
        text = f"The sound card {wanted} is not there, so {now}. Plug it in, or choose from {others}."
        return Problem("speaker_absent", text, {"card": wanted, "used": card.name})
    text = f"No USB speaker is plugged in, so {now}. Plug one in, or choose {card.id} as the speaker."
    return Problem("speaker_built_in", text, {"used": card.name})
