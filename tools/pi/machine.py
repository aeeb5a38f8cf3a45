"""An emulated Pi 3 with a shell on its serial port, and the motor's pin watched from outside.

The guest's clock counts its instructions, and every wait here is in the guest's time. So a busy computer
makes a run longer, but does not make the guest miss its deadlines. The pin is sampled during every wait.
"""

import base64
import json
import re
import select
import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from tools.pi.image import Image

MOTOR_GPIO = 17
# The BCM2837's registers.
FUNCTION_SELECT, LEVELS, MICROSECONDS = 0x3F200000, 0x3F200034, 0x3F003004
SAMPLE_SECONDS = 0.02
SO_SNDBUFFORCE = 32
KERNEL_OPTIONS = [
    "console=ttyS1",
    "quiet",
    "systemd.journald.forward_to_console=1",
    "systemd.journald.max_level_console=notice",
    # These three only save time.
    "mitigations=off",
    "modprobe.blacklist=vc4",
    "systemd.condition_needs_update=no",
    "iomem=relaxed",  # For the stand-in of pinctrl.
    # The worst case, and Raspberry Pi OS's default: a dead program's pin stays high.
    "pinctrl_bcm2835.persist_gpio_outputs=1",
    "systemd.wants=serial-shell.service",
    "systemd.getty_auto=no",
]

PinState = Literal["input", "low", "high"]


class CheckError(Exception):
    pass


def expect(condition: object, failure: str) -> None:
    if not condition:
        raise CheckError(failure)


class Pi:
    def __init__(self, shell: socket.socket, monitor: socket.socket) -> None:
        self._shell, self._monitor = shell, monitor.makefile("rw")
        self.now = 0.0
        self.edges: list[tuple[float, PinState]] = [(0.0, "input")]
        """Each change of the pin, with the time of the first sample that showed it."""

    @property
    def pin(self) -> PinState:
        return self.edges[-1][1]

    def highs_since(self, start: float) -> list[float]:
        return [at for at, state in self.edges if state == "high" and at >= start]

    def start(self) -> None:
        """Returns once the system has booted."""
        self._command("qmp_capabilities")
        self._command("cont")
        self._await_reply("the boot", timeout=300)

    def powered_off(self) -> bool:
        return not self._command("query-status")["running"]

    def run(self, script: str, timeout: float = 120) -> str:
        """As root. Gives what the script printed, and fails if it does."""
        self._sample()
        self._shell.sendall(base64.b64encode(script.encode()) + b"\n")
        return self._await_reply(script, timeout)

    def write(self, path: str, text: str) -> None:
        self.run(f"cat >{path} <<'END'\n{text}\nEND")

    def wait_until(
        self, condition: Callable[[], object], timeout: float, what: str, every: float = 0
    ) -> float:
        """Gives the time that it took. `every` spaces out a condition that costs the guest work."""
        self._sample()
        start = self.now
        while not condition():
            expect(self.now - start < timeout, f"Waited {timeout:g} s in vain for {what}.")
            self.sleep(every)
        return self.now - start

    def sleep(self, seconds: float) -> None:
        end = self.now + seconds
        while True:
            select.select([], [], [], SAMPLE_SECONDS)
            self._sample()
            if self.now >= end or self.powered_off():
                return

    def _await_reply(self, what: str, timeout: float) -> str:
        reply, deadline = b"", self.now + timeout
        while not reply.endswith(b"\n"):
            if select.select([self._shell], [], [], SAMPLE_SECONDS)[0]:
                reply += self._shell.recv(1 << 16)
            else:
                expect(not self.powered_off(), f"The Pi went off during: {what}")
            self._sample()
            expect(self.now < deadline, f"No answer in {timeout:g} s to: {what}")
        status, _, encoded = reply.partition(b" ")
        output = base64.b64decode(encoded).decode(errors="replace").strip()
        expect(status == b"0", f"Exit status {status.decode()} from: {what}\n{output}")
        return output

    def _sample(self) -> None:
        registers = self._read_words(FUNCTION_SELECT, (LEVELS - FUNCTION_SELECT) // 4 + 1)
        low, high = self._read_words(MICROSECONDS, 2)
        self.now = (high << 32 | low) / 1e6
        is_output = registers[MOTOR_GPIO // 10] >> 3 * (MOTOR_GPIO % 10) & 7 == 1
        state: PinState = ("high" if registers[-1] >> MOTOR_GPIO & 1 else "low") if is_output else "input"
        if state != self.pin:
            self.edges.append((self.now, state))

    def _read_words(self, address: int, count: int) -> list[int]:
        dump = self._command("human-monitor-command", {"command-line": f"xp /{count}wx {address:#x}"})
        return [int(word, 16) for word in re.findall(r"0x(\w+)", dump)]

    def _command(self, name: str, arguments: dict[str, str] | None = None) -> Any:
        print(json.dumps({"execute": name, "arguments": arguments or {}}), file=self._monitor, flush=True)
        for line in self._monitor:
            message = json.loads(line)
            expect("error" not in message, f"QEMU refused {name}: {line}")
            if "return" in message:
                return message["return"]
        raise CheckError("QEMU has ended.")


@contextmanager
def powered_on(image: Image) -> Iterator[Pi]:
    """Nothing that the guest writes is kept. Its console goes to console.log beside the card."""
    (shell, guest_shell), (monitor, guest_monitor) = socket.socketpair(), socket.socketpair()
    # QEMU sends each byte alone, and a full buffer would block it while a sample waits for its monitor.
    guest_shell.setsockopt(socket.SOL_SOCKET, SO_SNDBUFFORCE, 1 << 27)
    options = [
        ("-machine", "raspi3b"),
        ("-accel", "tcg,thread=single"),
        ("-icount", "shift=0"),
        ("-kernel", image.boot / "kernel"),
        ("-initrd", image.boot / "initramfs"),
        ("-dtb", image.boot / "pi.dtb"),
        ("-append", " ".join(KERNEL_OPTIONS)),
        ("-drive", f"file={image.card},format=raw,if=sd,snapshot=on"),
        ("-chardev", f"socket,id=shell,fd={guest_shell.fileno()}"),
        ("-chardev", f"socket,id=monitor,fd={guest_monitor.fileno()}"),
        ("-serial", "chardev:shell"),
        ("-serial", f"file:{image.folder / 'console.log'}"),
        ("-mon", "monitor,mode=control"),
        ("-display", "none"),
        ("-nic", "none"),
        ("-S", "-no-reboot", "-no-shutdown"),
    ]
    command = ["qemu-system-aarch64", *(str(word) for option in options for word in option)]
    with guest_shell, guest_monitor:
        qemu = subprocess.Popen(command, pass_fds=[guest_shell.fileno(), guest_monitor.fileno()])
    with qemu, shell, monitor:
        try:
            yield Pi(shell, monitor)
        finally:
            qemu.kill()
