"""Fixes a `_`, a slur or a word's next syllable that has nothing to go on from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from operator import ne

from descant.language.notes import VoiceNote
from descant.language.parse import syntax
from descant.language.parse.nodes import full_span, nodes_of, pitch_end
from descant.language.song_fixes.singings import Singing, Singings
from descant.lyrics.gaps import LyricNote, lyric_notes, sounding, words_across
from descant.score.columns import columns_of
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, Note, Origin
from descant.score.time import written_length
from descant.source.diagnostics import Fix, likely
from descant.source.text import Edit, Span
from descant.source.wording import quoted

# Each of its warnings rewrites the whole word, so a longer one is not offered that.
_MOST_NOTES_IN_A_WORD = 32


class GapFixes:
    """Makes the fixes of `nothing-to-continue` for one analysis."""

    def __init__(self, singings: Singings, has_miscount: bool) -> None:
        self._has_miscount = has_miscount
        self._singings = singings
        self._marks_on = cache(_marks_by_offset)
        self._analysis = singings.analysis

    def fixes(self, span: Span) -> list[Fix]:
        """Fix the syllable or the slurred note at a span, wherever a rest comes before it."""
        every = self._analysis.notes_singing(span) or self._analysis.notes_written_at(span)
        silent = [each for each in every if _is_after_rest(each) or _is_held_pickup(each)]
        if not silent:
            return []
        note = silent[0].note
        if note.origin is Origin.SLURRED and note.lyric_span is None and silent == every:
            # A miscount suggests that the words have a syllable for it.
            fixes = list(self._unslurred(span))
            return fixes if self._has_miscount else fixes[::-1]
        # A note can have only one exception.
        is_free = not any(each.note.replaces for each in silent)
        singings = self._singings.of(silent, span) if is_free else []
        singings = [at for at in singings if not at.place or not _touches(at, at.place)]
        sounds = [*self._sung_anew(span), *self._held_through(singings)]
        if note.lyric != HOLD_VOWEL or not singings:
            return sounds
        rests = self._as_rests(singings)
        return [likely(rests), *sounds] if self._opens_its_words(singings[0]) else [*sounds, rests]

    def _unslurred(self, span: Span) -> Iterator[Fix]:
        line, item = self._analysis.written_notes[span.start]
        sign = line.between(item.start, item.start + 1)
        yield Fix("Give it a syllable, with no slur", (Edit(sign, ""),), sure=False)
        rest = "r" + line.typed_between(pitch_end(line, item), item.end)
        yield Fix("Make it a rest", (Edit(full_span(line, item), rest),), sure=False)

    def _opens_its_words(self, singing: Singing) -> bool:
        """Whether a `_` stands where a verse lacks a syllable, and not after one that it holds."""
        note = singing.note
        return not singing.place or singing.notes[singing.place - 1].words is not note.words

    def _as_rests(self, singings: Sequence[Singing]) -> Fix:
        """Leave out each note, with those that go on holding its vowel."""
        rows = []
        for each in singings:
            stop = each.place + 1
            while stop < len(each.notes) and each.notes[stop].holds_vowel and _touches(each, stop):
                stop += 1
            signs = " ".join(["=_"] * (stop - each.place))
            rows.append(each.exception(f"{signs} -> r"))
        return Fix("Make it a rest in this section", self._singings.added(rows), sure=False)

    def _held_through(self, singings: Sequence[Singing]) -> Iterator[Fix]:
        if not singings or not all(each.place for each in singings):
            return
        rows = []
        for each in singings:
            before = each._replace(place=each.place - 1)
            is_taken = self._singings.has_exception(each.section, before.note.span)
            if before.note.pitch is None or is_taken:
                return
            rows.append(before.exception(f":{written_length(each.note.onset - before.note.onset)}"))
        yield Fix("Hold the note before through the rest", self._singings.added(rows), sure=False)

    def _sung_anew(self, span: Span) -> Iterator[Fix]:
        """Rewrite the word that has a syllable at a span, so that all of it sounds."""
        if span not in self._words:
            return
        notes, word = self._words[span]
        changed = sounding(word)
        places = [note.lyric_span for note in notes if note.lyric_span]
        # A word that runs into a repeat has one text for several notes.
        is_repeated = len(set(places)) < len(places)
        if is_repeated or not any(notes[index].lyric_span == span for index in changed):
            return
        word = [changed.get(index, each) for index, each in enumerate(word)]
        last = max(index for index, each in enumerate(word) if each.lyric != HOLD_VOWEL)
        edits = []
        for index in range(min(changed), last + 1):
            if place := notes[index].lyric_span:
                later = next((each for each in word[index + 1 :] if each.lyric != HOLD_VOWEL), None)
                # A `+` that stays one needs no hyphen before it.
                joins = later and later.lyric == NEXT_SYLLABLE != (later.syllable or later.lyric)
                edits.append(self._rewritten(place, word[index], bool(joins)))
            elif index in changed:
                return
        shown = quoted(" ".join(edit.text.strip() for edit in edits))
        yield Fix(f"Write {shown}, so that it sounds", tuple(edits), sure=False, is_likely=True)

    def _rewritten(self, place: Span, note: LyricNote, joins_next: bool) -> Edit:
        line = self._analysis.line_at(place.start)
        assert line
        marks = self._marks_on(line).get(place.start)
        text = "_" if note.lyric == HOLD_VOWEL else note.syllable or note.lyric
        is_attached = not isinstance(line.statement, syntax.Lyrics)
        if note.phonemes and note.lyric != HOLD_VOWEL:
            # On a note, one symbol in brackets would be read as a second word.
            is_ambiguous = is_attached and " " not in note.phonemes
            text = (f'"{text}"' if is_ambiguous else text) + f"[{note.phonemes}]"
        if marks:
            place = place.through(line.span(marks))
            text += self._analysis.text_of(line.span(marks.options)) if marks.options else ""
        if joins_next:
            return Edit(place, f"{text}-")
        if is_attached or not text.isascii():
            return Edit(place, text)
        around = self._analysis.index.text
        before = " " if around[place.start - 1].isalnum() else ""
        after = around[place.end : place.end + 1]
        return Edit(place, before + text + (" " if after.isalnum() or after in ("_", "&") else ""))

    @cached_property
    def _words(self) -> dict[Span | None, tuple[list[Note], list[LyricNote]]]:
        """Each word that goes on after a rest, by the syllables that follow its rests."""
        words = {}
        for voice in reversed(self._analysis.score.voices):
            onsets, ends, _, lyrics, _ = columns_of(voice.notes)
            for first, stop in words_across(lyrics, [True, *map(ne, onsets[1:], ends)]):
                if (length := stop - first) > _MOST_NOTES_IN_A_WORD:
                    continue
                # An editor's notes are made as they are asked for. The one before shows a rest.
                notes = list(voice.notes[max(first - 1, 0) : stop])
                sung = lyric_notes(voice._replace(notes=notes), self._as_typed)
                word = notes[-length:], sung[-length:]
                for note, lyric in zip(*word, strict=True):
                    if lyric.after_rest:
                        words[note.lyric_span] = word
        return words

    def _as_typed(self, note: Note) -> str:
        return self._analysis.text_of(note.lyric_span).strip("-－‐ ") if note.lyric_span else ""


def _marks_by_offset(line: syntax.Line) -> dict[int, syntax.WordMarks | None]:
    syllables = (node for node in nodes_of(line) if isinstance(node, syntax.Syllable))
    return {line.span(each).start: each.marks for each in syllables}


def _is_after_rest(sung: VoiceNote) -> bool:
    voice, note = sung
    place = bisect_left(voice.notes, note.onset, key=lambda each: each.onset)
    is_sign = note.lyric in (HOLD_VOWEL, NEXT_SYLLABLE)
    return is_sign and (not place or voice.notes[place - 1].end != note.onset)


def _is_held_pickup(sung: VoiceNote) -> bool:
    note = sung.note
    return note.lyric == HOLD_VOWEL and note.lyric_span is not None and note.until_downbeat > 0


def _touches(singing: Singing, place: int) -> bool:
    """Whether one of a singing's notes starts as the one before it ends."""
    return singing.notes[place - 1].end == singing.notes[place].onset
