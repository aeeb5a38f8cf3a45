"""A picture that is too poor to referee by pauses the game, and is named."""

import pytest

from sharkboard.game.events import Notice
from sharkboard.game.phase import Phase
from sharkvision.sighting import Sighting
from tests.game.evening import Evening


@pytest.mark.parametrize("motor", [True, False])
def test_a_flaw_pauses_within_a_second_and_is_the_cause_for_as_long_as_it_lasts(motor, monkeypatch):
    evening = Evening(motor=motor)
    if motor:
        evening.start()
    else:
        evening.switched_on = True
        evening.until(lambda: evening.phase is Phase.PLAYING)
    see = evening.game.see
    with monkeypatch.context() as patch:
        patch.setattr(evening.game, "see", lambda seen: see(Sighting(seen.t, flaw="colour_lost")))
        assert evening.until(lambda: evening.phase is Phase.PAUSED) < 1
        evening.wait(1)
        assert not evening.motor
        assert evening.game.blindness == evening.events_of(Notice)[-1].problem
        assert evening.game.blindness.figures == {"cause": "colour_lost"}
    evening.wait(1)
    assert (evening.game.blindness, evening.events_of(Notice)[-1].kind) == (None, "camera_back")
