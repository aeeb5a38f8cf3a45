"""Kills a playing, writing daemon at random moments, and reads every stored file after each kill.

SIGKILL stands for a power cut, but leaves what the kernel has already taken. A game is finished once its
verdict has reached the daemon's listeners, as it reaches a phone.
"""

import argparse
import itertools
import json
import os
import select
import signal
import sqlite3
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

import cv2
import numpy as np

from sharkboard.app.hosting import host
from sharkboard.devices.pin_note import note_pin, noted_pin
from sharkboard.devices.power_file import PowerFile
from sharkboard.game.commands import Start
from sharkboard.game.events import Draw, Winner
from sharkboard.history.store import Store
from sharkboard.protocol.paths import SIMULATED
from sharkboard.settings.choices import ChoiceFile
from sharkboard.simulator import rig
from sharkboard.simulator.playing import play_out
from sharkboard.simulator.simulation import Simulation
from sharkboard.speech.recordings import Recordings, as_wav
from sharkboard.web.phones import Phones
from sharkvision.calibration import load_calibration, save_calibration
from tests import prelearned
from tools.games.playing import simulated_settings

SETTINGS = simulated_settings(speech={"volume": 0})
WORD = as_wav((8000 * np.sin(np.arange(8000) / 8)).astype(np.int16))


def calibration():
    return rig.learn_table(SETTINGS.board.fish, SETTINGS.board.spaces, SETTINGS.simulator.steps)


def write_the_other_files(api, drive, folder):
    phones, power = Phones(folder), PowerFile(folder)
    for turn in itertools.count():
        api.ask("choose", names={"red": f"Åse {turn}"})
        api.ask("record_word", key="red", sound=WORD)
        phones.add("Phone")
        phones.remove(None)
        power.save(drive.history())
        save_calibration(calibration(), folder / "board.json")
        note_pin(folder, 2 + turn % 20, power.backlog)


def live(folder, seed, drawn, pipe):
    """Each line in the pipe is a verdict: the game's number and its winner."""
    table = Simulation(seed, fast_start=True, drawn=drawn)
    with host(SETTINGS, table, seed, as_daemon=True) as (loop, api):

        def tell(event):
            if isinstance(event, Winner | Draw):
                verdict = [api.table.history.last.id, getattr(event, "fish", None)]
                os.write(pipe, json.dumps(verdict).encode() + b"\n")

        loop.listeners.append(tell)
        threading.excepthook = lambda crash: die(crash.exc_value)
        threading.Thread(target=write_the_other_files, args=(api, loop.rig.drive, folder)).start()
        while True:
            play_out(loop, Start(("red", "blue")))


def die(error):
    traceback.print_exception(error)
    os._exit(1)


def live_and_kill(folder, random, drawn, after_a_verdict):
    """Gives the verdicts. Forking saves the imports and the calibration."""
    reading, writing = os.pipe()
    seed = random.randrange(10_000)
    if (child := os.fork()) == 0:
        try:
            live(folder, seed, drawn, writing)
        except BaseException as error:
            die(error)
    os.close(writing)
    if after_a_verdict:  # On a busy machine every other kill may come before the first game's end.
        select.select([reading], [], [], 60)
    time.sleep(random.uniform(0, 6 if drawn else 1.5))
    os.kill(child, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL, "it died by itself"
    with os.fdopen(reading) as lines:
        return list(map(json.loads, lines))


def read_everything(folder, since):
    """Gives the winner of each finished game, and the number of replays in those after `since`."""
    with closing(PowerFile(folder)) as power:
        for file in (power, Phones(folder), Recordings(folder), ChoiceFile(SETTINGS, folder)):
            assert not file.problem, file.problem
    assert noted_pin(folder) or not (folder / "motor-pin").exists()
    if (folder / "board.json").exists():
        load_calibration(folder / "board.json")
    store, replays = Store(folder), 0
    games, damaged = store.games(sys.maxsize)
    assert not damaged
    if store.path.exists():
        with closing(sqlite3.connect(store.path)) as file:
            assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    for game in (game for game in games if game["id"] > since):
        assert store.record(game["id"]).summary.items() <= game.items()
        for bite in game["bites"]:
            jpeg = store.frame(game["id"], bite["bite"], bite["frames"] - 1)
            assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) is not None
            replays += 1
    return {game["id"]: game["winner"] for game in games if "unfinished" not in game}, replays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    cv2.setNumThreads(0)  # Threads do not outlive a fork.
    prelearned.install()
    calibration()
    random, totals, known = Random(asked.seed), Counter(), {}
    with tempfile.TemporaryDirectory() as state:
        os.environ["SHARKBOARD_STATE"], folder = state, Path(state, SIMULATED)
        for kill in range(asked.kills):
            began = time.time()
            verdicts = live_and_kill(folder, random, drawn=kill % 8 == 7, after_a_verdict=kill % 4 == 2)
            drafts = [*folder.rglob("*.new"), *folder.glob("*-journal")]
            totals["kills in mid-write"] += any(path.stat().st_mtime > began for path in drafts)
            stored, replays = read_everything(folder, max(known, default=0))
            assert known.items() <= stored.items(), "a game that was in the history has gone or changed"
            for game, winner in verdicts:
                assert stored.get(game, winner) == winner
                totals["verdicts lost"] += game not in stored
            known = stored
            totals.update(kills=1, verdicts=len(verdicts), replays=replays)
    print(json.dumps(totals))
    assert totals["verdicts"], "no game was played"
    sys.exit("A finished game was lost." if totals["verdicts lost"] else 0)


if __name__ == "__main__":
    main()
