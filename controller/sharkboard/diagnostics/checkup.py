"""The checks of `doctor`. One part that fails does not keep the others from being checked."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sharkboard.app.sound import play_sound_check
from sharkboard.devices.errors import PartError
from sharkboard.diagnostics.bench import DEVICES, SIMULATION, TEST_SECONDS, Bench, Source, open_bench
from sharkboard.diagnostics.sight import check_daemons_sight, check_sight
from sharkboard.diagnostics.trial import power_status, try_motor
from sharkboard.history.store import Store
from sharkboard.power.causes import judge_idle_motor, judge_meter, judge_pack
from sharkboard.power.diagnosis import Finding, failed, passed, skipped, warned
from sharkboard.protocol.audio import SpeakerState
from sharkboard.protocol.client import Json, running_daemon
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import settings_file, state_folder
from sharkboard.settings.choices import ChoiceFile
from sharkboard.settings.reader import load_settings
from sharkboard.settings.sections import Settings
from sharkboard.simulator.faults import Fault

PARTS = (
    "settings",
    "gpio",
    "meter",
    "pack",
    "motor",
    "camera",
    "calibration",
    "speaker",
    "supply",
    "storage",
    "speed",
)
LOW_VOLTAGE_NOW, LOW_VOLTAGE_EARLIER, HOT_NOW = 1 << 0, 1 << 16, 1 << 1 | 1 << 3
MIN_FREE_MEGABYTES = 50


def check_all(
    file: Path | None, simulate: bool, fault: Fault | None, move: bool, timed: bool = True
) -> tuple[Source, list[Finding]]:
    """A finding for each of PARTS. Without `timed`, a daemon's vision is not timed, which is slow."""
    try:
        settings = load_settings(file)
    except SharkboardError as error:
        # Without the settings no pin is known, and a guess could drive the wrong one.
        return DEVICES, _for_every_part([failed("settings", "bad-settings", str(error)), check_supply()])
    found, unsaved = [passed("settings", str(file or settings_file() or "No file: the defaults."))], None
    try:
        with open_bench(file, simulate, fault, moves=move, real=True) as bench:
            found += _check_power(bench, settings, move)
            unsaved = power_status(bench).storage_problem
    except PartError as error:
        name = "bad-settings" if error.part == "settings" else f"no-{error.part}"
        found = [finding for finding in found if finding.part != error.part]
        found.append(failed(error.part, name, str(error)))
    daemon = None if simulate else running_daemon()
    if simulate or (daemon and daemon["simulated"]):
        return SIMULATION, _for_every_part(found, "Not checked in a simulation.")
    found += [*_check_surroundings(settings, daemon, unsaved, timed), check_supply()]
    return Source("daemon") if daemon else DEVICES, _for_every_part(found)


def _for_every_part(
    found: list[Finding], why_not: str = "Not checked, for the fault above."
) -> list[Finding]:
    return [
        finding
        for part in PARTS
        for finding in [one for one in found if one.part == part] or [skipped(part, why_not)]
    ]


def _check_power(bench: Bench, settings: Settings, move: bool) -> list[Finding]:
    status = power_status(bench)
    if status.motor != "none":
        pins = passed("gpio", f"The pins are open; the motor's is GPIO{settings.motor.pin}.")
    elif status.meter == "mcp3008":
        pins = passed("gpio", "The pins are open.")
    elif not settings.button.pins:
        pins = skipped("gpio", "This build uses no pin.")
    elif bench.source.name == "daemon":
        pins = passed("gpio", "The button's pins are open.")
    else:
        pins = skipped("gpio", "The button's pins are not checked. Start Sharkboard, and run this again.")
    if move and status.motor != "none":
        return [pins, *try_motor(bench, TEST_SECONDS)[0]]
    return [pins, judge_meter(status), judge_pack(status), judge_idle_motor(status)]


def _check_surroundings(
    settings: Settings, daemon: Json | None, unsaved: str | None, timed: bool
) -> list[Finding]:
    """Camera, calibration, speaker and storage. A daemon that runs has them, so it is asked."""
    if daemon is None:
        choices = ChoiceFile(settings, state_folder())
        try:
            Store(state_folder()).last_number()
            unsaved = choices.problem.text if choices.problem else unsaved
        except SharkboardError as error:
            unsaved = str(error)
        sound = asdict(play_sound_check(choices.current) if choices.current.volume else SpeakerState())
        heard = "A sound check was played on {}. If you heard nothing, turn the speaker up."
        speaker = _judge_speaker(sound["output"], sound["outputs"], sound["problem"], heard)
        return [*check_sight(settings.camera), speaker, check_storage(unsaved)]
    problems = {problem["kind"]: problem for problem in daemon["problems"]}
    if "settings" in problems:
        return [check_storage(None)]
    silence, storage = (
        next((problem for kind, problem in problems.items() if kind.startswith(prefixes)), None)
        for prefixes in (("speaker", "no_speaker", "no_speech"), ("storage",))
    )
    return [
        _judge_speaker(daemon["speaker"], daemon["speakers"], silence, "The daemon has {} open."),
        *check_daemons_sight(settings.camera, daemon, problems, timed),
        check_storage(storage["text"] if storage else None),
    ]


def _judge_speaker(output: Json | None, outputs: Sequence[Json], problem: Json | None, form: str) -> Finding:
    if problem and output:
        return warned("speaker", "other-speaker", problem["text"])
    if problem:
        return failed("speaker", "no-speaker", problem["text"])
    if output is None:
        return skipped("speaker", "The volume is 0.")
    others = ", ".join(one["id"] for one in outputs if one["id"] != output["id"])
    text = form.format(f"{output['name']} ({output['id']})")
    return passed("speaker", f"{text} Other cards: {others}." if others else text)


def check_supply() -> Finding:
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, timeout=5).stdout
    except FileNotFoundError:
        return skipped("supply", "Only a Raspberry Pi can tell, through vcgencmd.")
    except (OSError, subprocess.TimeoutExpired):
        answer = b""
    if not (found := re.search(rb"throttled=0x([0-9a-fA-F]+)", answer)):
        return warned("supply", "unknown-supply", "vcgencmd gives no answer. Join the group video.")
    flags = int(found[1], 16)
    cure = "Use the Pi's official power supply, and never feed the motor from the Pi."
    if flags & LOW_VOLTAGE_NOW:
        return failed("supply", "weak-supply", f"The Pi gets too low a voltage. {cure}")
    if flags & LOW_VOLTAGE_EARLIER:
        return warned("supply", "weak-supply", f"The Pi's voltage has dipped since it started. {cure}")
    if flags & HOT_NOW:
        return warned("supply", "hot-pi", "The Pi is slowed by heat. Give it air or a heat sink.")
    return passed("supply", "No low voltage since the Pi started.")


def check_storage(problem: str | None) -> Finding:
    if problem:
        return warned("storage", "bad-storage", problem)
    folder = next(path for path in (state_folder(), *state_folder().absolute().parents) if path.exists())
    free = shutil.disk_usage(folder).free // 2**20
    if free < MIN_FREE_MEGABYTES:
        return warned("storage", "full-disk", f"Only {free} MB are free in {folder}. Delete something.")
    return passed("storage", f"{free} MB are free in {folder}.")
