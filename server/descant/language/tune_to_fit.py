"""Reads notes as a tune for words, with where its phrases start, and as the words that it sings."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from descant.fitting.stranded import Heard, Stranded, stranded_words
from descant.fitting.tune import FitNote, Slur, Tune
from descant.language.notes import Binding, LaidNote, Miscount
from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.language.unfold.words.extra_syllables import gap_between
from descant.lyrics.stress import Stress
from descant.lyrics.syllables import Gap, is_spelled, stresses
from descant.score.time import Bars, Clock, Fraction
from descant.source.text import Span

# In beats.
_REST = Fraction(1, 2)
# The note before a pickup is at least so many times as long as each note of it.
_LONGER = 2


def tune_to_fit(
    section: AnalysedSection, miscount: Miscount, notes: Sequence[LaidNote], clock: Clock
) -> Tune:
    """The notes that wait for words, with their slurs. A copy may well hold what it copies."""
    older = _older_notes(section, miscount.voice)
    waiting = set(notes)
    sources: list[LaidNote | None] = []
    tune: list[FitNote] = []
    before = None
    for note in sorted({*miscount.tune, *notes}, key=lambda note: note.onset):
        is_slur = note.is_slur and before is not None and note not in waiting
        if note.pitch is None or not (note in waiting or is_slur):
            before = None
            continue
        was_held = note.span in older and older[note.span].holds_vowel
        slur = Slur.WRITTEN if is_slur else Slur.LIKELY if was_held else Slur.NONE
        opens_line = before is None or before.line is not note.line
        breath = bool(note.options.breath)
        fitting = FitNote(note.onset, note.end, note.pitch.midi, slur, breath, opens_line)
        tune.append(fitting._replace(opens_words=_opens_words(before, note, older, miscount.lines)))
        sources.append(older.get(note.span))
        before = note
    return Tune(_with_phrases(tune, sources, section.bars, miscount.language), section.bars, clock)


def _older_notes(section: AnalysedSection, voice: str) -> dict[Span, LaidNote]:
    """The notes that a section copies, with their words, by where they are written."""
    copied = section.source.parts.get(voice) if section.source else None
    return {note.span: note for note in copied.notes} if copied else {}


def _opens_words(
    before: LaidNote | None, note: LaidNote, older: Mapping[Span, LaidNote], lines: Sequence[Line]
) -> bool:
    """Whether a `lyrics:` line of the source starts on a note, or one stands above its line."""
    if before is None:
        return False
    if before.span in older and note.span in older:
        first, second = older[before.span].words, older[note.span].words
        return bool(second and second is not first and isinstance(second.statement, syntax.Lyrics))
    return before.line is not note.line and any(
        before.line.offset < line.offset < note.line.offset for line in lines
    )


def _with_phrases(
    tune: Sequence[FitNote], sources: Sequence[LaidNote | None], bars: Bars, language: str
) -> list[FitNote]:
    """Open lines where the older words did, and at a pickup that ends the line of notes before."""
    gaps = [None, *(_gap_before(*pair) for pair in pairwise(sources))]
    opens = [note.opens_line for note in tune]
    for at in range(1, len(tune)):
        if tune[at].opens_line and not tune[at].opens_words:
            pickup = _pickup_before(tune, at, bars)
            if pickup is not None and gaps[pickup] is not Gap.NOTHING:
                opens[pickup] = True
                # Unless the older words show otherwise, those notes may as well end a phrase.
                opens[at] = gaps[at] is Gap.PUNCTUATION or not (
                    gaps[pickup] or _is_weak(sources[at - 1], language)
                )
    return [
        note._replace(
            opens_line=(is_open and gap is not Gap.NOTHING) or note.opens_words,
            is_first_written=note.opens_line,
            opens_clause=gap is Gap.PUNCTUATION,
            goes_on=_goes_on(before, source, language),
        )
        for note, is_open, gap, (before, source) in zip(
            tune, opens, gaps, pairwise([None, *sources]), strict=False
        )
    ]


def _gap_before(before: LaidNote | None, note: LaidNote | None) -> Gap | None:
    """How the older words broke between two notes, if they show it. A capital is like a comma."""
    if not (before and note and before.syllable and note.syllable and before.words and note.words):
        return None
    if note.holds_vowel or before.syllable.joins_next or note.syllable.joins_previous:
        return Gap.NOTHING
    text = note.syllable.text
    if isinstance(note.words.statement, syntax.Lyrics):
        gap = gap_between((before.words, before.syllable), (note.words, note.syllable))
        if before.words is not note.words or gap is Gap.PUNCTUATION:
            return gap
    if text[:1].isupper() and text.partition("'")[0] != "I":
        return Gap.PUNCTUATION
    return None


def _goes_on(before: LaidNote | None, note: LaidNote | None, language: str) -> bool:
    """Whether the older words were clearly in mid-phrase between two notes."""
    gap = _gap_before(before, note)
    return gap is Gap.NOTHING or (gap is None and _is_weak(before, language))


def _is_weak(note: LaidNote | None, language: str) -> bool:
    """Whether a note sings a word such as `the`, with which no phrase ends."""
    if not (note and note.syllable) or note.syllable.joins_previous:
        return False
    return _stress_of(note.syllable, language) is Stress.WEAK


def _stress_of(syllable: syntax.Syllable, language: str) -> Stress:
    is_word = syllable.kind is syntax.SyllableKind.WORD and is_spelled(syllable.text)
    return stresses([syllable.text], language)[0] if is_word else Stress.FREE


def _pickup_before(tune: Sequence[FitNote], at: int, bars: Bars) -> int | None:
    """The first of the notes that lead into one, after a rest or a long note in the bar before."""
    if tune[at].onset - tune[at - 1].end >= _REST:
        return None
    bar_line = bars.start(bars.at(tune[at - 1].onset))
    longest = Fraction(0)
    for first in range(at - 1, 0, -1):
        before, note = tune[first - 1], tune[first]
        if note.onset <= bar_line:
            break
        longest = max(longest, note.end - note.onset)
        is_apart = note.onset - before.end >= _REST or before.breath
        if note.slur is Slur.NONE and (is_apart or before.end - before.onset >= _LONGER * longest):
            return first
    return None


def stranded_in(section: AnalysedSection, binding: Binding) -> list[tuple[Line, Stranded]]:
    """The words of some `lyrics:` lines that a rest parts from their phrase, as they are sung."""
    sung = section.sung_parts(1).notes.get(binding.voice, ())
    lines = set(binding.lines)
    notes = [note for note in sung if note.words in lines or note.holds_vowel]
    said_on = [note.words for note in notes if note.words and not note.holds_vowel]
    found = stranded_words(_as_heard(section, binding, notes))
    return [(said_on[each.after_rest], each) for each in found]


def _lines_unlike(older: Mapping[Span, LaidNote], notes: Sequence[LaidNote]) -> set[Line | None]:
    """The lines of words that add, cut or hold a note where the older words did not."""
    unlike, line = set[Line | None](), None
    for note in notes:
        line = line if note.holds_vowel else note.words
        source = older.get(note.span)
        if not source or note.is_later_piece or (note.holds_vowel and not source.holds_vowel):
            unlike.add(line)
    return unlike


def _as_heard(section: AnalysedSection, binding: Binding, notes: Sequence[LaidNote]) -> list[Heard]:
    older, language = _older_notes(section, binding.voice), section.language_of(binding.voice)
    heard: list[Heard] = []
    said = None
    recounted = _lines_unlike(older, notes) if len(binding.lines) > 1 else set(binding.lines)
    for before, note in zip([None, *notes], notes, strict=False):
        if note.syllable and note.words and not note.holds_vowel:
            written = note.words, note.syllable
            gap = gap_between(said, written) if said else Gap.BAR_OR_LINE
            if said and said[0] is note.words and gap is Gap.BAR_OR_LINE:
                gap = Gap.SPACE
            opens_line = before is None or before.line is not note.line
            stress = _stress_of(note.syllable, language)
            source = older.get(before.span) if before else None
            goes_on = _goes_on(source, older.get(note.span), language)
            cues = opens_line, goes_on, _opens_words(before, note, older, binding.lines)
            sung = Heard(note.syllable.text, gap, note.onset, note.end, stress, *cues)
            heard.append(sung._replace(is_counted=note.words not in recounted))
            said = written
        elif heard:
            heard[-1] = heard[-1]._replace(end=note.end)
    return heard
