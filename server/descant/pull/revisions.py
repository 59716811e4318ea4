"""Changes to the lines that write the notes: what they give, and which of them did harm."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import groupby
from typing import Any, NamedTuple

from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import SyllableKind
from descant.notate.typed import TypedSyllable
from descant.pull.goals import word_heads
from descant.pull.layout import (
    NoteLayout,
    WorkingNote,
    WorkingNotes,
    WorkingPlaying,
    by_onset,
    sound_alike,
)
from descant.pull.part_diffs import PartDiff
from descant.score.model import Origin
from descant.score.options import NoteOptions
from descant.score.time import Fraction


class NoteWish:
    """What is wanted of one note. An added one is not `written`, a removed one not `wanted`."""

    def __init__(
        self,
        voice: str,
        written: WorkingNote | None,
        wanted: WorkingNote | None,
        sung: WorkingNote | None,
    ) -> None:
        self.voice = voice
        self.written = written
        self.wanted = wanted
        self.notes = [note for note in (written, wanted) if note]
        self.note = self.notes[0]
        # Whether this pull changes it. An earlier exception is no reason to edit its source.
        self.is_touched = not sound_alike(sung, wanted)
        # The options that this pull gives it, and with None those that it takes away.
        self.new_options = _differences(sung.options, wanted.options) if sung and wanted else ()
        # The options in which an exception makes it differ from the note that is written.
        self.excepted = _differences(written.options, sung.options) if written and sung else ()
        # The added notes beside it, which are taken to be shared as it is.
        self.additions: list[NoteWish] = []
        # For an added note: the neighbour that has it among its additions.
        self.anchor: NoteWish | None = None
        # For an added note: its neighbour's `lyrics:` line serves voices that lack it.
        self.needs_own_word = False
        # For both halves of a note that a new `&` is to cut: that note.
        self.cut_from: LaidNote | None = None

    @property
    def shared_options(self) -> NoteOptions:
        """An added note's options, less those that it has from its neighbour's exception."""
        excepted = self.anchor.excepted if self.anchor else ()
        return self.note.options.without([name for name, _ in excepted])

    @property
    def is_derived(self) -> bool:
        """Whether it is written for another voice, which this one follows."""
        line = self.written and self.written.laid and self.written.laid.line
        writer = line.statement if line else None
        return isinstance(writer, syntax.Notes) and name_key(writer.voice.text) != self.voice

    @property
    def is_retimed(self) -> bool:
        if self.written is None or self.wanted is None:
            return True
        written, wanted = self.written, self.wanted
        return bool(self.new_options) or (written.onset, written.end) != (wanted.onset, wanted.end)


def _differences(old: NoteOptions, new: NoteOptions) -> tuple[tuple[str, Any], ...]:
    if old == new:
        return ()
    pairs = zip(NoteOptions._fields, old, new, strict=True)
    return tuple((name, value) for name, was, value in pairs if value != was)


class Aspect(Enum):
    """What a revision changes."""

    PITCH = "pitch"
    WORD = "word"
    # When a note starts and ends, whether it is there at all, and the marks that move with that.
    RHYTHM = "rhythm"
    # Bars in which no written note is left, so that a line can state them whole.
    BARS = "bars"


class Revision(NamedTuple):
    """A change to the text, and the notes that it must reach. It is made whole or not at all."""

    aspect: Aspect
    wishes: Sequence[NoteWish]


def wishes_of(
    voice: str, written: WorkingNotes, sung: WorkingNotes, goal: WorkingNotes
) -> list[NoteWish]:
    """A wish for each of a voice's notes, in order of time. The lists are matched by number."""
    before, wanted = ({note.number: note for note in notes} for notes in (sung, goal))
    wishes = [
        NoteWish(voice, note, wanted.get(note.number), before.get(note.number)) for note in written
    ]
    wishes += [
        NoteWish(voice, None, note, before.get(note.number)) for note in goal if note.is_added
    ]
    return sorted(wishes, key=lambda wish: wish.note.onset)


def _aspects_by_wish(revisions: Iterable[Revision]) -> dict[NoteWish, set[Aspect]]:
    aspects: dict[NoteWish, set[Aspect]] = defaultdict(set)
    for aspect, wishes in revisions:
        for wish in wishes:
            aspects[wish].add(aspect)
    return aspects


