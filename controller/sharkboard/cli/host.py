"""`sharkboard host`, which `make play` runs: the daemon with a phone as its camera, and a QR code."""

import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from wakepy import keep

from sharkboard.app import hosting
from sharkboard.cli.daemon import Listen, check_listen_option, run_table
from sharkboard.cli.options import AsJson, SettingsFile, Spoken
from sharkboard.cli.output import print_json
from sharkboard.cli.pair import show_qr_code
from sharkboard.devices.computer import on_a_pi
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.languages import language_code
from sharkboard.protocol.paths import state_folder
from sharkboard.settings.reader import load_settings
from sharkboard.settings.sections import PHONE, CameraSettings, Settings
from sharkboard.web.invitation import SECONDS
from sharkboard.web.opening import EVERYWHERE, open_listener
from sharkboard.web.pairing import Pairing
from sharkboard.web.server import serve_page

LAPTOP_SIZE = {"width": 960, "height": 720}
"""Larger than a Pi's default, since a phone often hangs so high that a fish would be only a speck."""

Camera = Annotated[
    str, typer.Option(metavar="phone|NUMBER", help="A phone, or this computer's own camera, counted from 0.")
]


def host(
    camera: Camera = PHONE,
    listen: Listen = None,
    language: Spoken = None,
    settings_file: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Play on a real board with this computer and a phone. Shows the QR code to scan."""
    listen, language = check_listen_option(listen), language and language_code(language)
    settings = _settings_for(camera, settings_file)
    with (
        open_listener(listen or settings.web.listen, EVERYWHERE, any_port=True) as listener,
        hosting.host(settings, None, None, language, as_daemon=True) as (loop, api),
    ):
        by_phone = loop.rig.phone_camera is not None
        for problem in (*loop.faults, None if by_phone else loop.rig.camera_problem()):
            if problem:
                raise SharkboardError(problem.text)
        # The screen stays on too, since it shows the QR code.
        with (
            serve_page(api, listener, state_folder(), settings.web) as pairing,
            keep.presenting(on_fail="pass") as awake,
        ):
            invite = partial(_invite, pairing, by_phone, as_json)
            invite()
            if not (awake.active or on_a_pi()):
                print("This computer cannot be kept awake. Turn its sleep off for now.", file=sys.stderr)
            threading.Thread(target=_renew, args=(pairing, invite), name="invitation", daemon=True).start()
            run_table(api, settings_file, log=not as_json)


def _settings_for(camera: str, file: Path | None) -> Settings:
    """The camera is always the command line's. Its size is the file's, or else suits this computer."""
    source = CameraSettings(source=camera).source
    settings = load_settings(file, {"camera": LAPTOP_SIZE} if source == PHONE and not on_a_pi() else {})
    return settings.model_copy(update={"camera": settings.camera.model_copy(update={"source": source})})


def _invite(pairing: Pairing, by_phone: bool, as_json: bool) -> None:
    invitation = pairing.invite(screen="camera")
    if as_json:
        print_json(invitation, simulated=False)
        return
    show_qr_code(invitation["url"])
    print("Scan this with a phone on the same Wi-Fi, and follow its screen. Ctrl-C ends Sharkboard.")
    print(f"Or open {invitation['url']}")
    if by_phone:
        print("To use this computer's own camera instead of the phone's: make play CAMERA=0")
    if invitation["ip"] is None:
        print("This computer is on no network. Join the phone's Wi-Fi or hotspot, and start again.")
    elif invitation["ip"].startswith("127."):
        print("Only this computer can reach that address. For a phone, leave out --listen and web.listen.")
    print(flush=True)


def _renew(pairing: Pairing, invite: Callable[[], None]) -> None:
    """Shows a new QR code each time that the last expires, until a phone has opened the page."""
    time.sleep(SECONDS)
    while not pairing.phones.visited:
        invite()
        time.sleep(SECONDS)
