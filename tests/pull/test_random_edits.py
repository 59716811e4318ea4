"""Whatever is edited, the song comes back with just those notes, and with nothing frozen.

Checked apart from the proof. `DESCANT_SEEDS` runs more seeds.
"""

import os
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descant.language.analysis import analyse
from descant.pull import WantedNote, rewritten
from descant.score.breath_timing import without_breaths
from descant.score.model import Origin
from descant.score.options import AT_THE_END, AT_THE_START
from descant.score.performance import performed
from descant.score.swing import STRAIGHT
from descant.source.text import Edit, apply_edits
from pull.random_edits import made_alike, random_changes, random_pronunciations
from support.strategies import songs

HERE = Path(__file__).parent
SONGS = [*sorted((HERE.parents[2] / "examples").glob("*.song")), *sorted(HERE.glob("*.song"))]
SLACK = Fraction(1, 10)
SEEDS = range(max(int(os.environ.get("DESCANT_SEEDS", 0)) // 100, 1))


def check(text, random, count):
    """Two pulls, so that the second meets the first one's exceptions."""
    before = analyse(text)
    for _ in range(2):
        changes = random_changes(before.score, random, count)
        if random.random() < 0.4:
            changes = made_alike(before.score, changes)
        still_has = random_pronunciations(before.score, random)
        after = analyse(rewritten(before, changes, still_has=still_has))
        assert after.ok
        assert "stale-exception" not in [found.code for found in after.diagnostics]
        pairs = check_notes(before, after, changes)
        check_marks(before, after, changes)
        assert idle_breaths(after) <= idle_breaths(before), after.index.text
        check_pronunciations(before, after, changes, still_has)
        check_nothing_is_frozen(before, after, pairs, random)
        check_other_sections_are_left_alone(before, after, changes)
        before = after


def wanted_notes(voice, changes):
    """Each note that a voice is to have, in order, with its old index."""
    edits = changes.get(voice.name, [])
    edited = {edit.index for edit in edits}
    wanted = [
        (WantedNote(note.onset, note.end, note.pitch, note.lyric), index)
        for index, note in enumerate(voice.notes)
        if index not in edited
    ]
    return sorted(wanted + [(edit.wanted, edit.index) for edit in edits if edit.wanted])


def check_notes(before, after, changes):
    """Returns each note that is still there, as it was and as it is."""
    pairs = []
    scores = (performed(before.score), performed(after.score), before.score, after.score)
    for old, new, was_written, written in zip(*(each.voices for each in scores), strict=True):
        edited = {edit.index for edit in changes.get(old.name, [])}
        wanted = wanted_notes(old, changes)
        delay = max([0, *(note.options.delay or 0 for note in was_written.notes)])
        late = delay * max(tempo.bpm for tempo in before.score.tempos) / 60 * 1.001
        for at, (note, (goal, index)) in enumerate(zip(new.notes, wanted, strict=True)):
            assert note.lyric == goal.lyric
            assert note.pitch == goal.pitch or note.origin is Origin.BREATH
            assert abs(note.onset - goal.onset) <= SLACK + late, "start"
            assert abs(note.end - goal.end) <= SLACK + late, "end"
            if index is None:
                continue
            was, now = was_written.notes[index], written.notes[at]
            if index not in edited:
                near = {number for _, number in wanted[max(at - 1, 0) : at + 3]}
                is_near = not {None, *edited}.isdisjoint({*near, *range(index - 1, index + 3)})
                is_last = at + 2 >= len(wanted) and after.score.end > before.score.end
                follows_a_new_one = at and wanted[at - 1][1] in {None, *edited}
                check_unedited(before.score, was, now, is_near or is_last, follows_a_new_one)
            is_breath = Origin.BREATH in (was.origin, now.origin)
            if not is_breath and not leaves_its_section(after.score, old.notes[index], note):
                pairs.append((old.notes[index], note))
    return pairs


def check_unedited(score, was, now, is_beside_a_change, follows_an_edit):
    """A note is written exactly as it was, unless a change beside it leaves no way to."""
    is_breath = Origin.BREATH in (was.origin, now.origin)
    if not is_beside_a_change:
        assert (was.origin is Origin.BREATH) == (now.origin is Origin.BREATH), "breath"
    elif is_breath:
        return
    assert now.options.delay == was.options.delay, "delay"

    def may_swing(time):
        is_swung = any(at.start <= time < at.end and at.swing != STRAIGHT for at in score.sections)
        return is_beside_a_change and is_swung and (time % 1).denominator in (2, 4)

    # A note may have been put in the rest that its delay makes.
    gives_way = follows_an_edit and was.options.delay and now.onset > was.onset
    assert now.onset == was.onset or gives_way or may_swing(was.onset), "start"
    is_cut_anew = is_beside_a_change and (was.options.breath or now.options.breath)
    assert now.end == was.end or is_cut_anew or may_swing(was.end), "end"


def idle_breaths(analysis):
    """How many notes have a `{breath}` that makes no `br`."""
    return sum(
        bool(note.options.breath) and (following is None or following.origin is not Origin.BREATH)
        for voice in analysis.score.voices
        for note, following in pairwise([*voice.notes, None])
    )


def check_pronunciations(before, after, changes, still_has):
    """A note has the phonemes that its project has kept, and a new word has no others."""
    for old, new in zip(performed(before.score).voices, after.score.voices, strict=True):
        for now, (_, index) in zip(new.notes, wanted_notes(old, changes), strict=True):
            if index is None or not (was := old.notes[index]).options.phonemes:
                continue
            if "phonemes" in still_has.get((old.name, index), ()):
                assert now.options.phonemes == was.options.phonemes, after.index.text
            elif was.lyric != now.lyric:
                assert now.options.phonemes is None, after.index.text


def check_marks(before, after, changes):
    """Each mark is still sung by its note, or by another of its word or of its beats."""
    for old, new in zip(before.score.voices, after.score.voices, strict=True):
        edits = dict(changes.get(old.name, ()))
        for index, note in enumerate(old.notes):
            marks = note.options.only({*AT_THE_START, *AT_THE_END} - {"breath"}).stated()
            stated = {pair for pair in marks.items() if pair[1]} | set(note.options.levels or ())
            if not stated or (wanted := edits.get(index, note)) is None:
                continue
            start, end = min(note.onset, wanted.onset), max(note.end, wanted.end)
            near = [each for each in new.notes if start - 4 < each.end and each.onset < end + 4]
            found = {pair for each in near for pair in each.options.stated().items()}
            assert found >= stated, after.index.text
    kept = ("dynamics", "say ", "studio:", "language:", "follow", "harmonize")
    for line in before.index.text.splitlines():
        assert line in after.index.text or not any(word in line for word in kept)


def leaves_its_section(score, was, now):
    return any(was.onset < section.start <= now.onset for section in score.sections)


def check_nothing_is_frozen(before, after, pairs, random):
    """Notes that shared a pitch or a syllable still do, but for the field that was pulled."""
    pitches, words = {}, {}
    for was, now in pairs:
        if was.pitch == now.pitch and not is_on_an_exception(before, was.span):
            pitches.setdefault(was.span, set()).add(now.span)
        is_kept = was.lyric == now.lyric and typed(before, was) == typed(after, now)
        is_kept = is_kept and not (
            was.lyric == "-" and writes_the_hold_it_kept(before, after, was, now)
        )
        if is_kept and was.lyric_span and not is_on_an_exception(before, was.lyric_span):
            words.setdefault(was.lyric_span, set()).add(now.lyric_span)
    for first, *others in (*pitches.values(), *words.values()):
        assert not others, (after.text_of(first), after.index.text)
        assert not is_on_an_exception(after, first), (after.text_of(first), after.index.text)

    # And a word that is then changed in the text does reach them all.
    # A word in place of a `_` would change which of its source's a copy keeps.
    holds = {now.lyric_span for _, now in pairs if now.lyric == "-"}
    places = [each for [each] in words.values() if after.index.text[each.start].isascii()]
    if places := [each for each in places if each not in holds]:
        place = random.choice(places)
        again = analyse(apply_edits(after.index.text, [Edit(place, '"zebra"')]))
        for old, new in zip(after.score.voices, again.score.voices, strict=True):
            # A new word can change which notes a range takes, and whether a breath fits.
            sung = {note.onset: note.lyric == "zebra" for note in without_breaths(new.notes)}
            assert any(sung.values()) == any(was.lyric_span == place for was in old.notes)
            for was in (note for note in without_breaths(old.notes) if note.onset in sung):
                assert sung[was.onset] == (was.lyric_span == place)


def writes_the_hold_it_kept(before, after, was, now):
    """Whether a copy's own words have come to write a `_` that they had kept from their source."""
    if not (was.lyric_span and now.lyric_span):
        return False
    old, new = heading_over(before, was.lyric_span), heading_over(after, now.lyric_span)
    return new > old and not is_on_an_exception(after, now.lyric_span)


def heading_over(analysis, span):
    return sum(line.startswith("[") for line in analysis.index.text[: span.start].splitlines())


def typed(analysis, note):
    return note.lyric_span and analysis.index.text[slice(*note.lyric_span)]


def is_on_an_exception(analysis, span):
    return analysis.index.line(analysis.index.locate(span.start)[0]).startswith("except ")


def check_other_sections_are_left_alone(before, after, changes):
    """A section is concerned if a changed note or a neighbour is in it, or in its pickup."""
    stretches = []
    for voice in before.score.voices:
        for index, wanted in changes.get(voice.name, ()):
            near = [] if index is None else voice.notes[max(index - 2, 0) : index + 3]
            stretches += [(note.onset, note.end) for note in (*near, wanted) if note]
    concerned = {
        section.span
        for section in before.score.sections
        if any(section.start - 6 <= end and onset <= section.end + 2 for onset, end in stretches)
    }
    headings = sorted({section.span for section in before.score.sections})
    for heading, following in pairwise(headings):
        if heading.end and heading not in concerned:
            assert before.index.text[heading.start : following.start].strip() in after.index.text


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("count", [2, 20])
@pytest.mark.parametrize("path", SONGS, ids=lambda path: path.stem)
def test_edits_to_whole_songs(path, count, seed):
    check(path.read_text(encoding="utf-8"), Random(f"{path.stem} {count} {seed}"), count)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(songs(), st.integers(0, 1000), st.integers(1, 8))
def test_edits_to_generated_songs(song, seed, count):
    check(song.text, Random(seed), count)


DOUBLED = "lead: C4=a{breath} r D4=b E4=c | F4:4=d |\nalto: follow lead unison {delay=20ms}\n"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("C4=a{breath} r", "C4=a C4=br", "breath"),
        ("C4=a{breath} r", "C4:15/16=a{breath} r:17/16", "end"),
        ("20ms", "30ms", "delay"),
        (" {delay=20ms}", "", "delay"),
    ],
)
def test_the_check_sees_a_breath_or_a_delay_that_changed(old, new, fault):
    before = analyse(DOUBLED)
    check_notes(before, before, {})
    with pytest.raises(AssertionError, match=fault):
        check_notes(before, analyse(DOUBLED.replace(old, new)), {})


def test_the_check_sees_a_held_vowel_that_is_frozen():
    song = "[A]\nlead: C4 D4 r:2 |\nlyrics: oh _\n[B] like A\n"
    before, after = analyse(song), analyse(song + "except lead@1.2: =_ -> =_\n")
    with pytest.raises(AssertionError, match="'_'"):
        check_nothing_is_frozen(before, after, check_notes(before, after, {}), Random(0))
