"""A note option or a language is one record: a copy of the source with new ones works whole."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from descant.lyrics.languages import LANGUAGES
from descant.score.options import NOTE_OPTIONS, STORED_OPTIONS
from descant.singers.catalogue import singer_named
from descant.svp import shapes
from support.commands import write
from support.files import ROOT

# One kept among a note's attributes, one under a key of its own, and one that no note keeps.
# The last has bounds that no float holds exactly.
OPTIONS = """\
    depth: Annotated[
        float | None,
        OptionRule("number", "How deep.", 0, 3, "steps", bare="2", stored=StoredAs("dF0Left")),
    ] = None
    tone: Annotated[
        str | None, OptionRule("text", "Its tone.", stored=StoredAs("accent", unset=""))
    ] = None
    flourish: Annotated[bool | None, OptionRule("switch", "A flourish.")] = None
    linger: Annotated[float | None, OptionRule("number", "How long.", 0.01, 0.3)] = None

"""
LANGUAGE = """\
    "esperanto": Language(
        tag="eo",
        espeak_voice="eo",
        other_names=("epo",),
        singer="SOLARIA",
        phoneset="ipa",
        spelling=SpellingRules(esperanto.split, esperanto.stress),
        common_words="kaj estas ni vi",
        articles="la",
        sections=SectionNames(verse="strofo", chorus="rekantaĵo"),
        word_for_and="kaj",
        elision=Elision("s$", "^ku"),
        vocaloid_number=9,
    ),
"""
SPELLING = """\
import re

from descant.lyrics.stress import stresses_around


def split(word):
    return re.findall("[^aeiou]*[aeiou](?:[^aeiou]+$)?", word) or [word]


def stress(syllables):
    return stresses_around(max(len(syllables) - 2, 0), len(syllables))
"""


def insert(path, text, before):
    source = path.read_text(encoding="utf-8")
    assert source.count(before) == 1
    write(path, source.replace(before, text + before))


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The folder from which to import a Descant that has the trial records."""
    top = tmp_path_factory.mktemp("extended")
    for name in ("server", "grammar"):
        shutil.copytree(ROOT / name, top / name)
    package = top / "server" / "descant"
    insert(package / "score" / "options.py", OPTIONS, before="    def over(")
    table = package / "lyrics" / "languages.py"
    insert(table, LANGUAGE, before='    "korean": Language(')
    insert(table, "from descant.lyrics import esperanto\n", before="Script = ")
    write(package / "lyrics" / "esperanto.py", SPELLING)
    return top / "server"


def python(source, *arguments, cwd=ROOT):
    ran = subprocess.run(
        [sys.executable, "-m", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(source)},
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_the_trial_records_work_everywhere(extended):
    python(extended, "pytest", "-q", "-pno:cacheprovider", Path(__file__).with_name("trials.py"))


def test_they_change_nothing_that_is_stored_for_other_songs(extended, tmp_path):
    stored = []
    for source in (ROOT / "server", extended):
        folder = tmp_path / str(len(stored))
        for notes in ("C4{vibrato=2} D4{rap} E4{detune=5} F4", "C4{vibrato=1} r:3"):
            write(folder / "a.song", f"lead: {notes} |\n")
            python(source, "descant", "build", "a.song", cwd=folder)
        files = [each for each in folder.rglob("*") if each.suffix in (".svp", ".json")]
        stored.append(sorted(each.read_bytes() for each in files))
    assert len(stored[0]) > 2
    assert stored[0] == stored[1]


def test_records_keep_the_released_options_in_their_places():
    assert list(NOTE_OPTIONS)[:5] == ["vibrato", "detune", "phonemes", "language", "rap"]


@pytest.mark.parametrize("stored", STORED_OPTIONS.values(), ids=STORED_OPTIONS)
def test_a_plain_note_holds_each_option_unset(stored):
    note = shapes.note(0, 1, 60, "la")
    holder = note["attributes"] if stored.is_attribute else note
    assert holder.get(stored.key, stored.unset) == stored.unset


@pytest.mark.parametrize("name", LANGUAGES)
def test_each_language_has_a_singer_who_sings_it(name):
    singer = singer_named(LANGUAGES[name].singer, name)
    assert singer.is_known
    assert singer.sings(name)


def test_the_reference_lists_each_option_and_language():
    page = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    rows = page.partition("| Option | Values |")[2].partition("\n\n")[0]
    assert re.findall(r"(?m)^\| `(\w+)`", rows) == [*NOTE_OPTIONS, "loudness"]
    sentence = page.partition("The languages are")[2].partition(".")[0]
    assert re.findall(r"`(\w+)`", sentence) == list(LANGUAGES)
