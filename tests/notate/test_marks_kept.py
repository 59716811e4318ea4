"""Marks reach the text of any music, in copies too, and never get a song refused."""

import random
from fractions import Fraction

import pytest

from descant.language.analysis import analyse
from descant.notate import dynamics
from descant.notate.song import notate
from descant.score.imported import (
    HAIRPIN_END,
    DynamicMark,
    ImportedMusic,
    ImportedTrack,
    PlayedNote,
    SectionMark,
    SwingMark,
)
from descant.score.model import DYNAMIC_MARKS
from descant.score.options import NO_OPTIONS, NoteOptions

SIGNS = [NoteOptions(breath=True), NoteOptions(fermata=True), NoteOptions(accent=True)]
MARKS = [*DYNAMIC_MARKS, *"<<>>", HAIRPIN_END, HAIRPIN_END]


def verse(chance):
    """Four bars of notes, some of them tied over a bar line, with or without a pickup."""
    notes, beat = [], Fraction(chance.choice([-1, 0, 0, 2]))
    while (end := beat + Fraction(chance.choice([1, 1, 2, 2, 3, 6]), 2)) <= 15:
        if chance.random() < 0.85:
            holds = bool(notes) and notes[-1].end == beat and chance.random() < 0.2
            options = chance.choice(SIGNS) if chance.random() < 0.15 else NO_OPTIONS
            pitch, lyric = chance.randint(60, 72), "-" if holds else chance.choice(["oh", "my"])
            notes.append(PlayedNote(beat, end, pitch, lyric, options, is_slurred=holds))
        beat = end
    return notes


def marked_music(seed):
    chance = random.Random(seed)
    form = [chance.randrange(2) for _ in range(4)]
    shared = [
        DynamicMark(Fraction(beat, 2), chance.choice(MARKS))
        for beat in sorted(chance.choices(range(140), k=chance.choice([2, 10, 40])))
    ]
    tracks = []
    for name in ["lead", "alto", "bass"][: chance.randint(1, 3)]:
        tunes = verse(chance), verse(chance)
        notes = [
            note._replace(onset=note.onset + 4 + 16 * turn, end=note.end + 4 + 16 * turn)
            for turn, tune in enumerate(form)
            if name == "lead" or chance.random() < 0.8
            for note in tunes[tune]
        ]
        own = chance.choice([shared, shared, shared[::2], []])
        tracks.append(ImportedTrack(name, notes, is_notated=True, dynamics=own))
    return ImportedMusic(
        "",
        tracks,
        sections=[SectionMark("AB"[tune], 1 + 4 * turn) for turn, tune in enumerate(form)],
        swing=chance.choice(
            [[], [], [SwingMark(Fraction(chance.choice([0, 20])), Fraction(3, 5))]]
        ),
        rest_fermatas=[
            (Fraction(beat), Fraction(beat + 1)) for beat in chance.sample(range(60), 3)
        ],
    )


@pytest.mark.parametrize("seed", range(40))
def test_marks_pass_their_proof_and_bring_no_warning(seed):
    notated = notate(marked_music(seed), mends_gaps=True)
    assert not [remark for remark in notated.remarks if "text leaves out" in remark]
    assert not analyse(notated.text).diagnostics


def test_marks_that_would_be_written_wrongly_are_left_out_and_said(monkeypatch):
    notes = [PlayedNote(Fraction(beat), Fraction(beat + 1), 60, "oh") for beat in range(8)]
    marks = [DynamicMark(Fraction(0), "p"), DynamicMark(Fraction(4), "f")]
    music = ImportedMusic("", [ImportedTrack("lead", notes, dynamics=marks)])
    assert "dynamics: p | f |" in notate(music).text
    monkeypatch.setattr(dynamics, "_bar_text", lambda *_: "p")
    notated = notate(music)
    assert "dynamics" not in notated.text
    assert notated.remarks == ["The text leaves out the dynamics, since bar 2 would change."]
