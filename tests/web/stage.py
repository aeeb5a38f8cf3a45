"""The page in Chromium against a table on a fake clock. There is no process and no waiting, so it is cheap.

The test moves the table on, and `show` sends the page what the daemon's stream would have.
"""

import mimetypes
from urllib.parse import urlsplit

from sharkboard.api.feed import event_json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.web.pages import FOLDER
from tests.web.phone import HOST, Phone

# The stream repeats its last status, or the page would take the silence for lost contact.
STREAM = """window.EventSource = class extends EventTarget {
  constructor() { super(); window.stream = this; this.timer = setInterval(() => this.repeat(), 500); }
  close() { clearInterval(this.timer); }
  repeat() { if (window.lastStatus) this.dispatchEvent(new MessageEvent("status", { data: lastStatus })); }
  send(events, status) {
    for (const event of events) this.onmessage({ data: JSON.stringify(event) });
    window.lastStatus = JSON.stringify(status);
    this.repeat();
  }
}"""


class Stage(Phone):
    def __init__(self, browser, night, locale="en-GB"):
        super().__init__(browser, night, locale)
        self.commands, self._events_sent = [], 0
        self.page.add_init_script(STREAM)
        self.page.route("**/*", self.answer)

    @property
    def address(self):
        return f"http://{HOST}"

    def open(self, screen="play"):
        self.go(screen)
        self.show()
        self.sees("main h1")

    def show(self, **changes):
        events, self._events_sent = self.table.events[self._events_sent :], len(self.table.events)
        sent = [list(map(event_json, events)), self.table.status | changes]
        self.page.evaluate("(sent) => stream.send(...sent)", sent)

    def text(self):
        return self.page.inner_text(".stage")

    def answer(self, route):
        path = urlsplit(route.request.url).path
        if not path.startswith("/api/"):
            file = FOLDER / path.strip("/")
            file = file / "index.html" if file.is_dir() else file
            return route.fulfill(body=file.read_bytes(), content_type=mimetypes.guess_type(file)[0])
        name = path.removeprefix("/api/v1/")
        if name not in self.table.api.endpoints or self.table.api.endpoints[name].gives_file:
            return route.fulfill(status=404, json={"kind": "not_found"})
        if route.request.method == "POST":
            self.commands.append(name)
        try:
            return route.fulfill(json=self.table.ask(name, **(route.request.post_data_json or {})))
        except SharkboardError as error:
            return route.fulfill(status=409, json={"kind": error.kind, "figures": error.figures})
