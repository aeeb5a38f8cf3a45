"""What is going on at the table, in one line, from the status JSON."""

from sharkboard.game.events import Paused
from sharkboard.game.report import commentary
from sharkboard.protocol.client import Json

_PHASES = {
    "idle": "No game is on.",
    "countdown": "Counting down: hands off the shark.",
    "playing": "The game is on.",
    "running": "The shark is running.",
    "doubt": "The doubt is settled.",
}


def awaits_next_round(status: Json) -> bool:
    standing = status.get("standing")
    return bool(standing) and "champion" not in status["standing"] and status["phase"] in ("idle", "over")


def headline(status: Json) -> str:
    verdict, doubt, phase = status["verdict"], status["doubt"], status["phase"]
    if doubt:
        picture = f" From above: {doubt['picture']}" if doubt["picture"] else ""
        silence = "" if doubt["seconds_left"] is None or doubt["needs_answer"] else "; silence spares"
        return f"Is {doubt['fish']} eaten? Answer `sharkboard eaten` or `sharkboard spare`{silence}.{picture}"
    if verdict and verdict["event"] == "lasted":
        return f"The fish lasted {verdict['seconds']} s."
    if verdict:
        drawn = verdict["event"] == "draw"
        return f"A draw: {' and '.join(verdict['between'])}." if drawn else f"{verdict['fish'].title()} wins!"
    if phase == "over":
        return "The game is undecided now. Mark who was `eaten`, or `resume` to play on."
    if phase == "paused":
        return f"{commentary(Paused(0, status['pause_reason']))} Go on with `sharkboard resume`."
    if status["setup"] and phase == "idle":
        return f"The set-up is at its step `{status['setup']['step']}`."
    if phase == "waiting":
        return (
            "Switch the shark on." if status["power"]["motor"] == "none" else "Waiting for the hands to go."
        )
    return _PHASES[phase]
