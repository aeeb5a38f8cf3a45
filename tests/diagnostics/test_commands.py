"""`doctor`, `motor` and `battery` as their user runs them."""

import io
import os
import subprocess
import sys

import pytest

from sharkboard.devices import drive
from sharkboard.diagnostics.bench import Source, lost_devices
from sharkboard.diagnostics.checkup import check_supply
from sharkboard.diagnostics.local_bench import LocalBench
from sharkboard.power.diagnosis import skipped
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import state_folder
from sharkboard.protocol.requests import SetupAction, read
from sharkboard.simulator.electrics import Electrics, Fault
from tests.faults.table import wired_table
from tests.firmware.board import eventually, raw_pty

SEEN_STANDING = {"flat-pack", "tired-pack", "no-pack", "no-meter", "wrong-voltage", "stuck-on", "worn-motor"}
ONLY_WARNINGS = {"tired-pack", "drag", "dirty-contacts", "worn-motor"}
QUIET = '[speech]\nvolume = 0\n[camera]\nsource = "none"\n'


def verdicts(found):
    return {finding["part"]: finding["verdict"] for finding in found["findings"]}


@pytest.mark.parametrize("shark", ["steady", "stepping"])
@pytest.mark.parametrize("fault", Fault)
@pytest.mark.slow
def test_each_simulated_fault_is_named_and_no_other(run, settings, fault, shark):
    settings.write_text(f'[simulator]\nshark = "{shark}"\n')
    code, found = run("motor", "test", "--simulate", "--fault", fault, "--json")
    assert (code, found["faults"]) == (3 if fault in ONLY_WARNINGS else 4, [fault])
    _, found = run("doctor", "--simulate", "--fault", fault, "--json")
    assert found["faults"] == ([fault] if fault in SEEN_STANDING else [])


@pytest.mark.parametrize(
    "command",
    ["doctor", "doctor --move", "motor test", "motor run 2", "motor stop", "battery status", "battery test",
     "battery history", "battery change alkaline Acme Max", "battery calibrate 3,1V", "motor history",
     "motor new-shark --yes", "battery watch --seconds 1"],
)  # fmt: skip
@pytest.mark.slow
def test_with_no_fault_they_pass(run, command):
    code, found = run(*command.split(), "--simulate", "--json")
    assert (code, found["ok"], found["source"]) == (0, True, "simulation")
    code, text = run(*command.split(), "--simulate")
    assert (code, "ok " in text) == (0, True)


def test_the_motor_test_shows_this_run_beside_the_usual(run):
    _, found = run("motor", "test", "--simulate", "--fault", "drag", "--json")
    assert (found["run"]["amps"], found["usual"]["amps"]) == pytest.approx((0.38, 0.2), abs=0.01)
    assert found["run"]["inrush_amps"] == pytest.approx(3.15 / 2.15, abs=0.05)
    assert found["run"]["lap_seconds"] > found["usual"]["lap_seconds"] == pytest.approx(55, abs=0.5)


def test_a_build_without_a_shunt_says_what_it_cannot_know(run, settings):
    settings.write_text("[meter]\ncurrent = false\n")
    code, found = run("battery", "test", "--simulate", "--json")
    assert (code, found["battery"]["ohms"]) == (0, None)
    assert "volts only" in found["findings"][0]["text"]
    assert run("motor", "test", "--simulate", "--fault", "drag", "--json")[1]["faults"] == ["slow"]


@pytest.mark.parametrize(("meter", "code", "runs"), [("mcp3008", 0, [5]), ("none", 1, [])])
def test_the_battery_test_moves_the_shark_only_if_it_can_measure(
    run, settings, monkeypatch, meter, code, runs
):
    settings.write_text(f'[meter]\nkind = "{meter}"\n')
    asked, swim = [], LocalBench.run
    monkeypatch.setattr(
        LocalBench, "run", lambda bench, seconds: swim(bench, asked.append(seconds) or seconds)
    )
    assert run("battery", "test", "--simulate")[0] == code
    assert asked[3:] == runs  # Three runs make the simulated shark's past.


