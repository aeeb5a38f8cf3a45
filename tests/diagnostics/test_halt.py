"""`motor stop` where the owner of the motor is of no help."""

import signal
import subprocess
import sys

import pytest

from sharkboard.devices.drive import open_drive
from sharkboard.devices.pin_note import note_pin, noted_pin
from sharkboard.diagnostics import bench, halt
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.backlog import Backlog
from sharkboard.settings.power import PowerSettings
from sharkboard.simulator.electrics import WIRED, Electrics

DEAF_OWNER = """
import signal, sys
from sharkboard.devices.lock import device_lock
from sharkboard.protocol.paths import state_folder
signal.signal(signal.SIGTERM, signal.SIG_IGN)
with device_lock(state_folder()):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def pin(tmp_path, monkeypatch):
    """As a killed process may leave it."""
    (tmp_path / "settings.toml").write_text('[motor]\nkind = "gpio"\n')
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    monkeypatch.setenv("SHARKBOARD_SETTINGS", str(tmp_path / "settings.toml"))
    pins = Electrics().pins
    monkeypatch.setattr("sharkboard.devices.pins.open_pins", lambda library: pins)
    pin = pins.pin(17)
    pin.output_with_state(True)
    return pin


def daemon_status(simulated=False, **trouble):
    power = Electrics(settings=WIRED if simulated else PowerSettings()).drive().status().model_dump()
    return {
        "simulated": simulated,
        "power": power,
        "problems": [{"kind": kind, "text": text} for kind, text in trouble.items()],
    }


@pytest.mark.process
def test_an_owner_that_takes_no_sigterm_is_killed(pin, monkeypatch):
    monkeypatch.setattr(halt, "ENDING_SECONDS", 1)
    command = [sys.executable, "-c", DEAF_OWNER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        owner.stdout.readline()
        halt.halt(None)
        assert (owner.wait(10), pin.state) == (-signal.SIGKILL, False)


def test_a_state_folder_that_cannot_be_written_does_not_keep_the_pin_high(pin, tmp_path, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path / "settings.toml" / "state"))
    assert (halt.halt(None)[1].text, pin.state) == ("GPIO17 is off.", False)


@pytest.mark.parametrize("settings", ["version = 1", '[motor]\nkind = "none"'])
def test_the_pin_of_a_run_with_other_settings_is_driven_low_too(pin, tmp_path, settings):
    (tmp_path / "settings.toml").write_text(settings)
    note_pin(tmp_path, 17, Backlog())
    halt.halt(None)
    assert not pin.state


def test_the_pin_in_the_settings_goes_first_and_its_failure_spares_no_other(pin, tmp_path, monkeypatch):
    def drive_low(motor):
        order.append(motor.pin)
        if motor.pin == 17:
            raise SharkboardError("GPIO17 is taken.")

    order = []
    note_pin(tmp_path, 22, Backlog())
    monkeypatch.setattr(halt, "_drive_low", drive_low)
    with pytest.raises(SharkboardError, match="GPIO17 is taken"):
        halt.halt(None)
    assert order == [17, 22]


def test_a_computer_without_pins_notes_none(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", None)
    with pytest.raises(SharkboardError, match="GPIO is missing"), open_drive(WIRED, tmp_path):
        pass
    assert noted_pin(tmp_path) is None


@pytest.mark.parametrize("daemon", [{"simulated": True}, {"device": "No SPI."}, {"settings": "Line 1."}])
def test_a_daemon_that_has_not_got_the_pin_does_not_answer_for_it(pin, tmp_path, monkeypatch, daemon):
    if "settings" in daemon:
        (tmp_path / "settings.toml").write_text("[motor")
        note_pin(tmp_path, 17, Backlog())
    monkeypatch.setattr(halt, "ask_within", lambda *_: daemon_status(**daemon))
    assert (halt.halt(None)[1].text, pin.state) == ("GPIO17 is off.", False)


@pytest.mark.parametrize(
    ("settings", "noted"),
    [
        ("motor.kind = gpio".encode("utf-16"), False),
        (b'["\\u006dotor"]\nkind = "gpio"', False),
        (b"[speech]\nvolume = 999", True),
    ],
)
def test_beside_a_simulation_any_sign_of_a_real_motor_counts(pin, tmp_path, monkeypatch, settings, noted):
    (tmp_path / "settings.toml").write_bytes(settings)
    if noted:
        note_pin(tmp_path, 17, Backlog())
    monkeypatch.setattr(halt, "ask_within", lambda *_: daemon_status(simulated=True))
    assert (halt.halt(None)[1].text, pin.state) == ("GPIO17 is off.", False)


@pytest.mark.parametrize("settings", ["[moter]\nkind = GPIO", "kind = gpio", "[motors]\npin = 17"])
def test_beside_a_simulation_a_mistyped_motor_is_not_called_off(pin, tmp_path, monkeypatch, settings):
    (tmp_path / "settings.toml").write_text(settings)
    monkeypatch.setattr(halt, "ask_within", lambda *_: daemon_status(simulated=True))
    with pytest.raises(SharkboardError, match="line 1"):
        halt.halt(None)


def test_beside_a_simulation_settings_with_no_motor_are_not_validated(pin, tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text("[speech]\nvolume = 0")
    monkeypatch.setattr(halt, "ask_within", lambda *_: daemon_status(simulated=True))
    monkeypatch.delattr("sharkboard.settings.reader.read_settings_file")
    assert halt.halt(None)[0] == bench.Source("daemon", simulated=True)


def test_a_daemon_that_has_lost_a_device_names_it_and_is_no_build_without_one(monkeypatch):
    monkeypatch.setattr(bench, "running_daemon", lambda: daemon_status(device="Turn SPI on."))
    with pytest.raises(SharkboardError, match="Turn SPI on"), bench.open_bench(None):
        pass
