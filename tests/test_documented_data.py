"""The manual's JSON and TOML, each given to the part of Descant that it is for."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from descant.actions.config import load_config
from descant.cli.arguments import make_parser
from descant.host.paths import config_path
from support.assistant import use
from support.commands import descant, write
from support.files import ROOT
from support.projects import loaded, notes_of

pytestmark = pytest.mark.usefixtures("folder")


def block(page, kind, holding=""):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return next(
        each for each in re.findall(rf"(?ms)^```{kind}\n(.*?)^```", text) if holding in each
    )


@pytest.mark.parametrize("page", ["cli.md", "band.md"])
def test_a_configuration(page):
    write(config_path(), block(page, "toml", "soundfont ="))
    assert load_config().soundfont.parent == Path.home() / "sounds"


def test_the_report_of_check():
    shown = json.loads(block("cli.md", "json"))
    found = json.loads(descant("check", "--json", write("a.song", "lead: H4")).out)
    assert _shape(found) == _shape(shown)


def _shape(value):
    if isinstance(value, dict):
        return {key: _shape(each) for key, each in value.items() if key != "help"}
    return [_shape(each) for each in value[:1]] if isinstance(value, list) else type(value)


def test_the_call_that_drafts_a_song():
    use("build_song", path="a.song", **json.loads(block("drafting.md", "json")))
    assert Path("a.song").read_text(encoding="utf-8") == block("drafting.md", "song")


def test_the_edits_of_single_notes():
    descant("build", write("a.song", "lead: C4:4 | D4:.5 r:3.5 | " + "E4:.5 " * 8 + "| F4:4 |"))
    use("edit_svp_notes", path="a.svp", edits=json.loads(block("mcp.md", "json", '"op"')))
    project = loaded("a.svp")
    assert notes_of(project)[7][2:] == (67, "sol")
    assert [len(track["mainGroup"]["notes"]) for track in project["tracks"]] == [10, 1]


def test_the_servers_that_clients_are_told_to_start():
    mcp = json.loads(block("mcp.md", "json", "mcpServers"))["mcpServers"]["descant"]
    helix = tomllib.loads(block("editors.md", "toml"))["language-server"]["descant"]
    assert [make_parser().parse_args(s["args"]).command for s in (mcp, helix)] == ["mcp", "lsp"]


def test_the_advice():
    shown = block("pictures.md", "text")
    report = descant("inspect", "--advice", write("a.song", block("pictures.md", "song"))).out
    assert " ".join(shown.split()) in " ".join(report.split())
