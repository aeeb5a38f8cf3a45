"""Times each fault until the motor is off: python -m tests.faults.stop_times [FAULT...]"""

import sys

from tests.faults.table import FAULTS, SERIAL_FAULTS, wired_table

REPEATS = 3
TIMEOUT_SECONDS = 3
PICO_LIMIT_SECONDS = 0.5


def measure(meter, fault):
    with wired_table(meter) as table:
        table.play()
        return table.time_to_off(FAULTS[fault], TIMEOUT_SECONDS)


def main(faults):
    within_limit = True
    for fault in faults:
        for meter in ("pico",) if fault in SERIAL_FAULTS else ("mcp3008", "pico"):
            results = [measure(meter, fault) for _ in range(REPEATS)]
            seconds = max(result[0] if result else float("inf") for result in results)
            switches = " or ".join(sorted({result[1] for result in results if result}))
            outcome = f"at worst {seconds:.3f} s, by the {switches}" if all(results) else "RUNS ON"
            print(f"{fault:28} {meter:8} {outcome}", flush=True)
            within_limit &= meter != "pico" or seconds <= PICO_LIMIT_SECONDS
    return 0 if within_limit else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or FAULTS))
