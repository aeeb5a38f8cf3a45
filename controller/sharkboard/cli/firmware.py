"""`sharkboard firmware`: the Pico's program."""

from contextlib import closing
from typing import Annotated

import typer

from sharkboard.cli.findings import Result, conclude
from sharkboard.cli.options import AsJson, SettingsFile
from sharkboard.diagnostics.bench import DEVICES, Source
from sharkboard.power.alerts import Alert
from sharkboard.power.diagnosis import Finding, failed, passed
from sharkboard.protocol.client import running_daemon
from sharkboard.protocol.paths import state_folder

ANSWER_SECONDS = 2
Port = Annotated[str | None, typer.Option(help="The Pico's port. Found by USB identity if left out.")]

firmware = typer.Typer(no_args_is_help=True, help="The program on the Pico.")


@firmware.command()
def install(port: Port = None, as_json: AsJson = False, settings: SettingsFile = None) -> None:
    """Put the firmware on a Pico that has MicroPython. It replaces the Pico's main.py."""
    from sharkboard.devices.lock import device_lock
    from sharkboard.devices.pico_install import install_firmware
    from sharkboard.settings.reader import load_settings

    meter = load_settings(settings).meter
    with device_lock(state_folder()):
        found = install_firmware(meter.model_copy(update={"port": port or meter.port}))
    unused = "" if meter.kind == "pico" else ' To use it, set kind = "pico" under [meter] in the settings.'
    done = passed("meter", f"The firmware is on the Pico at {found}, and answers.{unused}")
    conclude(DEVICES, Result([done], {"port": found}), as_json)


@firmware.command()
def status(port: Port = None, as_json: AsJson = False, settings: SettingsFile = None) -> None:
    """Say which firmware is on the Pico, and whether it is this Sharkboard's."""
    daemon = running_daemon()
    if daemon and daemon["power"]["meter"] == "pico" and not port:
        source, power = Source("daemon"), daemon["power"]
        version, problem = power["firmware"], power["meter_problem"]
        if version is None:
            problem = problem or Alert.METER_LOST.advice
    else:
        from sharkboard.devices.pico import SILENT
        from sharkboard.devices.pico_install import firmware_version
        from sharkboard.devices.pico_port import SerialPort
        from sharkboard.devices.pico_protocol import VERSION
        from sharkboard.settings.reader import load_settings

        meter = load_settings(settings).meter
        # Opening it names a port that is missing, or that another program has.
        with closing(SerialPort(meter.model_copy(update={"port": port or meter.port}))) as line:
            source, port = DEVICES, line.name
        version = firmware_version(meter.model_copy(update={"port": port}), ANSWER_SECONDS)
        problem = {VERSION: None, None: SILENT}.get(version, Alert.OLD_FIRMWARE.advice)
    conclude(source, Result([_judge(version, problem)], {"firmware": version, "port": port}), as_json)


def _judge(version: str | None, problem: str | None) -> Finding:
    if problem:
        return failed("meter", "no-meter", f"It has version {version}. {problem}" if version else problem)
    return passed("meter", f"The Pico has firmware version {version}, which is this Sharkboard's.")
