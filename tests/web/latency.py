"""Times a throw to its first sample and Stop to a low pin, while five phones watch and one has stalled.

The daemon is the real one, on the real clock: its loop, vision thread, speaker, history and page. Only the
camera (frames drawn in this process), the pins and the sound card (miniaudio's null device) stand in.
Exits 1 if either is over 50 ms at the 95th percentile.
"""

import argparse
import json
import os
import queue
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

import miniaudio
import numpy as np

from sharkboard.app.hosting import host
from sharkboard.devices import drive, sound_cards
from sharkboard.devices.mixer import Mixer
from sharkboard.game.commands import RefusedError
from sharkboard.game.events import Roll
from sharkboard.runtime import real_rig
from sharkboard.simulator.electrics import Electrics
from sharkboard.simulator.table import SimulatedTable
from sharkvision.calibration import save_calibration
from sharkvision.frame import Frame
from sharkvision.learning import calibrate
from tests.web.phones import five_phones
from tools.games.playing import simulated_settings

TARGET_MS = 50
THROWS_A_GAME = 3


class Table:
    """The simulated table as a camera. What happens to it is done in vision's thread."""

    def __init__(self):
        self.table, self.electrics, self.orders = SimulatedTable(0), Electrics(), queue.SimpleQueue()
        self.due = self.low_at = self.thrown_at = 0.0
        self.to_sound = []
        pin = self.electrics.pins.pin(self.electrics.settings.motor.pin)
        self.set_pin, pin._set_state = pin._set_state, self.note_pin

    def newest(self, timeout):
        time.sleep(max(0, self.due - time.monotonic()))
        now = time.monotonic()
        self.due = now + 1 / 15
        while not self.orders.empty():
            self.orders.get()()
        self.table.step(now, self.electrics.speed)
        return Frame(now, self.table.frame().image)

    def trouble(self):
        return None

    def note_pin(self, level):
        falls = self.electrics.pin_high and not level
        self.set_pin(level)
        if falls:
            self.low_at = time.monotonic()

    def hear(self, event):
        if isinstance(event, Roll):
            self.thrown_at = event.t
            self.orders.put(partial(self.table.call, event.called))

    def noting(self, mix):
        """The Pi throws only when the speaker is free, so the next words are those of the throw."""

        def noted(card, channels, count):
            if self.thrown_at and channels[0][:count].any():
                self.to_sound.append(time.monotonic() - self.thrown_at)
                self.thrown_at = 0.0
            return mix(card, channels, count)

        return noted


def play_and_stop(api, table, phone, games):
    random, to_low = Random(0), []
    for _ in range(2 * games):
        if len(to_low) == games:
            break
        table.orders.put(partial(table.table.set_up, tuple(table.table.track.starts)))
        table.orders.put(api._loop.rig.frames.reset)
        time.sleep(1)
        while api._loop.snapshot.blindness:  # Vision starts anew after the reset.
            time.sleep(0.05)
        throws = len(table.to_sound) + THROWS_A_GAME
        try:
            api.ask("play")
        except RefusedError as error:
            if error.kind != "camera_lost":  # On a busy machine, a frame may just have come late.
                raise
        while len(table.to_sound) < throws and api._loop.game.phase in ("countdown", "playing"):
            time.sleep(0.05)
        time.sleep(random.uniform(0.1, 0.3))
        reason = api._loop.game.pause_reason
        running, pressed = table.electrics.pin_high, time.monotonic()
        assert phone.post("stop").status == 200
        assert not table.electrics.pin_high
        if running and table.low_at > pressed:
            to_low.append(table.low_at - pressed)
        else:
            print(f"The shark stood already ({reason}), so this stop is not counted.", file=sys.stderr)
    return to_low


def figures(seconds):
    median, high, most = (np.percentile(seconds, [50, 95, 100]) * 1000).round(1).tolist()
    return {"count": len(seconds), "median_ms": median, "p95_ms": high, "most_ms": most}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=25, help="each has one Stop and three throws")
    games, table = parser.parse_args().games, Table()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        board = calibrate(table.table.setup_frames(), 24, tuple(table.table.track.starts))
        save_calibration(board, Path(folder) / "board.json")
        for stand_in in (
            patch.dict(os.environ, SHARKBOARD_STATE=folder),
            patch.object(real_rig, "open_camera", lambda *_, **__: nullcontext(table)),
            patch.object(drive, "open_pins", lambda _: table.electrics.pins),
            patch.object(sound_cards, "_address", lambda _: {"backends": [miniaudio.Backend.NULL]}),
            patch.object(Mixer, "_mix", table.noting(Mixer._mix)),
        ):
            stack.enter_context(stand_in)
        loop, api = stack.enter_context(host(simulated_settings(), None, 0))
        loop.listeners.append(table.hear)
        loop.after_step.append(lambda: table.electrics.advance(loop.now))

        def measure():
            with five_phones(api) as tally:
                time.sleep(real_rig.WARM_UP_SECONDS)
                return play_and_stop(api, table, tally.client, games), tally

        measuring = stack.enter_context(ThreadPoolExecutor(1)).submit(measure)
        loop.run(until=measuring.done)
        to_low, tally = measuring.result()
    found = {"throw_to_sound": figures(table.to_sound), "stop_to_pin": figures(to_low)}
    watched = {"statuses": tally.statuses.value, "pictures": tally.pictures.value, "load": os.getloadavg()[0]}
    print(json.dumps(found | watched))
    return int(any(each["p95_ms"] > TARGET_MS for each in found.values()) or not tally.pictures.value)


if __name__ == "__main__":
    sys.exit(main())
