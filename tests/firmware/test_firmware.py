"""firmware/main.py itself, under real MicroPython, against the real host code."""

import time
from contextlib import closing
from random import Random

import pytest

from sharkboard.devices.drive import open_drive
from sharkboard.devices.meter import PermitCommand
from sharkboard.devices.pico import PicoMeter
from sharkboard.devices.pico_install import firmware_file, firmware_version, install_firmware
from sharkboard.devices.pico_port import open_port
from sharkboard.devices.pico_protocol import Decoder, frame, heartbeat
from sharkboard.power.alerts import Alert
from sharkboard.power.values import PackState
from sharkboard.settings.power import MeterSettings, MotorSettings, PowerSettings
from sharkboard.simulator.electrics import Electrics
from tests.firmware.board import Board, eventually
from tests.firmware.stand_in import RELEASED_FIRMWARE

pytestmark = pytest.mark.process


def on_port(board):
    return MeterSettings(kind="pico", port=str(board.port))


@pytest.fixture
def meter(board):
    with closing(PicoMeter(on_port(board))) as meter:
        yield meter


def beat(meter, wish, stall_amps=0.75):
    meter.heartbeat(time.monotonic(), wish, stall_amps)
    return eventually(lambda: meter.read(time.monotonic()))


def start(board, meter):
    beat(meter, PermitCommand.OFF)
    beat(meter, PermitCommand.CLEAR)
    beat(meter, PermitCommand.RUN)
    eventually(lambda: board.times_of("permit on"))


def test_it_measures_volts_and_amps(board, meter):
    resting = beat(meter, PermitCommand.OFF)
    assert (resting.volts, resting.amps) == pytest.approx((3.0, 0.0), abs=0.001)
    start(board, meter)
    beat(meter, PermitCommand.RUN)
    running = beat(meter, PermitCommand.RUN)
    assert (running.amps, running.peak_amps) == pytest.approx((0.2, 0.2), abs=0.001)


def test_it_boots_with_the_permit_low_and_ctrl_c_off(board):
    assert [what for _, what in board.events] == ["permit off", "interrupt off"]


def test_the_permit_lapses_and_stays_off_until_the_host_has_cleared_it(board, meter):
    start(board, meter)
    eventually(lambda: not board.permit)
    trips = [beat(meter, wish).trip for wish in (PermitCommand.CLEAR, PermitCommand.OFF, PermitCommand.RUN)]
    assert trips == [Alert.LEASE_LAPSED, None, None]
    assert meter.trip is Alert.LEASE_LAPSED
    assert len(board.times_of("permit on")) == 1
    beat(meter, PermitCommand.CLEAR)
    assert beat(meter, PermitCommand.RUN).trip is None
    eventually(lambda: len(board.times_of("permit on")) == 2)


def test_it_cuts_an_over_current_by_itself(board, meter):
    board.motor_amps = 1.2
    start(board, meter)
    assert eventually(lambda: beat(meter, PermitCommand.RUN).trip) is Alert.STALL
    eventually(lambda: not board.permit)


def test_an_inrush_is_no_over_current(board, meter):
    board.motor_amps = 1.5
    start(board, meter)
    time.sleep(0.03)
    board.motor_amps = 0.2
    board.update_inputs()
    assert beat(meter, PermitCommand.RUN).peak_amps == pytest.approx(1.5, abs=0.001)
    end = time.monotonic() + 0.5
    while time.monotonic() < end:
        assert beat(meter, PermitCommand.RUN).trip is not Alert.STALL


def test_hung_firmware_is_reset_by_the_watchdog_and_does_not_resume(board, meter):
    start(board, meter)
    board.hung = True
    board.update_inputs()
    eventually(lambda: len(board.times_of("interrupt off")) == 2)
    assert board.times_of("reset")
    assert beat(meter, PermitCommand.RUN).trip is Alert.PICO_RESET
    assert not board.permit


