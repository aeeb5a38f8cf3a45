"""Installs the working tree on an emulated Pi 3, and takes it through the first power-up: `make test-pi`."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.pi import devices, installer, motor
from tools.pi.image import build
from tools.pi.machine import CheckError, powered_on
from tools.pi.table import Table

PROGRAMS = ("qemu-system-aarch64", "mmdebstrap", "arch-test", "fdtput", "depmod", "cpio", "mke2fs")
PACKAGES = "qemu-system-arm qemu-user-static mmdebstrap arch-test device-tree-compiler kmod cpio e2fsprogs"
CHECKS = {
    check.__name__: check
    for check in (
        motor.boot,
        motor.motor_run,
        motor.countdown_and_stop,
        motor.closed_terminal,
        devices.speaker,
        motor.sigkill,
        motor.sigstop,
        motor.restart,
        devices.spi,
        devices.camera,
        devices.pico,
        installer.second_install,
        installer.other_settings,
        installer.old_firmware,
        installer.failed_upgrade,
        installer.upgrade,
        installer.uninstall,
        motor.pack_away,
    )
}


def check_this_computer() -> None:
    if os.geteuid():
        sys.exit("Building the image needs root. Run this with sudo.")
    if not all(map(shutil.which, PROGRAMS)):
        sys.exit(f"Programs are missing. On Debian: apt install {PACKAGES}")
    if subprocess.run(["arch-test", "arm64"], capture_output=True).returncode:
        sys.exit(
            "This computer does not run arm64 programs. Install qemu-user-static, and start systemd-binfmt."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"by default all: {', '.join(CHECKS)}")
    parser.add_argument(
        "--image", type=Path, default=Path("/var/cache/sharkboard-pi"), help="where it is kept"
    )
    options = parser.parse_args()
    if unknown := set(options.checks) - CHECKS.keys():
        parser.error(f"there is no check {', '.join(sorted(unknown))}")
    check_this_computer()
    image = build(options.image.resolve())
    print(
        "Booting. The times below are the emulated Pi's, and say nothing of a real one's speed.", flush=True
    )
    name = "boot"
    with powered_on(image) as pi:
        try:
            pi.start()
            table = Table(pi)
            for name, check in CHECKS.items():
                if name in (options.checks or CHECKS):
                    print(f"ok    {name}: {check(table)}", flush=True)
        except CheckError as error:
            sys.exit(f"FAIL  {name}: {error}\nThe guest's log is in {image.folder / 'console.log'}")


if __name__ == "__main__":
    main()
