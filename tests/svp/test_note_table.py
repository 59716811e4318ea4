"""The quick ways from a score to a project's bytes and its state equal the plain ones."""

from pathlib import Path

import pytest

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.project.compile import compile_song
from descant.merge.state import state_of_project, state_of_song
from descant.svp import document
from support.files import EXAMPLES

AWKWARD = r"""
title: "\"notes\": []"
audio: "a.wav"
voice lead: "100% \"pitch\": 0" english {mode.notes=50}
voice silent: "Mai"
lead: C4="%d" D4="%s\"" E4{vibrato=0.123456 detune=0}="空" x="😀" |
lead: (C4 D4 E4 F4 G4 A4 B4 C5 D5 E5 F5):4 |
lead: C4{phonemes="%d \"onset\": 0 \"lyrics\": \"\""} D4{language=japanese detune=-9} r:2 |
alto: r:4 | A3:4 |
"""


@pytest.mark.parametrize(
    "text", [AWKWARD, "chords: C |", *(path.read_text(encoding="utf-8") for path in EXAMPLES)]
)
def test_bytes_and_state_are_those_of_the_json(text):
    checked = check(Source.of_text(text), Config())
    assert not checked.analysis.errors
    compiled = compile_song(checked, Path())
    assert compiled.dumped() == document.dump(compiled.as_json())
    read = state_of_project(document.load(compiled.dumped()))
    stated = state_of_song(checked.analysis.score, compiled)
    assert [part._replace(key="", defaults=(), pickups={}) for part in stated.parts] == [
        part._replace(key="") for part in read.parts
    ]
