"""SPI, camera, speaker and Pico, as devices of the guest's kernel."""

import base64
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

import numpy as np

from tools.pi.image import SOURCE, WIRED
from tools.pi.machine import Pi, expect
from tools.pi.table import Table

GUEST = f"{SOURCE}/tools/pi/guest"
PYTHON = "/opt/sharkboard/current/bin/python"
RECORDING_RATE = 8000
VIVID = "/sys/bus/platform/drivers/vivid"
CAMERA_LOG = "/run/camera.log"
PERMIT = "tail -n1 /run/pico.log"


def start_in_sandbox(pi: Pi, name: str, lines: str) -> None:
    """Starts a copy of the service's unit, with its user and its sandbox, that runs something else."""
    unit = [
        line
        for line in pi.run("cat /etc/systemd/system/sharkboard.service").splitlines()
        if not line.startswith(("Type=", "Exec", "Restart", "Watchdog"))
    ]
    pi.write(f"/run/systemd/system/{name}.service", "\n".join([*unit, "[Service]", lines]))
    pi.run(f"systemctl start {name}")


def spi(table: Table) -> str:
    """QEMU has no chip on the bus, so nothing is read."""
    start_in_sandbox(
        table.pi, "spi", "Type=oneshot\nExecStart=sh -c 'test -c /dev/spidev0.0 && : <>/dev/spidev0.0'"
    )
    return "the service may open the MCP3008's device"


def camera(table: Table) -> str:
    pi = table.pi

    def await_line(line: str) -> None:
        def logged() -> bool:
            log = pi.run(f"cat {CAMERA_LOG}")
            expect("Traceback" not in log, log)
            return line in log.splitlines()

        pi.wait_until(logged, 60, f"the camera's check to say {line}", every=1)

    pi.run("modprobe vivid node_types=0x1 num_inputs=1 input_types=0 vid_cap_nr=40; udevadm settle")
    pi.run(f"cp {GUEST}/camera.py /srv; touch {CAMERA_LOG}")
    start_in_sandbox(pi, "camera", f"ExecStart={PYTHON} -u /srv/camera.py\nStandardOutput=file:{CAMERA_LOG}")
    await_line("unplug it")
    pi.run(f"echo vivid.0 >{VIVID}/unbind")
    await_line("plug it in")
    pi.run(f"echo vivid.0 >{VIVID}/bind")
    await_line("done")
    return "fresh frames in the right colours, gain held and freed, and pictures again after a removal"


def speaker(table: Table) -> str:
    """The card comes while the service runs, which passes over a loopback unless it is ALSA's default."""
    pi = table.pi
    pi.write("/etc/asound.conf", 'pcm.!default "plughw:Loopback,0"')
    pi.run("modprobe snd-aloop pcm_substreams=1")
    playing = "cat /proc/asound/Loopback/pcm0p/sub0/status"
    pi.wait_until(lambda: "RUNNING" in pi.run(playing), 20, "the service to open the card", every=1)
    record = f"arecord -q -D plughw:Loopback,1 -f S16_LE -r {RECORDING_RATE} -t raw /run/words.raw"
    pi.run(f"systemd-run --quiet --unit=recorder {record}")
    pi.sleep(1.5)
    table.start_game()
    recorded = base64.b64decode(pi.run("systemctl stop recorder; base64 -w0 /run/words.raw"))
    table.post("stop")
    samples = np.frombuffer(recorded, "<i2")
    window = RECORDING_RATE // 10
    loud = (
        np.abs(samples[: len(samples) // window * window].astype(int)).reshape(-1, window).max(axis=1) > 1000
    )
    heard = "".join(".#"[int(level)] for level in loud)
    words = sum(is_loud for is_loud, _ in groupby(loud))
    expect(heard.startswith("." * 8) and words >= 3, f"In tenths of a second, the card played: {heard}")
    pi.run("rm /etc/asound.conf")
    return f"silence, and then the countdown, are recorded at the card's other end: {heard}"


@contextmanager
def plugged_in_pico(table: Table, firmware: str) -> Iterator[None]:
    """The kernel's USB gadget plays the Pico's end of the cable, with MicroPython behind it."""
    pi = table.pi
    pi.run(f"mkdir -p /srv/flash; cp {SOURCE}/{firmware} /srv/flash/main.py")
    pi.run("modprobe dummy_hcd; modprobe g_serial idVendor=0x2e8a idProduct=0x0005")
    pi.wait_until(lambda: pi.run("ls /dev | grep ttyACM || true"), 20, "the Pico's port", every=1)
    pi.run("udevadm settle; udevadm info /dev/ttyACM0 | grep ID_MM_DEVICE_IGNORE=1")
    pi.run(f"systemd-run --quiet --collect --unit=pico --working-directory=/srv/flash {GUEST}/pico {SOURCE}")
    table.restart_with(f'{WIRED}[meter]\nkind = "pico"')
    yield
    pi.run("systemctl stop pico || true; rmmod g_serial dummy_hcd")
    table.restart_with(WIRED)


def pico(table: Table) -> str:
    pi = table.pi
    with plugged_in_pico(table, "firmware/main.py"):
        pi.sleep(2)
        volts = json.loads(table.command("status --json"))["power"]["battery"]["volts"]
        expect(volts and abs(volts - 3) < 0.05, f"The Pico's 3 V are read as {volts}: {table.problems()}")
        table.start_game()
        pi.sleep(1)
        expect(pi.run(PERMIT) == "permit on", "The Pico gives no permit.")
        daemon = table.service("MainPID")
        permit = pi.run(f"kill -STOP {daemon}; sleep 0.5; {PERMIT}; kill -CONT {daemon}")
        expect(permit == "permit off", "The Pico keeps its permit while the daemon is frozen.")
        pi.sleep(1.5)  # A start just after a freeze is refused.
        table.post("stop")
        table.start_game()
        pi.run("echo disconnect >/sys/class/udc/dummy_udc.0/soft_connect")
        table.await_pin("low", 0.5, "the Pico's cable is pulled")
    return (
        "found by its USB identity, and read; a frozen daemon loses the permit, a pulled cable drops the pin"
    )
