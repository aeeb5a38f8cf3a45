from contextlib import closing

import pytest

from tests.firmware.board import Board, eventually


@pytest.fixture
def board(tmp_path):
    with closing(Board(tmp_path)) as board:
        eventually(lambda: board.times_of("interrupt off"))
        yield board
