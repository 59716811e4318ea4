"""Writes a section that nearly repeats an earlier one as a copy with its differences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from descant.notate.copies import SectionMusic, interval_from
from descant.notate.differences import (
    Patch,
    goes_on,
    is_kept,
    notes_in,
    paired,
    patches_for,
    takes_a_word,
)
from descant.notate.overlays import Overlay, PatchLine, comparable
from descant.notate.rows import BLANK, TextRow, music
from descant.notate.voices import TextNote
from descant.score.model import BREATH
from descant.score.options import NO_OPTIONS
from descant.score.time import Bars, Fraction

# What a line costs its reader, where a note costs 1.
_A_SYLLABLE = 0.6
_A_PATCH = 3.0
_A_FURTHER_LINE = 1.0
_AN_EXCEPTION = 4.0
_MOST_EXCEPTIONS = 3
# The share of a voice's notes that a copy must keep, and of the section's cost that it must save.
_LEAST_KEPT = 0.5
_LEAST_SAVED = 0.2
_SOURCES_COMPARED = 3
_FEWEST_KEPT = 4
_FEWEST_TRANSPOSED = 12
_FURTHEST_TRANSPOSITION = 12


class VoiceChanges(NamedTuple):
    """How a voice differs from the one that it copies."""

    overlay: Overlay
    has_new_words: bool
    patches: Sequence[PatchLine]
    exceptions: Sequence[TextRow]
    # The places among its own notes of those that `&` cuts from the note before.
    extras: frozenset[int]
    # Against writing the voice out.
    saving: float

    def lyrics(self) -> list[str]:
        """Its new words, line by line."""
        lines = self.overlay.lines if self.has_new_words else ()
        return [self.overlay.passage.lyrics(line, self.extras) for line in lines]


class NearCopy(NamedTuple):
    source: SectionMusic
    semitones: int
    changes: Mapping[str, VoiceChanges]
    # The voices that follow another here as they do in the source.
    followers: Sequence[str]
    saving: float

    @property
    def kept(self) -> list[str]:
        return [*self.changes, *self.followers]


def cost_of(section: SectionMusic, names: Iterable[str]) -> float:
    """What it costs a reader to have some voices of a section written out."""
    passages = (section.passages[name] for name in names)
    return sum(len(each.own) * (1 + _A_SYLLABLE * each.voice.has_words) for each in passages)


def best_near_copy(
    section: SectionMusic, sources: Iterable[SectionMusic], bars: Bars
) -> NearCopy | None:
    """The copy that saves the most. None if the section is easier to read in full."""
    ours = _features(section)
    likeliest = nlargest(_SOURCES_COMPARED, sources, key=lambda each: len(ours & _features(each)))
    copies = [copy for source in likeliest if (copy := _near_copy(section, source, bars))]
    return max(copies, key=lambda copy: copy.saving, default=None)


def _features(section: SectionMusic) -> set[object]:
    """The timing of each note with its pitch, and with its word, which are quick to compare."""
    return {
        (name, timing, feature)
        for name, passage in section.passages.items()
        for timing, note in zip(passage.rhythm[1], passage.sounding, strict=True)
        for feature in (note.pitch, note.word.text)
    }


def _near_copy(section: SectionMusic, source: SectionMusic, bars: Bars) -> NearCopy | None:
    if section.meters != source.meters or (source.chart and not section.chart):
        return None
    section = replace(section, key=source.key, unit=source.unit)
    shift, end = bars.start(section.first) - bars.start(source.first), bars.start(section.stop)
    given = {
        name: [
            moved for note in comparable(source, name) if (moved := _later(note, shift)).onset < end
        ]
        for name in source.lines
        if name in section.passages and _rests_agree(section, source, name, shift)
    }
    # A copy of some bars would take the rest of a word that goes on past them.
    for name, notes in given.items():
        if any(map(goes_on, source.passages[name].sounding[len(notes) :][:1])):
            return None
    semitones = _transposition(section, given)
    changes = {}
    for name, notes in given.items():
        sung = [note._replace(pitch=note.pitch and note.pitch + semitones) for note in notes]
        # A following voice would not take an exception.
        may_except = name not in source.followed.values()
        overlay = Overlay(section, name, bars, semitones)
        found = _best_changes(overlay, sung, bars, may_except=may_except)
        if found and found.has_new_words and not found.patches:
            # Words in other lines than the source's would look as if they had slipped.
            overlay.break_at(
                [
                    source.passages[name].own[line.syllables.start].onset + shift
                    for line in source.lines[name]
                    if line.syllables
                ]
            )
            found = _changes(overlay, sung, bars, has_new_words=True, may_except=may_except)
        if found:
            changes[name] = found
    key = source.key.transposed(semitones)
    followers = [
        name
        for name, model in source.followed.items()
        if model in changes and name in section.passages
        if interval_from(section.passages[model], section.passages[name], key)
        == interval_from(source.passages[model], source.passages[name], source.key)
    ]
    if semitones and len(changes) + len(followers) < len(section.passages):
        return None
    silenced = len(source.passages.keys() - section.passages.keys())
    saving = sum(each.saving for each in changes.values()) - _A_PATCH * silenced
    saving += sum(map(eq, section.chart, source.chart))
    is_worthwhile = saving + cost_of(section, followers) > _LEAST_SAVED * cost_of(
        section, section.passages
    )
    return (
        NearCopy(source, semitones, changes, followers, saving)
        if changes and is_worthwhile
        else None
    )


def _later(note: TextNote, beats: Fraction) -> TextNote:
    return note._replace(onset=note.onset + beats, end=note.end + beats)


def _rests_agree(section: SectionMusic, source: SectionMusic, name: str, shift: Fraction) -> bool:
    """Whether a voice has the same fermatas over its rests in two sections."""
    theirs = [(start + shift, end + shift) for start, end in source.passages[name].held_rests]
    return theirs == list(section.passages[name].held_rests)


def _transposition(section: SectionMusic, given: Mapping[str, Sequence[TextNote]]) -> int:
    """The interval at which most of the given notes are sung."""
    intervals = Counter(
        new.pitch - old.pitch
        for name, notes in given.items()
        for old, new in paired(notes, section.passages[name].own)
        if old and new
    )
    semitones, times = max(intervals.items(), key=lambda each: each[1], default=(0, 0))
    is_likely = times >= _FEWEST_TRANSPOSED and abs(semitones) <= _FURTHEST_TRANSPOSITION
    return semitones if is_likely and 3 * times >= 2 * intervals.total() else 0


def _best_changes(
    overlay: Overlay, given: Sequence[TextNote], bars: Bars, *, may_except: bool
) -> VoiceChanges | None:
    """A voice's changes, with the source's words or with all its words anew."""
    pairs = [(old, new) for old, new in paired(given, overlay.notes) if old and new]
    in_tune = [(old, new) for old, new in pairs if old.pitch == new.pitch]
    if len(in_tune) < max(_LEAST_KEPT * len(overlay.notes), 1):
        return None
    reworded = sum(old.word != new.word for old, new in in_tune)
    ways = [False] * (2 * reworded < len(in_tune)) + [True] * (reworded > 0)
    found = (
        _changes(overlay, given, bars, has_new_words=way, may_except=may_except) for way in ways
    )
    return max(filter(None, found), key=lambda changes: changes.saving, default=None)


def _changes(
    overlay: Overlay,
    given: Sequence[TextNote],
    bars: Bars,
    *,
    has_new_words: bool,
    may_except: bool,
) -> VoiceChanges | None:
    passage, wanted = overlay.passage, overlay.notes
    extras = frozenset(_extras(overlay, given) if has_new_words else ())
    joined = _with_extras_joined(wanted, {index + passage.tied for index in extras})
    differing = [
        note
        for pair in paired(given, joined)
        if not is_kept(*pair, has_new_words=has_new_words)
        for note in pair
        if note
    ]
    lines: list[PatchLine] = []
    exceptions: list[TextRow] = []
    cost = _A_SYLLABLE * len(passage.own) * has_new_words + len(extras)
    for patch in patches_for(
        given,
        joined,
        differing,
        bars,
        overlay.downbeat,
        overlay.line_starts,
        states_words=not has_new_words,
    ):
        size = len(notes_in(wanted, patch))
        as_patch = _A_PATCH + size * (
            1 + _A_SYLLABLE * (passage.voice.has_words and not has_new_words)
        )
        if may_except and len(exceptions) < _MOST_EXCEPTIONS and as_patch > _AN_EXCEPTION + 2:
            old, new = notes_in(given, patch), notes_in(joined, patch)
            rows = overlay.exceptions(old, new, has_new_words=has_new_words)
            if rows and len(rows) == 1 and len(new) == size:
                exceptions += rows
                cost += _AN_EXCEPTION
                continue
        # A copied note that outlasts the section can be replaced by a shorter one alone.
        if patch.end > overlay.end and wanted[-1].end == overlay.end:
            return None
        written = overlay.patch_lines(Patch(patch.start, min(patch.end, overlay.end)))
        # A pickup's rest would come between a held note and its `-`.
        if written is None or (passage.tied and patch.start < overlay.downbeat):
            return None
        lines += written
        cost += as_patch + _A_FURTHER_LINE * (len(written) - 1)
    patched = {index for line in lines for index in line.syllables}
    kept = len(passage.own) - len(patched)
    saving = len(passage.own) * (1 + _A_SYLLABLE * passage.voice.has_words) - cost
    is_enough = kept >= max(_LEAST_KEPT * len(passage.own), _FEWEST_KEPT) or not differing
    if not is_enough or (saving <= 0 and differing):
        return None
    return VoiceChanges(overlay, has_new_words, lines, exceptions, extras - patched, saving)


def _extras(overlay: Overlay, given: Sequence[TextNote]) -> Iterator[int]:
    """The places of the notes that are the second half of a given note, with a syllable more."""
    own = overlay.passage.own
    whole = {note.onset: note for note in given}
    for index, (first, second) in enumerate(pairwise(own), 1):
        old = whole.get(first.onset)
        if not old or old.end != second.end or 2 * first.end != old.onset + old.end:
            continue
        is_halved = first.end == second.onset and old.pitch == first.pitch == second.pitch
        are_plain = all(takes_a_word(n) and n.options == NO_OPTIONS for n in (old, first, second))
        is_syllable = not goes_on(second) and second.played.lyric != BREATH
        if not (is_halved and are_plain and is_syllable):
            continue
        # Before a rest inside a line, it would be taken for the start of the next phrase.
        line = next(line for line in overlay.lines if index in line)
        following = own[index + 1] if index + 1 in line else None
        runs_on = not following or (following.onset == second.end and not following.is_slur)
        if index > line.start and runs_on:
            yield index


def _with_extras_joined(notes: Sequence[TextNote], extras: set[int]) -> list[TextNote]:
    joined: list[TextNote] = []
    for index, note in enumerate(notes):
        joined.append(joined.pop()._replace(end=note.end) if index in extras else note)
    return joined


def worded_rows(copy: NearCopy) -> list[TextRow]:
    """The rows of the voices that have words. They come before any other voice's notes."""
    worded = {n: each for n, each in copy.changes.items() if each.overlay.passage.voice.has_words}
    reworded = [each for each in worded.values() if each.has_new_words]
    words = {tuple(each.lyrics()) for each in reworded}
    # A shared line of new words is for every copied voice, and for any other notes that wait.
    if len(words) == 1 and len(reworded) == len(worded) == len(copy.source.passages) - len(
        copy.source.followed
    ):
        return _with_new_words(reworded, "lyrics")
    rows: list[TextRow] = []
    is_long = len(worded) > 1 and any(each.patches for each in reworded)
    for name, changes in sorted(worded.items(), key=lambda each: not each[1].has_new_words):
        if changes.has_new_words:
            own = _with_new_words([changes], f"{name} lyrics")
        else:
            own = with_their_words(changes.overlay, changes.patches, "lyrics")
        rows += [BLANK, *own] if is_long and rows and own else own
    return rows


