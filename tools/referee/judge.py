"""Scores the referee on recorded measurements, with the footage's own scorer.

The first folder is judged. Others are only fitted on, in a cross-validation.
"""

import argparse
import json
import runpy
from bisect import bisect
from collections import defaultdict
from pathlib import Path
from typing import Any

from sharkboard.game.fate.scores import Weights, fitted
from sharkboard.game.recording import RecordedGame
from sharkboard.game.report import as_json
from sharkboard.game.scene import Scene
from tools.referee.recordings import Recording, add_recordings, recording_files, recordings_of

SCORER = Path("../shared/footage/score.py")
FOLDS = 4
BANDS = (0.01, 0.15, 0.5, 0.85, 0.95, 0.995)


class Reliability:
    """The claimed probability of being eaten against the truth. A fish counts once in each band."""

    def __init__(self) -> None:
        self._claims: dict[int, list[tuple[float, bool]]] = defaultdict(list)

    def add(self, claims: list[tuple[float, float]], eaten_at: float) -> None:
        first = {bisect(BANDS, claim): (claim, t >= eaten_at) for t, claim in reversed(claims)}
        for band, case in first.items():
            self._claims[band].append(case)

    def lines(self) -> list[str]:
        lines = []
        for band, cases in sorted(self._claims.items())[1:]:
            claimed, observed = (sum(column) / len(cases) for column in zip(*cases, strict=True))
            lines.append(
                f"from {BANDS[band - 1]}: {len(cases)} cases, claimed {claimed:.3f}, observed {observed:.3f}"
            )
        return lines


def referee(recording: Recording, weights: Weights, reliability: Reliability) -> list[dict[str, Any]]:
    scene = Scene(recording.track, weights)
    game = RecordedGame(scene)
    events: list[dict[str, Any]] = []
    claims: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for sighting in recording.sightings:
        scene.see(sighting)
        events += map(as_json, game.watch(sighting))
        for colour, fish in scene.shoal.filters.items():
            claims[colour].append((sighting.t, fish.eaten))
        if game.over:
            break
    for colour in recording.truth["players"]:
        reliability.add(claims[colour], recording.eaten_at(colour))
    return events


def weights_by_table(games: list[Recording]) -> dict[str, Weights]:
    """For each table, one fit without it. The shipped weights only choose which links the fit looks at."""
    from tools.referee.fit import STEPS, examples_of, train  # Only this needs PyTorch.

    tables = sorted({game.table for game in games})
    examples = {table: examples_of((g for g in games if g.table == table), fitted()) for table in tables}
    weights: dict[str, Weights] = {}
    for left_out in (tables[first::FOLDS] for first in range(FOLDS)):
        others = [each for table in tables if table not in left_out for each in examples[table]]
        weights |= dict.fromkeys(left_out, train(others, STEPS))
    return weights


def judge(games: list[Recording], weights: dict[str, Weights], scorer: dict[str, Any]) -> None:
    reliability, scores = Reliability(), []
    for game in games:
        events = referee(game, weights.get(game.table) or fitted(), reliability)
        scores.append(score := scorer["score_game"](events, game.truth | {"rolls": []}))
        doubts = [f"doubt about {each['fish']} at {each['t']}" for each in events if each["event"] == "doubt"]
        if score.faults or doubts:
            verdict = "right" if score.counts["games_right"] else "WRONG"
            print(f"{game.table}/{game.game} {verdict}", *score.faults, *doubts, sep="\n    ")
    print(*reliability.lines(), json.dumps(scorer["summarise"](scores)), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_recordings(parser)
    parser.add_argument("--cross-validate", action="store_true", help="judge each table by a fit without it")
    parser.add_argument("--drop-outs", action="store_true", help="then again, with fish missed for seconds")
    parser.add_argument("--lost-frames", action="store_true", help="then again, with many frames lost")
    parser.add_argument("--scorer", type=Path, default=SCORER)
    args = parser.parse_args()
    games, scorer = recordings_of(args), runpy.run_path(str(args.scorer))
    weights = weights_by_table(games) if args.cross_validate else {}
    judged = games[: len(recording_files(args.folders[0]))] if args.folders else games
    judge(judged, weights, scorer)
    if args.drop_outs:
        judge([game.with_drop_outs(1) for game in judged], weights, scorer)
    if args.lost_frames:
        judge([game.with_frames_lost(1) for game in judged], weights, scorer)


if __name__ == "__main__":
    main()