def test_without_a_shunt_the_camera_shows_a_motor_that_stays_on(run, settings):
    settings.write_text("[meter]\ncurrent = false\n")
    assert run("motor", "test", "--simulate", "--fault", "stuck-on", "--json")[1]["faults"] == ["stuck-on"]


def test_a_switch_that_welds_during_the_run_is_named(run, monkeypatch):
    advance = Electrics.advance

    def weld(electrics, now):
        if electrics.pin_high and electrics.fault is Fault.DRAG:
            electrics.fault = Fault.STUCK_ON
        advance(electrics, now)

    monkeypatch.setattr(Electrics, "advance", weld)
    code, found = run("motor", "run", "2", "--simulate", "--fault", "drag", "--json")
    assert (code, found["faults"]) == (4, ["stuck-on"])


def test_an_exported_history_replays(run, tmp_path):
    run("battery", "history", "--simulate", "--csv", tmp_path / "log.csv")
    code, found = run("battery", "replay", tmp_path / "log.csv", "--chemistry", "alkaline", "--json")
    assert (code, found["warn_at"], found["stop_at"], found["notes"]) == (0, None, None, [])
    assert [percent for _, percent in found["charge"]] == pytest.approx([100] * 3, abs=1)
    assert "V ┤111" in run("battery", "replay", tmp_path / "log.csv")[1]


@pytest.mark.parametrize(("log", "rough"), [("s,V,A\n0,3,0\n9,3,0\n", False), ("s,V\n0,3\n9,3\n", True)])
def test_a_log_of_a_resting_shark_is_not_said_to_lack_its_amps(run, tmp_path, log, rough):
    (tmp_path / "log.csv").write_text(log)
    assert ("without amps" in run("battery", "replay", tmp_path / "log.csv")[1]) == rough


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("battery replay absent.csv", "cannot be read"),
        ("stop", "use `sharkboard motor stop`"),
        ("battery status --fault stall", "Add --simulate"),
        ("battery history --simulate --csv /", "is a folder"),
        ("motor run nan --simulate", "at least 0.1"),
        ("motor run 9999 --simulate", "longest_run_seconds"),
        ("firmware install --port absent", "cannot be opened"),
    ],
)
def test_bad_input_gets_one_line(run, command, cause):
    code, text = run(*command.split())
    assert code == 1
    assert cause in text.splitlines()[-1]


