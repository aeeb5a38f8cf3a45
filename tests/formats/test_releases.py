"""What each release answered and stored, as tools/release/record.py recorded it. Never recorded again."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests import prelearned
from tools.release.client import Client
from tools.release.differences import differences
from tools.release.visit import read_stored, visit

pytestmark = pytest.mark.process
RELEASES = sorted(Path(__file__).with_name("releases").iterdir())
# CHANGELOG.md gives the upgrade step for each.
REMOVED_FIELDS = re.compile(r"[./](trouble|trouble_kinds|blind|silence)\b")


def without_removed(fields):
    return sorted(field for field in fields if not REMOVED_FIELDS.search(field))


def recording(release):
    return json.loads((release / "answers.json").read_text())


@pytest.fixture(autouse=True)
def learn_the_table_once(monkeypatch):
    monkeypatch.setattr("tools.release.client.MAIN", prelearned.CODE)


def test_every_field_flag_and_setting_of_every_release_is_still_there(tmp_path):
    visit(client := Client(tmp_path))
    lacking = {
        (release.name, step): without_removed(set(fields) - client.answers.get(step, set()))
        for release in RELEASES
        for step, fields in recording(release)["answers"].items()
    }
    assert {step: fields for step, fields in lacking.items() if fields} == {}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_state_folder_opens_whole_to_a_phone_that_it_paired(release, tmp_path):
    shutil.unpack_archive(release / "state.zip", tmp_path)
    client, recorded = Client(tmp_path), recording(release)
    client.token = recorded["token"]
    with client.daemon("--seed=1"):
        assert without_removed(differences(recorded["stored"], read_stored(client))) == []
        assert client.get("status")["problems"] == []
