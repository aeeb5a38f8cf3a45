"""`sharkboard pair`, `unpair` and `setup`: who may use the page and the API over the network."""

import sys
from collections.abc import Callable
from datetime import datetime
from typing import Annotated

import typer

from sharkboard.cli.options import AsJson
from sharkboard.cli.output import print_json
from sharkboard.protocol.client import Json, ask
from sharkboard.protocol.errors import SharkboardError

_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}
_BLACK_ON_WHITE, _PLAIN = "\x1b[30;107m", "\x1b[0m"


def pair(
    token: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print a token for a program of that name instead.")
    ] = None,
    show_list: Annotated[bool, typer.Option("--list", help="Show what is paired instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Let one phone in, by a QR code or a short code."""
    if show_list and token is not None:
        raise SharkboardError("--list and --token do different things. Use one at a time.")
    if show_list:
        _show(ask("phones"), _show_phones, as_json)
    elif token is not None:
        _show(ask("token", name=token), lambda reply: print(reply["token"]), as_json)
    else:
        _show(ask("pair"), _show_invitation, as_json)


def unpair(
    phone: Annotated[str, typer.Argument(metavar="NUMBER|all", help="From `sharkboard pair --list`.")],
    as_json: AsJson = False,
) -> None:
    """Shut a phone or a program out."""
    reply = ask("unpair", phone=int(phone) if phone.isdecimal() and len(phone) < 10 else phone.lower())
    _show(reply, _show_phones, as_json)


def setup(
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep the calibration that there is, and go on from its check.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Open the set-up guide on a phone, by a QR code."""
    _show(ask("pair", screen="setup/check" if keep else "setup"), _show_invitation, as_json)
    if not as_json:
        print("To learn the board without a browser, use `sharkboard calibrate`.")


def _show(reply: Json, as_text: Callable[[Json], None], as_json: bool) -> None:
    if as_json:
        print_json(reply, simulated=ask("status")["simulated"])
    else:
        as_text(reply)


def _show_phones(reply: Json) -> None:
    for phone in reply["phones"]:
        print(f"{phone['id']:3}  {datetime.fromtimestamp(phone['at']):%Y-%m-%d %H:%M}  {phone['name']}")
    if not reply["phones"]:
        print("Nothing is paired.")
    if reply["problem"]:
        print(reply["problem"]["text"], file=sys.stderr)


def show_qr_code(url: str) -> None:
    if sys.stdout.encoding.lower() == "utf-8":
        print(_qr_code(url, sys.stdout.isatty()))


def _show_invitation(invitation: Json) -> None:
    show_qr_code(invitation["url"])
    code, address, ip = invitation["code"], invitation["address"], invitation["ip"]
    if ip not in (None, invitation["host"]):
        address += f" (or {invitation['url'].partition('/pair')[0]})"
    print(f"Scan this, or open {invitation['url']}")
    print(f"Or open {address} and type the code {code[:3]} {code[3:]}")
    print(f"It lets one phone in, within {invitation['seconds'] // 60} minutes.")
    if invitation["host"].startswith("127."):
        print("Only this computer can reach that address. For a phone, set web.listen or use --listen.")


def _qr_code(text: str, coloured: bool) -> str:
    """As lines of half blocks. `coloured` forces black on white, since some phones read no other."""
    import segno  # Only a QR code needs it, and it is slow to import.

    rows = [list(row) for row in segno.make(text, micro=False).matrix_iter(border=3)]
    rows.append([0] * len(rows[0]))
    lines = (
        "".join(_BLOCKS[halves] for halves in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    )
    return "\n".join(f"{_BLACK_ON_WHITE}{line}{_PLAIN}" if coloured else line for line in lines)
