"""Random evenings against the motor's promises: `python -m tests.gate.run [STEPS]`, a million by default."""

import sys
from collections import Counter

from tests.gate.evening import play_evening

STEPS_AN_EVENING = 2500

if __name__ == "__main__":
    evenings = int(sys.argv[1] if sys.argv[1:] else 1_000_000) // STEPS_AN_EVENING
    tally = sum((play_evening(seed, STEPS_AN_EVENING) for seed in range(evenings)), Counter())
    print(
        f"{evenings * STEPS_AN_EVENING} steps in {evenings} evenings broke no promise. Checked: {dict(tally)}"
    )
