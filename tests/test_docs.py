"""The manual and the examples, checked against the product."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

import descant
from descant.source import codes
from support.files import EXAMPLES, ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(DOCS.rglob("*.md"))]
FENCE = re.compile(r"^```(?P<kind>\w*) *(?P<codes>.*)\n(?P<body>(?s:.*?))^```$", re.MULTILINE)


def read(path):
    return path.read_text(encoding="utf-8")


def prose(page):
    return FENCE.sub("", read(page))


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def song_blocks():
    for page in PAGES:
        for block in FENCE.finditer(read(page)):
            if block["kind"] == "song":
                line = block.string.count("\n", 0, block.start()) + 1
                where = f"{name_of(page)}:{line}"
                yield pytest.param(block["body"], block["codes"].split(), id=where)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run(arguments):
    return subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "descant", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    ).stdout


@pytest.mark.parametrize(("text", "expected"), list(song_blocks()))
def test_a_song_block_gives_just_the_codes_on_its_fence(text, expected):
    assert [found["code"] for found in descant.check_text(text)] == expected
    if all(code in codes.OPTIONAL for code in expected):
        assert descant.compile_text(text)


@pytest.mark.parametrize("example", EXAMPLES, ids=name_of)
def test_an_example_is_clean_and_formatted(example):
    text = read(example)
    assert descant.check_text(text) == []
    assert descant.format_text(text) == text


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("Errors", codes.ERRORS), ("Warnings", codes.WARNINGS), ("Hints", codes.HINTS)],
)
def test_every_code_has_one_row_under_its_severity(heading, expected):
    section = prose(DOCS / "diagnostics.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", section, re.MULTILINE)) == sorted(expected)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("page", [DOCS / "tutorial.md", DOCS / "diagnostics.md"], ids=name_of)
def test_quoted_output_is_real(page):
    """Follows the page as a reader does: each song is saved as the next command's file."""
    unsaved = None
    for block in FENCE.finditer(read(page)):
        if block["kind"] == "song":
            unsaved = block["body"]
        elif block["kind"] == "console":
            command, _, quoted = block["body"].partition("\n")
            arguments = shlex.split(command.removeprefix("$ descant "))
            if unsaved:
                Path(arguments[-1]).write_text(unsaved, encoding="utf-8")
                unsaved = None
            assert run(arguments) == quoted, command


@pytest.mark.parametrize("page", [ROOT / "CONTRIBUTING.md", DOCS / "architecture.md"], ids=name_of)
def test_the_paths_that_contributors_are_sent_to_exist(page):
    paths = re.findall(r"`([\w.]+/[\w./]*)`", prose(page))
    own = [path for path in paths if "NAME" not in path and not path.startswith("../")]
    assert len(own) > 10
    homes = (ROOT, ROOT / "server" / "descant")
    assert [path for path in own if not any((home / path).exists() for home in homes)] == []
