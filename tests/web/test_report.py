"""A report from the real daemon, by the page and by the command."""

import getpass
import io
import socket
import zipfile

from sharkboard.reports.reader import Report
from sharkboard.services.reports import ENDED_SECONDS
from tests.web.phone import HOST, SETTINGS
from tests.web.table import Client, eventually

NAMES = {"red": "Wilhelmina", "blue": "Thorkild"}


def test_one_tap_saves_a_report_that_names_nobody_and_no_stranger_gets(phone_at, tmp_path):
    phone = phone_at(SETTINGS, "--speed", "4")
    table, daemon = phone.table, phone.table.client()
    phone.scan()
    daemon.post("choose", {"names": NAMES})
    daemon.post("play", {"fish": list(NAMES)})
    eventually(lambda: daemon.get("status").json["seconds"])
    daemon.post("eaten", {"fish": ["red"]})
    eventually(lambda: daemon.get("status").json["verdict"])
    decided = daemon.get("status").json["t"]
    eventually(lambda: daemon.get("status").json["t"] > decided + ENDED_SECONDS + 1)
    phone.go("referee")
    phone.tap("That call was wrong")
    phone.sees(".warning", "children's hands and faces")
    phone.sees(".hint", "Your corrections: 1.")
    phone.inspect("report", "canvas.shown")
    with phone.page.expect_response("**/report/game/0"):
        phone.page.get_by_role("slider").fill("0")
    with phone.page.expect_download() as saving:
        phone.tap("Save the report")
    saving.value.save_as(tapped := tmp_path / saving.value.suggested_filename)
    assert all(url.startswith((phone.address, "blob:")) for url in phone.asked)

    typed = tmp_path / "typed.zip"
    assert "hands and faces" in table.run("report", "--out", str(typed)).stdout
    assert "exists already" in table.run("report", "--out", str(typed)).stderr
    secrets = [*NAMES.values(), daemon.token, *(cookie["value"] for cookie in phone.context.cookies())]
    places = [str(table.folder), HOST, socket.gethostname(), f"/{getpass.getuser()}", "127.0.0.1"]
    for path in (tapped, typed):
        report = Report(path)
        assert report.manifest.game.frames
        assert {"settings", "pack", "camera"} < {finding["part"] for finding in report.manifest.findings}
        with zipfile.ZipFile(io.BytesIO(whole := path.read_bytes())) as archive:
            whole += b"".join(map(archive.read, archive.namelist()))
            manifest = archive.read("sharkboard-report.json").decode()
        assert not [secret for secret in secrets if secret.encode() in whole]
        assert not [place for place in places if place in manifest]

    for path in ("report", "report.zip", "report/game/0"):
        assert daemon.get(path).status == 200
        assert Client(table.port).get(path).refusal == (401, "not_paired")
    assert daemon.get("report/game/99999").status == 404
    assert daemon.get("report/other/0").status == 400

    phone.page.get_by_role("switch").tap()
    phone.sees(".hint", "No pictures were kept.")
    table.kill()
    assert "not running" in table.run("report", "--out", str(tmp_path / "none.zip")).stderr
    assert {path.name for path in tmp_path.iterdir()} == {tapped.name, typed.name}