@pytest.mark.process
def test_doctor_goes_on_past_a_part_that_is_missing(run, settings, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    settings.write_text('[motor]\nkind = "gpio"\n' + QUIET)
    code, found = run("doctor", "--json")
    assert (code, found["faults"]) == (4, ["no-gpio"])
    assert (verdicts(found)["meter"], verdicts(found)["storage"]) == ("skipped", "ok")


@pytest.mark.parametrize("name", ["history.sqlite", "choices.json"])
@pytest.mark.process
def test_doctor_names_a_damaged_file_also_with_no_daemon(run, settings, name):
    settings.write_text(QUIET)
    state_folder().mkdir(exist_ok=True)
    (state_folder() / name).write_text("cut")
    code, found = run("doctor", "--json")
    assert (code, found["faults"]) == (3, ["bad-storage"])
    assert name in str(found["findings"])
    assert (state_folder() / name).read_text() == "cut"


@pytest.mark.process
def test_doctor_names_bad_settings_as_text(run, settings):
    settings.write_text('[motor]\n"[/bold]" = 1\n')
    code, text = run("doctor")
    assert (code, "bad-settings" in text, "[/bold]" in text) == (4, True, True)


@pytest.mark.process
def test_doctor_names_an_absent_pico(run, settings):
    settings.write_text(f'[meter]\nkind = "pico"\nport = "{settings}.port"\n{QUIET}')
    code, found = run("doctor", "--json")
    assert (code, found["faults"]) == (4, ["no-meter"])
    assert "cannot be opened" in found["findings"][2]["text"]


def test_firmware_status_names_a_pico_that_does_not_answer(run, monkeypatch):
    monkeypatch.setattr("sharkboard.cli.firmware.ANSWER_SECONDS", 0.1)
    master, slave = raw_pty()
    code, found = run("firmware", "status", "--port", os.ttyname(slave), "--json")
    os.close(master)
    os.close(slave)
    assert (code, found["source"], found["firmware"], found["faults"]) == (4, "devices", None, ["no-meter"])


@pytest.mark.process
def test_doctor_does_not_move_the_shark_unasked(run, settings, monkeypatch):
    pins = Electrics().pins
    pin = pins.pin(17)
    monkeypatch.setattr(drive, "open_pins", lambda library: pins)
    settings.write_text(f'[motor]\nkind = "gpio"\n[meter]\nkind = "mcp3008"\n{QUIET}')
    code, found = run("doctor", "--json")
    assert (code, found["source"], verdicts(found)["pack"]) == (0, "devices", "ok")
    assert [state.state for state in pin.states] == [False]


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("throttled=0x0", "ok"),
        ("throttled=0x50005", "fault"),
        ("throttled=0x50000", "warning"),
        ("", "warning"),
    ],
)
@pytest.mark.process
def test_the_pis_own_supply(tmp_path, monkeypatch, answer, verdict):
    (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho {answer}\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert check_supply().verdict == verdict


@pytest.mark.process
def test_through_the_daemon(run, monkeypatch):
    monkeypatch.setattr("sharkboard.diagnostics.sight.check_speed", lambda *_: skipped("speed", ""))
    with wired_table("mcp3008") as table:
        eventually(lambda: table.levels and run("status")[0] == 0, seconds=60)
        eventually(lambda: run("doctor", "--json")[1]["ok"])
        code, found = run("motor", "run", "2.5", "--json")
        assert (code, found["source"]) == (0, "daemon")
        assert found["run"]["amps"] == pytest.approx(0.2, abs=0.05)
        table.order("stall")
        assert run("motor", "test", "--json")[1]["faults"] == ["stall"]
        assert run("battery", "change", "lithium", "Acme", "--json")[1]["battery"]["chemistry"] == "lithium"
        assert run("battery", "calibrate", "3.3", "--json")[1]["battery"]["volts"] == pytest.approx(
            3.3, abs=0.02
        )
        packs = run("battery", "history", "--json")[1]["packs"]
        assert [(pack["name"], pack["chemistry"]) for pack in packs] == [
            ("", "alkaline"),
            ("Acme", "lithium"),
        ]
        assert run("motor", "stop")[0] == 0
        table.order("stuck-on")
        eventually(lambda: run("motor", "stop", "--json")[1]["faults"] == ["stuck-on"])
        assert not table.pin_high


def test_a_saved_log_is_replaced_only_by_force(run, tmp_path):
    (log := tmp_path / "log.csv").write_text("saved")
    for command in (("history",), ("watch", "--seconds", "1")):
        code, text = run("battery", *command, "--simulate", "--csv", log)
        assert (code, "--force" in text, log.read_text()) == (1, True, "saved")
    assert run("battery", "history", "--simulate", "--csv", log, "--force")[0] == 0
    assert log.read_text().startswith("seconds,volts,amps\n1.")


@pytest.mark.parametrize(
    ("command", "typed", "code"),
    [
        ("battery change", "zinc\nLithium\n", 0),
        ("battery change", "", 1),
        ("motor new-shark", "n\n", 1),
        ("motor new-shark", "Ja\n", 0),
        ("motor new-shark", "nej\n", 1),
        ("history --erase", "ja\n", 0),
        ("history --erase", "", 1),
    ],
)
def test_a_command_asks_for_what_was_left_out(run, monkeypatch, command, typed, code):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    assert (run(*command.split(), "--simulate")[0], sys.stdin.read()) == (code, "")


def test_the_ledger_names_a_pack_and_questions_its_type(run):
    code, found = run("battery", "change", "nimh", "Eneloop", "Pro", "--simulate", "--json")
    assert (code, found["faults"], found["simulated"]) == (3, ["wrong-type"], True)
    assert run("battery", "change", "nimh", "\x1b[2J", "--simulate")[0] == 1


def test_the_motors_history_shows_the_weeks_beside_the_first_runs(run):
    code, found = run("motor", "history", "--simulate", "--fault", "worn-motor", "--json")
    growth = [week["amps"] / found["baseline"]["amps"] for week in found["weeks"]]
    assert (code, found["faults"]) == (3, ["worn-motor"])
    assert (growth[0], growth[-1]) == pytest.approx((1, 1.24), abs=0.02)


def test_several_logs_get_a_line_each_and_a_bad_one_does_not_stop_the_rest(run, tmp_path):
    for name, hours in (("short", 1), ("long", 2)):
        rows = [f"{60 * minute},{3.1 - minute / 200:.3f},0.3\n" for minute in range(60 * hours + 1)]
        (tmp_path / name).write_text("seconds,volts,amps\n" + "".join(rows))
    code, text = run("battery", "replay", tmp_path / "short", tmp_path / "absent", tmp_path / "long")
    lines = [line.split()[5:8] for line in text.splitlines()[-2:]]
    assert (code, lines) == (1, [["60", "40", "300"], ["120", "80", "600"]])
    _, found = run("battery", "replay", tmp_path / "short", "--chemistry", "nimh", "--json")
    assert found["notes"] == ["No nimh cells have 3.10 V. Check --chemistry."]


def test_a_log_of_the_pack_is_not_doubled(refusal, tmp_path):
    (log := tmp_path / "log.csv").write_text("seconds,volts\n0,3.1\n60,3.0\n")
    assert "Leave out --one-cell" in refusal("battery", "replay", log, "--one-cell")


@pytest.mark.process
def test_the_commands_that_ask_the_daemon_import_nothing_slow():
    code = "import sys, sharkboard.cli.battery, sharkboard.cli.firmware; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pydantic", "rich", "cv2", "gpiozero"} & set(modules.split())


