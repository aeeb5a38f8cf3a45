"""When `play` stops following a game."""

import json
from types import SimpleNamespace

from sharkboard.cli.headline import headline
from sharkboard.cli.watch import watch_game
from tests.history.records import start, without_camera


def test_it_follows_on_after_an_overruled_verdict_and_ends_with_the_next(capsys):
    kinds = ["started", "winner", "withdrawn", None, "resumed", "draw", None, "started"]
    link = SimpleNamespace(
        ask=lambda command, **_: {"problems": [], "speaking": False},
        follow=lambda: ({"t": 0, "event": kind} if kind else {} for kind in kinds),
    )
    watch_game(link, {}, as_json=True)
    printed = [json.loads(line)["event"] for line in capsys.readouterr().out.splitlines()]
    assert printed == ["started", "winner", "withdrawn", "resumed", "draw"]


def test_silence_is_said_to_spare_only_where_it_does():
    with without_camera() as table:
        start(table)
        assert "silence spares" in headline(table.ask("doubt", fish="red"))
        table.game.chase.disputes.needs_answer.add("red")  # As for a winner that may lie in the mouth.
        assert headline(table.status) == "Is red eaten? Answer `sharkboard eaten` or `sharkboard spare`."
