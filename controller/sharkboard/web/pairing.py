"""Inviting, admitting and unpairing phones, for the local socket and the page alike."""

import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from urllib.parse import quote

from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.web import invitation
from sharkboard.web.address import Address
from sharkboard.web.invitation import Invitation
from sharkboard.web.phones import Phones

COMMANDS = ("pair", "token", "phones", "unpair")


class Pairing:
    def __init__(self, phones: Phones, address: Address, clock: Callable[[], float] = time.monotonic) -> None:
        self.phones, self.address, self._clock = phones, address, clock
        self._open: Invitation | None = None
        self.on_unpaired: Callable[[int], None] = lambda _phone: None
        self._lock = threading.Lock()

    def commands(self) -> dict[str, Callable[..., Json]]:
        return {
            "pair": lambda **given: self.invite(quote(str(given.get("screen", "")))),
            "token": lambda **given: self.issue(str(given.get("name", ""))),
            "phones": lambda **_: self.listed(),
            "unpair": lambda **given: self.unpair(given.get("phone")),
        }

    def invite(self, screen: str = "") -> Json:
        """Ends the invitation before it. The QR code leads on to `screen`."""
        self.phones.check_room()
        self._open = new = Invitation(self._clock())
        address, ip = self.address, self.address.ip
        query = screen and f"?{screen}"
        return {
            "id": new.id,
            "code": new.code,
            "seconds": invitation.SECONDS,
            "address": address.url(address.host),
            "host": address.host,
            "ip": ip,
            "port": address.port,
            # By number, since not every phone finds a .local name. Browsers never send what follows the #.
            "url": f"{address.url(ip or address.host)}/pair{query}#{new.key}",
        }

    def admit(self, offered: str, name: str) -> Json:
        with self._lock:
            if self._open is None:
                raise invitation.no_invitation()
            self._open.accept(offered, self._clock())
        return self.issue(name)

    def issue(self, name: str) -> Json:
        phone, token = self.phones.add(name)
        return {"id": phone.id, "token": token}

    def listed(self) -> Json:
        phones = [phone.model_dump(exclude={"sha256"}) for phone in self.phones.all]
        problem = self.phones.problem
        last = self._open
        inviting = last.id if last and last.is_open(self._clock()) else None
        return {"phones": phones, "inviting": inviting, "problem": problem and asdict(problem)}

    def unpair(self, phone: object) -> Json:
        """Also ends an open invitation, which that phone may have made."""
        if phone != "all" and type(phone) is not int:
            raise SharkboardError('Give the number of a phone, or "all". See `sharkboard pair --list`.')
        for gone in self.phones.remove(phone if isinstance(phone, int) else None):
            self.on_unpaired(gone.id)
        self._open = None
        return self.listed()