def _with_new_words(voices: Sequence[VoiceChanges], label: str) -> list[TextRow]:
    """The lines of a lyric, each under the patches that fall in it."""
    rows = []
    lines = voices[0].lyrics()
    for number, lyrics in enumerate(lines):
        for changes in voices:
            starts = [line.start for line in changes.overlay.lines[1:]]
            for patch in changes.patches:
                if number == sum(start <= patch.syllables.start for start in starts):
                    rows += patch.rows
        rows += [music(label, lyrics)] if lyrics else []
    return rows


def with_their_words(overlay: Overlay, lines: Sequence[PatchLine], label: str) -> list[TextRow]:
    """The rows of some patches, each with its own words."""
    rows = []
    for line in lines:
        lyrics = overlay.passage.lyrics(line.syllables) if overlay.passage.voice.has_words else ""
        rows += [*line.rows, music(label, lyrics)] if lyrics else line.rows
    return rows


def closing_rows(copy: NearCopy, section: SectionMusic) -> list[TextRow]:
    """The rows that must come after all words: notes without any, silences and exceptions."""
    rows = [
        row
        for changes in copy.changes.values()
        if not changes.overlay.passage.voice.has_words
        for patch in changes.patches
        for row in patch.rows
    ]
    rows += [music(name, "r") for name in copy.source.passages if name not in section.passages]
    return rows + [row for changes in copy.changes.values() for row in changes.exceptions]
