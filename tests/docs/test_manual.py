"""The manual stays short, its links lead somewhere, and what it names exists."""

import re
from pathlib import Path

import pytest

from sharkboard.cli.main import COMMANDS
from sharkboard.game.events import Event

CHECKOUT = Path(__file__).parents[2]
DOCS = CHECKOUT / "docs"
MANUAL = [CHECKOUT / "README.md", *sorted(DOCS.glob("*.md"))]
INTERNALS = sorted(DOCS.glob("internals/*.md"))
SOURCES = [
    path
    for folder in ("controller", "vision", "firmware", "tools")
    for path in (CHECKOUT / folder).rglob("*")
    if path.suffix in (".py", ".js")
]
MAX_WORDS = 10_000


def read(path):
    return path.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"(?s)```.*?```", "", read(page))


def links(page):
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
        file, _, anchor = target.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_a_parent_has_at_most_ten_thousand_words_to_read():
    assert sum(len(read(page).split()) for page in MANUAL) <= MAX_WORDS


def test_every_link_leads_to_a_file_and_a_heading():
    assert not [
        f"{page.name}: {file.name}#{anchor}"
        for page in MANUAL + INTERNALS
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize(("index", "pages"), [(MANUAL[0], MANUAL), (DOCS / "internals/README.md", INTERNALS)])
def test_every_page_is_in_its_index(index, pages):
    assert not set(pages) - {index, *(file for file, _ in links(index))}


def test_the_pages_that_the_source_names_exist():
    named = {name for path in SOURCES for name in re.findall(r"docs/[\w/-]+\.md", read(path))}
    assert "docs/api.md" in named
    assert not [name for name in named if not (CHECKOUT / name).exists()]


def test_the_family_needs_no_shared_folder_and_there_is_one_host_name():
    assert not [page.name for page in MANUAL if "../shared" in read(page)]
    names = {name for page in MANUAL + INTERNALS for name in re.findall(r"[\w-]+\.local\b", read(page))}
    assert names == {"sharkboard.local"}


def test_every_rule_that_the_source_cites_is_defined():
    cited = {rule for path in SOURCES for rule in re.findall(r"\b(?:R\d\d?|[AB]\d)\b", read(path))}
    assert {"R16", "B5", "A1"} <= cited
    assert cited <= set(re.findall(r"(?m)^\| (\w+) \|", read(DOCS / "internals/rules.md")))


@pytest.mark.parametrize(
    ("page", "language"), [("first-evening.md", "en"), ("foerste-aften.md", "da"), ("play.md", "en")]
)
def test_the_words_to_tap_are_on_the_page(page, language):
    texts = read(CHECKOUT / f"controller/sharkboard/web/static/texts/{language}.js")
    labels = re.findall(r"\*\*([^*]*[^*.])\*\*(?!\w)", re.sub(r"\*\*[^*]*\.\*\*", "", read(DOCS / page)))
    assert len(labels) > 5
    assert not [label for label in labels if f'"{" ".join(label.split())}"' not in texts]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("internals/commands.md", COMMANDS),
        ("api.md", [event.name for event in Event.__subclasses__()]),
    ],
)
def test_every_command_and_event_is_listed(page, names):
    assert not set(names) - set(re.findall(r"`(\w+)[` ]", read(DOCS / page)))
