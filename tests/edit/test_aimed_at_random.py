"""Marks and harmonies at random places of whole songs, judged by the score alone."""

import os
import random

import pytest

from descant.actions.aimed_edits import add_expression, add_harmony
from descant.edit.aimed.aim import Aim
from descant.edit.aimed.expression import AimedMark
from descant.language.analysis import analyse
from descant.score.breath_timing import without_breaths
from descant.score.mark_shapes import dynamic_steps
from descant.score.model import notes_of_section
from descant.score.sung_curves import curve_between
from support.files import ROOT, shared
from support.mixed_songs import MixedSong

SEEDS = range(int(os.environ.get("DESCANT_SEEDS", 1)))
SONGS = [*sorted(ROOT.glob("examples/*.song")), *shared("songs/*.song")]


def sung(score):
    return {voice.name: without_breaths(voice.notes) for voice in score.voices}


def tune(notes):
    return [(note.onset, note.duration, note.pitch, note.lyric) for note in notes]


def at(curve, note):
    return curve_between(curve, note.onset, note.onset)[0].value if curve else 0


def breathiness(score, voice, note):
    own = note.options.stated().get("breathiness", 0)
    return own + sum(at(voice.curves.get(name), note) for name in ("breathiness", "breathiness+"))


def level(score, voice, note):
    return at(dynamic_steps(voice.dynamics, score.clock()), note)


def vibrato_and_rap(score, voice, note):
    return note.options.vibrato, bool(note.options.rap)


def some_bars(score, voice, chance):
    """An aim at bars of one playing, and the voice's notes in them."""
    playing = score.section_of(chance.choice(without_breaths(voice.notes)))
    namesakes = [each for each in score.sections if each.name == playing.name]
    notes, bars = notes_of_section(without_breaths(voice.notes), playing), score.bars()
    numbers = [max(bars.at(note.onset) - playing.first_bar, 0) + 1 for note in notes]
    first, last = sorted(chance.choices(numbers, k=2))
    name = f"{playing.name}#{namesakes.index(playing) + 1}"
    inside = [note for note, bar in zip(notes, numbers, strict=True) if first <= bar <= last]
    return Aim(name, bars=f"{first}-{last}"), inside


def some_word(score, voice, chance):
    """An aim at a word in one bar of the song, and the notes that spell it there."""
    notes, bars = without_breaths(voice.notes), score.bars()
    word = chance.choice([note for note in notes if note.lyric.isalpha() and note.lyric_span])
    return Aim(bars=str(bars.at(word.onset) + 1), words=word.lyric.upper()), word


def check_bars(before, after, singer, inside, measure, changed):
    onsets = {note.onset for note in inside}
    for old, new in zip(before.voices, after.voices, strict=True):
        for one, other in zip(without_breaths(old.notes), without_breaths(new.notes), strict=True):
            had, has = measure(before, old, one), measure(after, new, other)
            if old is singer and one.onset in onsets:
                assert has == pytest.approx(changed(had), abs=0.01)
            elif old is singer or not min(onsets) <= one.onset <= max(onsets):
                assert has == pytest.approx(had, abs=0.01)


def expression_step(analysis, singer, chance):
    before, kind = analysis.score, chance.choice(["curve", "level", "rap", "word"])
    aim, meant = (some_word if kind == "word" else some_bars)(before, singer, chance)
    mark = {"curve": "breathiness+.1", "level": "p", "rap": "rap", "word": "scoop=7"}[kind]
    text, notices = add_expression(analysis, [AimedMark(mark, aim._replace(voice=singer.name))])
    result = analyse(text)
    after = result.score
    assert list(map(tune, sung(after).values())) == list(map(tune, sung(before).values()))
    if kind == "curve":
        check_bars(before, after, singer, meant, breathiness, lambda had: had + 0.1)
    elif kind == "rap":
        check_bars(before, after, singer, meant, vibrato_and_rap, lambda had: (had[0], True))
    elif kind == "level" and not any("hairpin" in notice for notice in notices):
        check_bars(before, after, singer, meant, level, lambda _: -2)
    elif kind == "word":
        pairs = list(zip(sung(before)[singer.name], sung(after)[singer.name], strict=True))
        marked = [new for old, new in pairs if old.options != new.options]
        assert all(meant.lyric.casefold().startswith(n.lyric.casefold()[0]) for n in marked)
        assert all(abs(note.onset - meant.onset) < 12 for note in marked)
        assert next(new for old, new in pairs if old == meant).options.scoop == 7
    return result


def harmony_step(analysis, singer, chance):
    before = analysis.score
    aim, meant = some_bars(before, singer, chance)
    manner = chance.choice(["above", "below", "3rd above"])
    result = analyse(add_harmony(analysis, f"{manner} {singer.name}", aim)[0])
    had, has = sung(before), sung(result.score)
    changed = [name for name in has if tune(has[name]) != tune(had.get(name, ()))]
    assert singer.name not in changed
    assert len(changed) <= 1
    for name in changed:
        onsets, old = ({note.onset for note in notes} for notes in (has[name], had.get(name, ())))
        assert old < onsets
        # A range takes whole words, so its edges may move by one.
        assert all(meant[0].onset - 8 <= onset <= meant[-1].end + 8 for onset in onsets - old)
    return result


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("path", SONGS, ids=lambda path: getattr(path, "stem", ""))
def test_edits_reach_their_notes_and_no_others(path, seed):
    edit_at_random(path.read_text(encoding="utf-8"), random.Random(f"{path.name} {seed}"))


@pytest.mark.parametrize("seed", range(10 * len(SEEDS)))
def test_so_they_do_in_songs_that_mix_every_form(seed):
    chance = random.Random(seed)
    texts = (MixedSong(chance).text for _ in range(50))
    edit_at_random(next(text for text in texts if analyse(text).ok), chance)


def edit_at_random(text, chance):
    first = analysis = analyse(text)
    singers = [voice.name for voice in first.score.voices if voice.notes]
    for _ in range(6):
        name = chance.choice([singers[0], *singers])
        singer = next(voice for voice in analysis.score.voices if voice.name == name)
        step = harmony_step if chance.random() < 0.3 else expression_step
        analysis = step(analysis, singer, chance)
        new = {each.code for each in analysis.diagnostics} - {at.code for at in first.diagnostics}
        assert not new
