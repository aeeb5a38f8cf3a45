"""Battery logs as loggers and spreadsheets write them. docs/internals/cells.md lists the forms.

`table` finds the columns, `numbers` and `clock` turn their cells into arrays, and `reader` checks those.
Every guess and every row left out gets a note, and what cannot be settled is refused with its line.
"""

from sharkboard.protocol.errors import SharkboardError


class LogError(SharkboardError):
    pass
