"""The installer on the running Pi, which has no network: run again, upgrading and removing."""

import re

from tools.pi.devices import plugged_in_pico
from tools.pi.image import BOOT_CONFIG, BOOT_TEXT, INSTALL, SETTINGS, SOURCE, WIRED
from tools.pi.machine import expect
from tools.pi.table import Table

INSTALL_SECONDS = 600
FIND_FILES = "find /etc /boot /usr/local /opt -maxdepth 4 -not -type d"
VERSIONS = "ls -d /opt/sharkboard/env-*"


def install(table: Table, options: str = "") -> str:
    return table.pi.run(f"{INSTALL} {options}", INSTALL_SECONDS)


def second_install(table: Table) -> str:
    def state() -> tuple[str, str]:
        return table.pi.run(f"{FIND_FILES} -printf '%p %s %T@\\n' | sort | sha256sum"), table.service(
            "MainPID"
        )

    before = state()
    output = install(table)
    expect(state() == before, f"A second run changed a file or restarted the service:\n{output}")
    expect(re.search(r"(?s)ok +gpio.*/pair#", output), f"No findings or no address at the end:\n{output}")
    return "it changes nothing, and ends with doctor's findings and the page's address"


def other_settings(table: Table) -> str:
    pi = table.pi
    table.restart_with("[motor")
    problems = table.command("status")
    expect("line 1" in problems, f"The service does not name the mistake in its settings: {problems}")
    pi.write(SETTINGS, WIRED.replace("[motor]", "[motor]\npin = 23"))
    install(table)
    pi.run(f"grep -x gpio=23=op,dl {BOOT_CONFIG}; systemctl cat sharkboard | grep 'motor-off 23$'")
    pi.write(SETTINGS, WIRED)
    install(table)
    return "the service stays up with broken ones, and the installer follows the motor to another pin"


def old_firmware(table: Table) -> str:
    """Debian's MicroPython has no raw prompt, so the copy itself fails. tests/firmware covers that."""
    with plugged_in_pico(table, "tests/firmware/released_main.py"):
        output = install(table)
        expect(re.search(r"(?m)^\+ .* firmware install$", output), f"The Pico was left as it is:\n{output}")
        expect(table.service("SubState") == "running", "The service was not started again.")
    return "the installer sets out to update it, and starts the service again"


def failed_upgrade(table: Table) -> str:
    pi = table.pi
    before = pi.run(VERSIONS), table.service("MainPID")
    pi.run(f"cd {SOURCE}; cp pyproject.toml /run; echo broken >>pyproject.toml")
    pi.run(f"if {INSTALL}; then exit 1; fi; cp /run/pyproject.toml {SOURCE}", INSTALL_SECONDS)
    expect((pi.run(VERSIONS), table.service("MainPID")) == before, "The old version was touched.")
    return "the old version keeps running"


def upgrade(table: Table) -> str:
    pi = table.pi
    table.start_game()
    table.post("eaten", fish=["red"])
    pi.wait_until(lambda: table.get("status")["phase"] == "over", 30, "the game's end", every=1)
    table.await_pin("low", 10, "the game's end")
    games = table.get("history")["games"]
    table.start_game()
    started = pi.now
    pi.run(f"touch {SOURCE}/controller/sharkboard/next_version.py")
    install(table)
    pi.run("ls /opt/sharkboard/current/lib/*/site-packages/sharkboard/next_version.py")
    expect(len(pi.run(VERSIONS).split()) == 1, "The old version is still there.")
    table.await_idle_service(since=started + 0.01)
    expect(games[0] in table.get("history")["games"], "A game has gone from the history.")
    return "the game ends and the pin stays low; the history and the paired phone are kept"


def uninstall(table: Table) -> str:
    """The program is put back from a copy, which spares the Pi its libraries' download."""
    pi = table.pi
    pi.run("cp --archive --link /opt/sharkboard /srv/program")
    table.start_game()
    install(table, "--uninstall")
    expect((pi.pin, table.service("MainPID")) == ("low", "0"), "The service or the shark still runs.")
    left = pi.run(f"{FIND_FILES} -path '*sharkboard*'")
    expect(left == SETTINGS, f"More or less than the settings is left: {left}")
    expect(pi.run(f"cat {BOOT_CONFIG}") == BOOT_TEXT.strip(), "config.txt is not as it was.")
    pi.run("ls /var/lib/sharkboard/*")
    install(table, "--uninstall --purge")
    left = pi.run(
        "ls -d /etc/sharkboard /var/lib/sharkboard 2>/dev/null || true; getent passwd sharkboard || true"
    )
    expect(not left, f"--purge has left: {left}")

    pi.run("mv /srv/program /opt/sharkboard; mkdir /etc/sharkboard")
    pi.write(SETTINGS, WIRED)
    install(table)
    table.pair()
    return "the shark stops, and only settings and history stay; --purge takes those, and it installs again"
