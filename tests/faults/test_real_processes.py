"""That the motor stops, and stays stopped. How soon is for tests.faults.stop_times."""

import json
import signal
import subprocess
import sys
import time

import pytest

from sharkboard.diagnostics import halt
from sharkboard.protocol.client import ask, running_daemon
from sharkboard.simulator.electrics import Electrics
from tests.faults.table import DEATHS, EXITS, FAULTS, wired_table
from tests.firmware.board import eventually
from tests.prelearned import COMMAND

pytestmark = pytest.mark.process

TIMEOUT_SECONDS = 5


@pytest.mark.parametrize("way_out", EXITS)
def test_every_way_out_leaves_the_pin_low(way_out):
    with wired_table("mcp3008") as table:
        table.play()
        assert table.time_to_off(EXITS[way_out], TIMEOUT_SECONDS)
        if way_out == "exception in another thread":
            eventually(lambda: ask("status")["phase"] == "paused")
        else:
            assert table.process.wait(10) != 0
        assert not table.pin_high


@pytest.mark.parametrize("death", DEATHS)
def test_the_pico_stops_a_motor_whose_pin_stays_high(death):
    with wired_table("pico") as table:
        table.play()
        assert table.time_to_off(DEATHS[death], TIMEOUT_SECONDS)[1] == "permit"
        assert table.pin_high
        if death == "SIGSTOP":
            starts = len(table.board.times_of("permit on"))
            table.process.send_signal(signal.SIGCONT)
            eventually(lambda: ask("status")["phase"] == "paused")
            assert not table.pin_high
            assert len(table.board.times_of("permit on")) == starts


@pytest.mark.parametrize(
    ("meter", "fault", "reasons"),
    [
        ("mcp3008", "stuck game loop", None),
        ("mcp3008", "stuck camera", {"camera_lost"}),
        ("mcp3008", "full disk, then Stop", None),
        ("pico", "stall", {"stall"}),
        ("pico", "garbage on the line", {"meter_lost"}),
        ("pico", "Pico reset", {"pico_reset", "meter_lost"}),
    ],
)
def test_a_fault_stops_the_motor_and_pauses_the_game(meter, fault, reasons):
    with wired_table(meter) as table:
        table.play()
        assert table.time_to_off(FAULTS[fault], TIMEOUT_SECONDS)
        if reasons:
            assert eventually(lambda: ask("status")["pause_reason"]) in reasons
        time.sleep(0.5)
        assert not table.pin_high


def test_motor_stop_ends_a_motor_run_that_has_no_daemon():
    with wired_table("mcp3008", ["motor", "run", "60"]) as table:
        eventually(lambda: table.pin_high, seconds=60)
        command = [sys.executable, "-c", "from sharkboard.cli.main import main; main()", "motor", "stop"]
        subprocess.run(command, capture_output=True, timeout=60)
        assert table.process.wait(10) == 128 + signal.SIGTERM
        assert not table.pin_high


def test_motor_stop_ends_a_frozen_daemon(monkeypatch):
    monkeypatch.setattr("sharkboard.devices.pins.open_pins", lambda library: Electrics().pins)
    monkeypatch.setattr(halt, "FROZEN_SECONDS", 0.5)
    with wired_table("mcp3008") as table:
        table.play()
        table.process.send_signal(signal.SIGSTOP)
        source, finding = halt.halt(None)
        assert (source.name, finding.text) == ("devices", "GPIO17 is off.")
        assert table.process.wait(10) == 128 + signal.SIGTERM
        eventually(lambda: not table.pin_high)


def test_a_simulated_daemon_says_so_and_hides_no_real_run_from_motor_stop(monkeypatch):
    monkeypatch.setattr("sharkboard.devices.pins.open_pins", lambda library: Electrics().pins)
    with wired_table("mcp3008", ["motor", "run", "200"]) as table:
        eventually(lambda: table.levels, seconds=60)  # Or the run might go through the daemon.
        daemon = subprocess.Popen([*COMMAND, "daemon", "--simulate", "--listen", "none"])
        try:
            eventually(running_daemon, seconds=60)
            done = subprocess.run([*COMMAND, "battery", "status"], capture_output=True, timeout=60)
            assert b"This is a simulation" in done.stderr
            assert halt.halt(None)[1].text == "GPIO17 is off."
            assert table.process.wait(10) == 128 + signal.SIGTERM
            eventually(lambda: not table.pin_high)
            assert running_daemon()
        finally:
            daemon.terminate()
            daemon.wait(30)


def test_motor_test_without_a_daemon_times_the_lap_by_camera():
    with wired_table("mcp3008", ["motor", "test", "--json"]) as table:
        found = json.loads(table.process.stdout.read())
        assert (found["source"], found["faults"]) == ("devices", [])
        assert found["run"]["lap_seconds"] == pytest.approx(24 / 0.4, rel=0.03)
        assert not table.pin_high


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP])
def test_a_run_through_the_daemon_ends_with_its_terminal(end):
    command = [sys.executable, "-c", "from sharkboard.cli.main import main; main()", "motor", "run", "200"]
    with wired_table("mcp3008") as table:
        eventually(running_daemon, seconds=60)
        for _ in range(5):  # On a busy machine a lease may lapse first.
            with subprocess.Popen(command) as terminal:
                try:
                    eventually(lambda: table.pin_high or terminal.poll() is not None, seconds=60)
                    terminal.send_signal(end)
                    eventually(lambda: ask("status")["phase"] == "idle", seconds=30)
                finally:
                    terminal.kill()
            if ask("status")["stop_reason"] == "terminal_gone":
                break
        assert (ask("status")["stop_reason"], table.pin_high) == ("terminal_gone", False)
