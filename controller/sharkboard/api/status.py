"""The status, as every client gets it. For the loop's thread. The API's reference has its fields."""

from dataclasses import asdict

from sharkboard.api.table import Table
from sharkboard.game.events import Standing
from sharkboard.game.game import Game
from sharkboard.game.head_starts import head_starts, max_head_start
from sharkboard.game.manoeuvres import mark_under
from sharkboard.game.phase import Phase
from sharkboard.game.record import GameRecord
from sharkboard.game.report import as_json
from sharkboard.power.alerts import Alert
from sharkboard.power.values import PowerStatus
from sharkboard.protocol.client import VERSION, Json
from sharkboard.protocol.problems import Problem

PASSING_OBSTACLES = ("setting_up", "packing_away")
"""They keep the shark still, but nothing is wrong."""
MEASURED_FAULTS = (Alert.NO_PACK, Alert.METER_LOST, Alert.WRONG_VOLTAGE, Alert.BATTERY_FLAT)


def describe(table: Table) -> Json:
    loop, game, rig = table.loop, table.game, table.rig
    now, frames = loop.now, rig.frames
    chase, scene, power = game.chase, game.scene, rig.drive.status()
    calibration = frames.calibration if frames else None
    blind = rig.camera_problem() or (None if table.setup.suspends_vision else game.blindness)
    sound = table.announcer.speaker_state
    history = table.history
    last = history.last
    # The last game's result stays up through parking, until the next game starts.
    shown = game.phase is Phase.OVER or (game.phase is Phase.IDLE and history.result_shown)
    result = last.record if last and shown else None
    passing = game.options.pass_dice and game.options.dice == "camera"
    return {
        "version": VERSION,
        "t": round(now, 3),
        "started_at": table.started_at,
        "simulated": table.simulated,
        "keeps_games": table.keeps_games,
        "on_a_pi": table.on_a_pi,
        "phase": game.phase.value,
        "pause_reason": game.pause_reason,
        "stop_reason": game.stop_reason,
        "countdown": game.interlock.count,
        "kind": game.options.game,
        "standing": _standing(table, result),
        "head_starts": head_starts(game.options if loop.under_way else game.next_options, game.equipment),
        "longest_head_start": max_head_start(game.equipment),
        "dice": game.options.dice,
        "pace": game.options.pace,
        "seconds": round(chase.played.at(now) if chase else result.seconds if result else 0.0, 1),
        "spaces": scene.track.spaces if scene else None,
        "shark": _shark(game),
        "fish": _fish(game, result),
        "roll": list(chase.throws.last.colours) if chase and chase.throws.last else None,
        "thrower": chase.throws.thrower if chase and passing else None,
        "doubt": _doubt(table),
        "verdict": history.verdict if result else None,
        "power": power.model_dump(mode="json"),
        "speaking": table.announcer.speaking(now),
        "speaker": asdict(sound.output) if sound.output else None,
        "speakers": [asdict(output) for output in sound.outputs],
        "problems": _problems(table, power, blind),
        "choices": table.preferences.choices.model_dump(mode="json"),
        "box": list(game.equipment.fish),
        "motor": game.equipment.motor,
        "button": rig.button is not None,
        "camera": bool(frames or scene),
        "phone_camera": phone.describe() if (phone := rig.phone_camera) else None,
        "calibrated": scene is not None,
        "calibration": table.board.revision,
        "reads_dice": scene is not None and game.equipment.reads_dice,
        "starts": dict(scene.track.starts) if scene else None,
        "clockwise": calibration.direction == 1 if calibration else None,
        "parked": mark_under(scene, game.usual_options) if scene and not (blind or loop.under_way) else None,
        "errand": game.manoeuvre.name if game.manoeuvre else None,
        "setup": table.setup.describe(),
        "packing_away": table.shutdown.on,
        "game": last.id if last else None,
        "names": last.record.names if last else {},
        "bites": [replay.summary(bite) for bite, replay in enumerate(last.replays)] if last else [],
    }


def _problems(table: Table, power: PowerStatus, blind: Problem | None) -> list[Json]:
    # What the meter can see is a problem only while it sees it. Other faults last until the next try.
    loop, fault = table.loop, power.refusal or (None if power.fault in MEASURED_FAULTS else power.fault)
    meter = None if fault is Alert.OLD_FIRMWARE else power.meter_problem
    found = [
        *(obstacle for obstacle in loop.obstacles if obstacle.kind not in PASSING_OBSTACLES),
        Problem("meter_lost", meter) if meter else None,
        blind,
        Problem(fault.value, fault.advice) if fault else None,
        loop.failure,
        table.rig.drive.storage_problem,
        *(problem for service in loop.services for problem in service.problems),
        table.announcer.speaker_state.problem,
    ]
    blocking = {problem.kind for problem in (*loop.obstacles, blind) if problem} | {power.refusal}
    return [asdict(problem) | {"blocks": problem.kind in blocking} for problem in found if problem]


def _standing(table: Table, result: GameRecord | None) -> Json | None:
    """Of the match that is on, or that has just been won."""
    match, standing = table.game.match, table.history.standing(0.0)
    if match and not table.history.match_is_open:  # Its first round is about to start.
        standing = Standing(0.0, {}, match.wins, None)
    return as_json(standing) if standing and (match or (result and standing.champion)) else None


def _doubt(table: Table) -> Json | None:
    game, picture = table.game, table.doubt_picture
    if (doubt := game.doubt or table.history.doubt) is None:
        return None
    left = game.doubt_seconds_left(table.loop.now)
    return as_json(doubt) | {
        "picture": str(picture) if picture and game.doubt else None,
        "seconds_left": left and round(left, 1),
        "needs_answer": not (game.chase and game.doubt) or doubt.fish in game.chase.disputes.needs_answer,
    }


def _shark(game: Game) -> Json | None:
    if not (game.scene and (shark := game.scene.last.shark)):
        return None
    return {
        "mouth": round(shark.mouth, 2),
        "length": round(shark.length, 2),
        "speed": round(shark.speed, 2),
        "swimming": game.scene.swimming,
    }


def _fish(game: Game, result: GameRecord | None) -> list[Json]:
    """The players, or between games the fish that stand on the board."""
    chase, scene = game.chase, game.scene
    places = {fish.colour: round(fish.position, 2) for fish in scene.placed} if scene else {}
    return [
        {
            "colour": colour,
            "eaten": chase is not None and colour not in (result or chase.round).alive,
            "steps": chase.throws.steps[colour] if chase and scene else None,
            "place": places.get(colour),
        }
        for colour in (chase.round.players if chase else scene.fish if scene else ())
    ]
