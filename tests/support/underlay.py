"""Fits rows of words to the tune of a small song."""

from descant.edit.word_pieces import as_lyrics
from descant.fitting.tune import FitNote, Slur, Tune
from descant.language.analysis import analyse
from descant.language.underlay import LyricRow, fit_lines
from descant.score.model import Origin
from descant.score.time import Clock


def tune_of(song):
    score = analyse(song).score
    slurs = {True: Slur.WRITTEN, False: Slur.NONE}
    notes = [
        FitNote(note.onset, note.end, note.pitch, slurs[note.origin is Origin.SLURRED])
        for note in score.voices[0].notes
    ]
    return Tune(notes, score.bars(), Clock(score.tempos))


def fitted_song(head, rows, language="english", times=(), may_skip=False):
    """Return the song with its fitted words, the underlay and the tune."""
    tune = tune_of(head)
    starts = times or [None] * len(rows)
    given = [
        LyricRow(as_lyrics(row), language, start=start)
        for row, start in zip(rows, starts, strict=True)
    ]
    underlay = fit_lines(given, tune, may_skip=may_skip)
    return head + "".join(f"lyrics: {row.text}\n" for row in underlay.rows), underlay, tune
