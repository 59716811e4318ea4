"""Each number in docs/limits.md is read from the page, and the program is held to it."""

import json
import re
from pathlib import Path

import pytest

from descant.language.analysis import analyse
from descant.source import limits
from support.commands import descant, write
from support.files import ROOT
from support.projects import BEAT, compiled

PAGE = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")

pytestmark = pytest.mark.usefixtures("folder")


def stated(row, unit):
    [found] = re.findall(rf"^\| {re.escape(row)} \|.*?([0-9,]+) {unit}", PAGE, re.M)
    return int(found.replace(",", ""))


def notes(count):
    sections, left = divmod(count, 1000)
    return f"[A] x{sections}\nlead: {'C4:.25 ' * 1000}\n[B]\nbars: 1\nlead: {'C4 ' * left}"


def chain(length):
    declared = "".join(f"voice v{at}\n" for at in range(length + 1))
    following = "".join(f"v{at}: follow v{at - 1} unison\n" for at in range(length, 0, -1))
    return f"{declared}{following}v0: C4"


@pytest.mark.parametrize(
    ("row", "unit", "song"),
    [
        ("A song's text", "MB", lambda size: "lead: C4 # ".ljust(size * 2**20, "x")),
        ("A song's text", "lines with errors", lambda count: "lead: H\n" * count),
        ("A song", "notes", notes),
        ("A song", "bars", lambda count: f"lead: C4:{4 * count}"),
        ("A song", "declared voices", lambda count: "".join(f"voice v{n}\n" for n in range(count))),
        ("Nesting", "levels", lambda depth: f"lead: {'(' * depth}C4{')' * depth}"),
        ("Nesting", "voices that follow", chain),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_of_a_song(row, unit, song):
    def refusals(size):
        return [each.message for each in analyse(song(size)).diagnostics if each.code == "limit"]

    limit = stated(row, unit)
    assert refusals(limit) == []
    [message] = refusals(limit + 1)
    assert f"{limit:,}" in message


def test_the_limit_of_items_is_the_one_that_is_counted():
    # language/test_limits.py has songs past it. One that is just within it takes too long.
    assert stated("A song", "items") == limits.MAX_ITEMS


def with_notes(count):
    project = compiled("lead: " + "C4:.25 " * 1000)
    track = project["tracks"][0]
    group, reference = track["mainGroup"], track["mainRef"]
    whole, left = divmod(count, 1000)
    project["library"] = [group]
    track["mainGroup"] = group | {"uuid": "main", "notes": group["notes"][:left]}
    track["groups"] = [reference | {"blickOffset": n * 250 * BEAT} for n in range(1, whole + 1)]
    return project


def with_bars(count):
    project = compiled("lead: C4:4")
    project["tracks"][0]["mainGroup"]["notes"][0]["onset"] = (count - 1) * 4 * BEAT
    return project


def with_tracks(count):
    project = compiled("lead: C4")
    project["tracks"] *= count
    return project


def test_the_size_of_a_project():
    limit = stated("A project", "MB")
    with Path("a.svp").open("wb") as project:
        project.truncate(limit * 2**20 + 1)
    assert f"{limit} MB" in descant("inspect", "a.svp").err


def test_the_placed_notes_of_a_project():
    limit = stated("A project", "placed notes")
    write("a.svp", json.dumps(with_notes(limit + 1)))
    assert f"more than {limit:,} notes" in descant("inspect", "a.svp").err


IMPORT, PULL, DIFF = "import a.svp -o b.song", "pull a.song", "diff a.song a.svp"


@pytest.mark.parametrize(
    ("command", "unit", "project"),
    [
        *((command, "notes", with_notes) for command in (IMPORT, PULL, DIFF)),
        *((command, "bars", with_bars) for command in (IMPORT, PULL, DIFF)),
        (IMPORT, "voices", with_tracks),
        (PULL, "tracks", with_tracks),
        (DIFF, "tracks", with_tracks),
    ],
)
def test_a_limit_of_a_project_that_becomes_text(command, unit, project):
    limit = stated("A project for `import`, `pull` or `diff`", unit)
    assert descant("build", write("a.song")).status == 0
    write("a.svp", json.dumps(project(limit + 1)))
    assert f"more than {limit:,} {unit}" in descant(*command.split()).err


def test_a_song_in_a_higher_format_is_refused():
    known = int(re.search(r"`format` number ([0-9]+)", PAGE)[1])
    assert analyse(f"format: {known}\nlead: C4").ok
    [found] = analyse(f"format: {known + 1}\nlead: C4").errors
    assert found.code == "newer-format"
