"""Puts the shark's track in recorded games before the guards, and before the start of an untouched toy.

The sharks are healthy, so it exits 1 if a guard trips in a game that has no `stall` among its hazards.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from sharkboard.game.record import Json
from sharkboard.game.scene import Scene
from sharkboard.game.swimming import position_in
from sharkboard.power.supervisor import Supervisor
from sharkboard.power.values import History
from sharkboard.settings.power import MotorSettings, PowerSettings
from sharkvision.calibration import Calibration, load_calibration
from sharkvision.observer import MAX_FRAME_RATE, Observer
from sharkvision.sighting import Sighting, Track
from sharkvision.sources.video import VideoFile


def calibrated(table: Path) -> Calibration:
    facts = json.loads((table / "table.json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "board.json"
        program = Path(sys.executable).with_name("sharkboard")
        command = [str(program), "calibrate", "--video", str(table / "setup.mp4")]
        known = ["--spaces", str(facts["spaces"]), "--fish", ",".join(facts["fish"])]
        subprocess.run([*command, *known, "--out", out], check=True, stdout=subprocess.DEVNULL)
        return load_calibration(out)


def sightings_in(film: Path, calibration: Calibration) -> Iterable[Sighting]:
    return map(Observer(calibration).see, VideoFile(film).frames(MAX_FRAME_RATE))


def judge(sightings: Iterable[Sighting], track: Track, truth: Json) -> Json:
    """The motor is taken to be on for as long as the truth says, with a camera and no meter."""
    scene = Scene(track)
    supervisor = Supervisor(PowerSettings(motor=MotorSettings(kind="gpio")), History())
    trips, switched = [], []
    for sighting in sightings:
        t, was_swimming = sighting.t, scene.swimming
        scene.see(sighting)
        if scene.swimming != was_swimming:
            switched.append(t)
        supervisor.switch(t, truth["shark_starts"] <= t < truth["shark_stops"], t)
        for notice in supervisor.step(t, None, position_in(sighting, track), t):
            trips.append((notice.value, round(t, 1)))
            supervisor.rearm()
    lap = run.lap_seconds if (run := supervisor.logbook.last_run) else None
    return {
        "trips": trips,
        "start_seen_after": round(switched[0] - truth["shark_starts"], 2) if switched else None,
        "false_stops": sum(t < truth["shark_stops"] for t in switched[1::2]),
        "lap_error": lap and round(lap / truth["lap_seconds"] - 1, 3),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE")
    wrong = False
    for table in parser.parse_args().tables:
        calibration = calibrated(table)
        for film in sorted(table.glob("game*.mp4")):
            truth = json.loads(film.with_suffix(".json").read_text())
            found = judge(sightings_in(film, calibration), calibration.track, truth)
            wrong |= bool(found["trips"]) and "stall" not in truth["hazards"]
            print(json.dumps({"game": f"{table.name}/{film.stem}"} | found), flush=True)
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