def with_whole_words(
    voices: Mapping[str, Sequence[NoteWish]], revisions: Sequence[Revision]
) -> list[Revision]:
    """Drop the revisions that would change part of a word, and leave the rest to an exception."""
    if not any(revision.aspect is Aspect.WORD for revision in revisions):
        return list(revisions)
    aspects = _aspects_by_wish(revisions)
    held_back = {
        wish
        for wishes in voices.values()
        for word in _written_and_wanted_words(wishes)
        if any(_has_word_left_over(each, aspects[each]) for each in word)
        for wish in word
    }
    return [
        revision
        for revision in revisions
        if revision.aspect is not Aspect.WORD or held_back.isdisjoint(revision.wishes)
    ]


def _written_and_wanted_words(wishes: Sequence[NoteWish]) -> Iterator[list[NoteWish]]:
    """The notes of each word as it is written, and of each as it is wanted."""
    written = [(wish, wish.written) for wish in wishes if wish.written]
    wanted = [(wish, wish.wanted) for wish in wishes if wish.wanted]
    for side in (written, sorted(wanted, key=lambda pair: pair[1].onset)):
        heads = word_heads([note for _, note in side])
        for _, word in groupby(zip(heads, side, strict=True), lambda pair: pair[0]):
            yield [wish for _, (wish, note) in word if note.sings.kind is not SyllableKind.VOWEL_ON]


def _has_word_left_over(wish: NoteWish, aspects: set[Aspect]) -> bool:
    if wish.written and wish.wanted:
        return wish.written.sings != wish.wanted.sings and Aspect.WORD not in aspects
    return aspects.isdisjoint((Aspect.RHYTHM, Aspect.BARS))


def revised(
    voices: Mapping[str, Sequence[NoteWish]], revisions: Sequence[Revision]
) -> dict[str, list[WorkingNote]]:
    """The notes that the text is to write, before its exceptions, with these revisions made."""
    aspects = _aspects_by_wish(revisions)
    # A note that an exception removes has its syllable changed along with the others.
    syllables = {
        wish: next(each.wanted.syllable for each in wishes if each.wanted)
        for aspect, wishes in revisions
        if aspect is Aspect.WORD
        for wish in wishes
        if not wish.wanted
    }
    found = {}
    for voice, wishes in voices.items():
        notes = (_revised(wish, aspects[wish], syllables.get(wish)) for wish in wishes)
        found[voice] = by_onset(filter(None, notes))
    return found


def _revised(
    wish: NoteWish, aspects: set[Aspect], unsung: TypedSyllable | None
) -> WorkingNote | None:
    """One note with some of its aspects revised. None if the lines are not to write it."""
    note, wanted = wish.note, wish.wanted
    is_retimed = not aspects.isdisjoint((Aspect.RHYTHM, Aspect.BARS))
    if wanted is None:
        # Nobody hears its pitch, so that may change with its source's.
        return None if is_retimed else note._replace(syllable=unsung or note.syllable, follows=True)
    if wish.written is None:
        follows = Aspect.RHYTHM in aspects and wish.anchor is not None and wish.anchor.is_derived
        attached = wanted.attached or wish.needs_own_word
        added = wanted._replace(changed=True, attached=attached, follows=follows or wanted.follows)
        added = added._replace(options=wish.shared_options)
        return _as_cut(added, wish.cut_from) if is_retimed else None
    if note.pitch != wanted.pitch and wish.is_derived:
        note = note._replace(follows=True)
    elif Aspect.PITCH in aspects:
        note = note._replace(pitch=wanted.pitch)
    if Aspect.WORD in aspects:
        note = note._replace(syllable=wanted.syllable, changed=True)
    if is_retimed:
        note = note._replace(onset=wanted.onset, end=wanted.end, home=wanted.home, changed=True)
        note = note._replace(options=note.options._replace(**dict(wish.new_options)))
        return _as_cut(note, wish.cut_from)
    return note


def _as_cut(note: WorkingNote, whole: LaidNote | None) -> WorkingNote:
    if whole is None:
        return note
    piece = whole.clone()
    piece.cut_from, piece.origin = whole, Origin.CUT if note.is_added else whole.origin
    return note._replace(laid=piece, attached=False)