@pytest.mark.parametrize(("current", "words"), [("true", "too briefly"), ("false", "no current or lap time")])
def test_a_run_with_no_figures_says_why(run, settings, current, words):
    settings.write_text(f"[meter]\ncurrent = {current}\n")
    assert words in run("motor", "run", "0.1", "--simulate", "--json")[1]["findings"][-1]["text"]


@pytest.mark.parametrize(("source", "verdict"), [("devices", "skipped"), ("daemon", "ok")])
def test_doctor_does_not_overlook_the_button(run, settings, monkeypatch, source, verdict):
    settings.write_text(f'{QUIET}[button]\nkind = "gpio"\n')
    monkeypatch.setattr("sharkboard.diagnostics.local_bench.DEVICES", Source(source))
    pins = run("doctor", "--json")[1]["findings"][1]
    assert (pins["verdict"], "button's pins" in pins["text"]) == (verdict, True)


def test_a_daemon_with_broken_settings_is_not_just_told_to_restart():
    status = {"problems": [{"kind": "settings", "text": "settings.toml, line 3: There is no such setting."}]}
    assert "line 3" in str(lost_devices(status))


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        ("motor run 0,05s --simulate", 1, "at least 0.1"),
        ("daemon --simulate --speed 0,05", 1, "--speed goes from"),
        ("calibrate --video gone.mp4 --mouth -1,5", 1, "gone.mp4"),
        ("motor run two", 2, "such as 2.5. See `sharkboard motor run --help`."),
        ("history last", 2, "'last' is no whole number. See `sharkboard history --help`."),
        ("play --players to", 2, "'to' is no whole number."),
        ("spare red blue", 2, "(blue). See"),
    ],
)
def test_numbers_may_have_a_comma_and_a_mistake_leads_to_the_right_help(run, words, code, said):
    ended, text = run(*words.split())
    assert (ended, said in text) == (code, True), text


def test_an_installed_sharkboard_is_started_as_a_service(run, settings, monkeypatch):
    assert "make play" in run("status")[1]
    monkeypatch.setattr("sharkboard.protocol.client.SYSTEM_STATE", settings.parent)
    assert "systemctl restart sharkboard" in run("status")[1]


def test_an_argument_that_is_left_out_is_named_in_plain_words():
    with pytest.raises(SharkboardError, match="The key 'action' is missing"):
        read(SetupAction, {})