def test_one_heartbeat_repeated_keeps_nothing_alive(board):
    with open_port(str(board.port)) as port:
        port.write(
            heartbeat(PermitCommand.OFF, 0)
            + heartbeat(PermitCommand.CLEAR, 1, trip=1)
            + heartbeat(PermitCommand.RUN, 2)
        )
        eventually(lambda: board.times_of("permit on"))
        eventually(lambda: not board.permit, meanwhile=lambda: port.write(heartbeat(PermitCommand.RUN, 2)))


def test_another_version_gets_the_firmwares_version_and_no_permit(board):
    with open_port(str(board.port)) as port:
        port.timeout = 5
        port.write(frame("1 beat 1 0 0") + frame("1 beat 2 1 0"))
        assert port.readline() == frame("2 version")[1:]
    assert not board.times_of("permit on")


def test_fuzzed_lines_get_no_permit_no_answer_and_no_crash(board):
    random, decoder, replies = Random(1), Decoder(), []
    odd = ["2", "2 beat", *(f"2 beat run {rest}" for rest in ("1 0", "x 0 0", "1 0 -1", "1 0 0 0", "² 0 0"))]
    with open_port(str(board.port)) as port:
        port.write(heartbeat(PermitCommand.OFF, 0))
        eventually(lambda: decoder.feed(port.read(4096)))
        port.write(heartbeat(PermitCommand.CLEAR, 1, trip=1))
        eventually(lambda: decoder.feed(port.read(4096)))
        for batch in range(40):
            for _ in range(10):
                damaged = bytearray(heartbeat(PermitCommand.RUN, random.randrange(10000)))
                damaged[random.randrange(1, len(damaged) - 1)] ^= 1 << random.randrange(8)
                noise = random.randbytes(random.randrange(100)) + b"\x03\x04"
                port.write(random.choice([bytes(damaged), noise, frame(random.choice(odd))]))
            port.write(heartbeat(PermitCommand.OFF, batch))
            replies += eventually(lambda: decoder.feed(port.read(4096)))
    assert [reply.state for reply in replies] == ["off"] * 40
    assert [what for _, what in board.events] == ["permit off", "interrupt off"]


def test_the_drive_reconnects_after_a_replug_and_waits_for_a_person(board):
    settings = PowerSettings(motor=MotorSettings(kind="gpio"), meter=on_port(board))
    with open_drive(settings, None, Electrics().pins) as drive:
        notices = []

        def step():
            notices.extend(drive.step(time.monotonic(), wanted=True))

        def resume():
            eventually(lambda: drive.status().battery.state is PackState.GOOD, meanwhile=step)
            assert drive.arm() is None
            eventually(lambda: board.permit, meanwhile=step)

        resume()
        notices.clear()
        board.unplug()
        eventually(lambda: Alert.METER_LOST in notices and not board.permit, meanwhile=step)
        assert not drive.running
        assert drive.arm() is Alert.METER_LOST
        board.plug()
        eventually(lambda: drive.status().battery.state is PackState.GOOD, meanwhile=step)
        assert len(board.times_of("permit on")) == 1
        resume()


@pytest.mark.parametrize(
    "firmware", [None, RELEASED_FIRMWARE, firmware_file()], ids=["new", "released", "same"]
)
def test_install_copies_the_file_and_starts_it(tmp_path, firmware):
    with closing(Board(tmp_path, firmware)) as board:
        if firmware:
            eventually(lambda: board.times_of("interrupt off"))
            (board.flash / "main.py").write_text("an older file")
        before = {None: None, RELEASED_FIRMWARE: "1", firmware_file(): "2"}[firmware]
        assert firmware_version(on_port(board), timeout=10 if firmware else 0.3) == before
        assert install_firmware(on_port(board)) == str(board.port)
        assert (board.flash / "main.py").read_bytes() == firmware_file().read_bytes()
        assert len(board.times_of("reset")) == 1
        assert not board.times_of("permit on")
