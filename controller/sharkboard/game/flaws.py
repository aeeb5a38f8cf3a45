"""What is said of a picture that is too poor to referee by, or of a camera that is badly aimed."""

from sharkboard.protocol.problems import Problem
from sharkvision.sighting import Flaw

_PROBLEMS = (
    Problem("track_cut_off", "Part of the track is outside the picture. Aim the camera at the whole board."),
    Problem(
        "colour_lost",
        "The picture has lost its colour, so the fish cannot be told apart. "
        "Turn on more light, and turn off the camera's night mode or filter.",
    ),
    Problem(
        "colour_cast",
        "The picture's colours are not those of the set-up. "
        "Use white light and no camera filter, or calibrate again.",
    ),
    Problem("too_dark", "The picture is too dark to tell the fish apart. Turn on more light."),
    Problem(
        "too_bright", "The picture is so bright that its colours burn out. Shade the board, or dim the lamp."
    ),
    Problem("aim_dark", "The picture is nearly black. Uncover the lens, or turn on a lamp."),
    Problem(
        "aim_no_board",
        "No whole board is seen. Aim at it from above, with a little of the table all round it.",
    ),
    Problem(
        "aim_cut_off", "The board is partly out of the picture. Aim at its middle, or move the camera away."
    ),
    Problem("aim_small", "The board is too small in the picture. Move the camera nearer."),
    Problem("aim_blurred", "The picture is blurred. Wipe the lens, focus it, and hold the camera still."),
    Problem("aim_glare", "Glare hides part of the track. Move the lamp, the camera or the board a little."),
)
PICTURE_PROBLEMS = {problem.kind: problem for problem in _PROBLEMS}


def flaw_problem(flaw: Flaw) -> Problem:
    """A poor picture as the game treats it: a lost board, with the flaw as its cause."""
    return PICTURE_PROBLEMS[flaw].under("board_lost")