class Mishap(NamedTuple):
    """A place where the text does not give what it should."""

    voice: str
    onset: Fraction
    # The downbeat of the section that writes it.
    home: Fraction
    # Of the note that should be there, if only its pitch or its word is wrong.
    number: int | None
    aspect: Aspect


def mishaps_in(diffs: Sequence[PartDiff]) -> list[Mishap]:
    """Where a text is still wrong. Words are written last, so they count once notes are right."""
    wrong = [diff for diff in diffs if diff.has_wrong_notes]
    if wrong:
        return [mishap for diff in wrong for mishap in _note_mishaps(diff)]
    return [
        Mishap(diff.voice, goal.onset, goal.home, goal.number, Aspect.WORD)
        for diff in diffs
        for goal in diff.goal
        if goal.onset in diff.wrong_word_onsets
    ]


def _note_mishaps(diff: PartDiff) -> Iterator[Mishap]:
    current, goal = ({note.onset: note for note in notes} for notes in (diff.current, diff.goal))
    for onset in {**current, **goal}:
        now, wanted = current.get(onset), goal.get(onset)
        if now and wanted and now.music == wanted.music:
            continue
        if now and wanted and now.end == wanted.end:
            yield Mishap(diff.voice, onset, wanted.home, wanted.number, Aspect.PITCH)
        else:
            yield Mishap(diff.voice, onset, diff.playing.start, None, Aspect.RHYTHM)
    if len(current) < len(diff.current):
        yield Mishap(diff.voice, diff.playing.start, diff.playing.start, None, Aspect.RHYTHM)


def blameless(
    layout: NoteLayout, revisions: Sequence[Revision], mishaps: Iterable[Mishap]
) -> list[Revision]:
    """Drop the likeliest causes of each mishap, or all revisions if no mishap has a suspect."""
    suspects: dict[Hashable, set[int]] = {}
    for number, (aspect, wishes) in enumerate(revisions):
        for wish in wishes:
            for note in wish.notes:
                for place in _places_of(layout, wish.voice, note):
                    suspects.setdefault((aspect, place), set()).add(number)

    charged: set[Hashable] = set()
    for mishap in mishaps:
        known = ([key for key in keys if key in suspects] for keys in _leads(layout, mishap))
        charged.update(next(filter(None, known), ()))
    if not charged:
        return []
    guilty = {number for key in charged for number in suspects[key]}
    return [revision for number, revision in enumerate(revisions) if number not in guilty]


class _SharedBar(NamedTuple):
    """A bar of a section, which is the same bar in all of that section's copies."""

    original: object
    number: int | None


def _bars_at(layout: NoteLayout, onset: Fraction, home: Fraction) -> set[_SharedBar]:
    """The bars that hold a note. A pickup is in two: its own section's, and where it sounds."""
    playings = (layout.playing_at(time) for time in (onset, home))
    return {_shared_bar(each, each.bars.at(onset - each.start)) for each in playings}


def _shared_bar(playing: WorkingPlaying, bar: int) -> _SharedBar:
    original = playing.section.layers[0]
    return _SharedBar(original, playing.section.first_bar_in(original) + bar)


def _places_of(layout: NoteLayout, voice: str, note: WorkingNote) -> Iterator[Hashable]:
    """The keys under which `_leads` looks for a revision of this note."""
    yield voice, note.number
    for bar in _bars_at(layout, note.onset, note.home):
        yield bar
        yield bar._replace(number=None)
    # A note that is held into another section is written there too.
    last = layout.playing_at(note.end)
    if last.start > note.home:
        yield _shared_bar(last, 0)


def _leads(layout: NoteLayout, mishap: Mishap) -> Iterator[list[Hashable]]:
    """Where to look for the cause, from the nearest place outwards."""
    yield [(mishap.aspect, (mishap.voice, mishap.number))]
    here = _bars_at(layout, mishap.onset, mishap.home)
    beside = {
        bar._replace(number=bar.number + step)
        for bar in here
        if bar.number is not None
        for step in (-1, 1)
    }
    for places in (here, beside, {bar._replace(number=None) for bar in here}):
        for aspects in ({Aspect.BARS}, {Aspect.RHYTHM, mishap.aspect}):
            yield [(aspect, place) for aspect in aspects for place in places]
