"""The motor's pin, through the first power-up and every way of ending a run. Each check says what it saw."""

from tools.pi.image import BOOT_CONFIG
from tools.pi.machine import MOTOR_GPIO, expect
from tools.pi.table import Table

AT_ONCE_SECONDS = 0.5
WATCHDOG_SECONDS = 3.0


def time_to_low(table: Table, script: str, limit: float) -> float:
    """Runs the script while the pin is high. The time includes that of starting it."""
    pi = table.pi
    pi.sleep(0.5)
    expect(pi.pin == "high", f"The shark stopped before: {script}")
    start, edges = pi.now, len(pi.edges)
    pi.run(script)
    pi.wait_until(lambda: pi.pin != "high", limit, f"the pin to fall after: {script}")
    seconds = pi.edges[edges][0] - start
    expect(seconds < limit, f"The pin fell only {seconds:.2f} s after: {script}")
    return seconds


def boot(table: Table) -> str:
    pi = table.pi
    expect(not pi.highs_since(0), "The pin was high during the boot.")
    expect(pi.pin == "low", f"The service does not hold GPIO{MOTOR_GPIO} low: {table.problems()}")
    expect(table.service("NRestarts") == "0", "The service has crashed.")
    # The Pi's firmware, which obeys this line, is not emulated.
    pi.run(f"grep -x gpio={MOTOR_GPIO}=op,dl {BOOT_CONFIG}")
    return "the pin is never high, and the service takes it low"


def motor_run(table: Table) -> str:
    pi = table.pi
    before = len(pi.edges)
    table.command("motor run 2")
    edges = pi.edges[before:]
    expect([state for _, state in edges] == ["high", "low"], f"The pin did this: {edges}")
    seconds = edges[1][0] - edges[0][0]
    expect(1.7 < seconds < 2.3, f"A run of two seconds took {seconds:.2f}.")
    return f"the pin is high for {seconds:.1f} s"


def countdown_and_stop(table: Table) -> str:
    pi = table.pi
    asked = pi.now
    table.start_game()
    countdown = pi.edges[-1][0] - asked
    expect(countdown > 2, f"The pin rose {countdown:.1f} s after the start, with no time for a countdown.")
    pi.sleep(WATCHDOG_SECONDS)
    expect(pi.highs_since(asked) == [pi.edges[-1][0]], "A sound game was interrupted.")
    table.post("stop")
    expect(pi.pin == "low", "Stop was answered with the pin still high.")
    return f"the pin rises after {countdown:.1f} s, and is low before Stop is answered"


def closed_terminal(table: Table) -> str:
    """`script` holds the terminal's other end, as sshd does."""
    table.pi.run(
        "systemd-run --quiet --unit=terminal --uid=parent script -qc 'sharkboard play --json' /dev/null"
    )
    table.await_pin("high", 30, "`sharkboard play`")
    terminal = table.pi.run("systemctl show --value --property MainPID terminal")
    seconds = time_to_low(table, f"kill -KILL {terminal}", AT_ONCE_SECONDS)
    reason = table.get("status")["pause_reason"]
    expect(reason == "terminal_gone", f"The game was paused for another reason: {reason}")
    table.post("stop")
    return f"low after {seconds:.2f} s"


def signal_in_a_game(table: Table, name: str, limit: float) -> str:
    table.start_game()
    seconds = time_to_low(table, f"kill -{name} {table.service('MainPID')}", limit)
    table.await_idle_service(since=table.pi.now)
    return f"low after {seconds:.2f} s, and still when the service is back"


def sigkill(table: Table) -> str:
    table.pi.run("grep Y /sys/module/pinctrl_bcm2835/parameters/persist_gpio_outputs")
    return signal_in_a_game(table, "KILL", AT_ONCE_SECONDS)


def sigstop(table: Table) -> str:
    return signal_in_a_game(table, "STOP", WATCHDOG_SECONDS)


def restart(table: Table) -> str:
    table.start_game()
    seconds = time_to_low(table, "systemctl restart --no-block sharkboard", AT_ONCE_SECONDS)
    table.await_idle_service(since=table.pi.now)
    return f"low after {seconds:.2f} s, and still when the service is back"


def pack_away(table: Table) -> str:
    pi = table.pi
    table.start_game()
    table.post("pack_away")
    table.await_pin("low", AT_ONCE_SECONDS, "pack away")
    asked = pi.now
    pi.wait_until(pi.powered_off, 120, "the Pi to go off")
    expect(not pi.highs_since(asked), "The pin rose during the shutdown.")
    return "the pin falls, and the Pi goes off"
