"""Plays seeded games with 2, 3 and 4 players in turn. Exits 1 if any goes wrong. Run by `make games`."""

import argparse
import json
import statistics
import sys
from collections import Counter

from sharkboard.protocol.errors import SharkboardError
from tools.games.playing import play


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--pace", choices=["gentle", "normal", "fast"], default="normal")
    parser.add_argument("--dice", choices=["pi", "camera", "people"], default="pi")
    parser.add_argument("--reaction", type=float, default=0.5, help="1.8 gives moves of three seconds")
    parser.add_argument("--undrawn", action="store_true", help="take sightings from the geometry")
    parser.add_argument("--shark", choices=["steady", "stepping"], default="steady")
    args = parser.parse_args()

    outcomes, wrong = [], 0
    for seed in range(args.first_seed, args.first_seed + args.games):
        sections = {"game": {"pace": args.pace, "dice": args.dice}, "simulator": {"shark": args.shark}}
        try:
            outcomes.append(
                play(seed, 2 + seed % 3, drawn=not args.undrawn, reaction=args.reaction, **sections)
            )
            faults = outcomes[-1].faults
        except SharkboardError as error:
            faults = [str(error)]
        wrong += bool(faults)
        for fault in faults:
            print(f"seed {seed}: {fault}", flush=True)
    seconds: list[float] = [outcome.seconds for outcome in outcomes] or [0]
    lengths = {"least": min(seconds), "median": statistics.median(seconds), "most": max(seconds)}
    totals = {
        "games": args.games,
        "right": args.games - wrong,
        "doubts": sum(outcome.doubts for outcome in outcomes),
        "tips": sum(outcome.tips for outcome in outcomes),
        "seconds": {name: round(length) for name, length in lengths.items()},
        "wins": dict(sorted(Counter(outcome.winner or "draw" for outcome in outcomes).items())),
    }
    print(json.dumps(totals))
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
