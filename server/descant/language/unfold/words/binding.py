"""Binds words to notes: gives each note its syllable, and checks that they fall as was meant."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from descant.language.notes import EXISTENCE, WORDS, Binding, LaidNote
from descant.language.parse import syntax
from descant.language.parse.nodes import counted_syllables, syllables_of
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.language.unfold.scope import Scope, UnevenWords
from descant.language.unfold.words.cutting import with_extras_cut
from descant.source.diagnostics import Label
from descant.source.wording import quoted

_MOST_BARS = 32
_MOST_IN_A_ROW = 32


class PatchWords(NamedTuple):
    """`lyrics:` lines under `@bar` lines, and one voice's notes on those."""

    notes: Sequence[LaidNote]
    lines: Sequence[Line]

    @property
    def misfit(self) -> int:
        waiting = sum(note.waits_for_words for note in self.notes)
        return abs(waiting - len(counted_syllables(*self.lines)))


def bind(
    scope: Scope,
    voice: str,
    tune: Sequence[LaidNote],
    lines: Sequence[Line],
    *,
    is_under_its_notes: bool,
    earlier: Sequence[Sequence[Line]] = (),
) -> None:
    """Give the lines' syllables to the notes that have none, or that follow another voice.

    `earlier` are a following voice's words in the sections that this one copies.
    """
    if is_under_its_notes:
        notes = [note for note in tune if note.waits_for_words]
    else:
        notes = [note for note in tune if note.takes_syllable]
        for note in notes:
            note.extras, note.is_kept_hold, note.is_lacked_pickup = (), False, False
    judge_marks(scope, lines, lambda other: len(counted_syllables(*other)) == len(notes))
    if earlier:
        notes = _past_earlier_holds(notes, len(counted_syllables(*lines)), earlier)
    has_pickup = bool(earlier) and tune[0].onset < 0 and not _opened_with_hold(tune[0], earlier[0])
    fits = give(scope, tune, notes, lines)
    if has_pickup:
        tune[0].is_lacked_pickup = tune[0].holds_vowel
    scope.work.bindings.append(Binding(voice, notes, tuple(lines), fits, is_under_its_notes))
    if not fits:
        shares = [list(share) for _, share in groupby(notes, lambda note: note.line)]
        keep_uneven(
            scope, voice, notes, lines, shares, tune=tune, is_under_its_notes=is_under_its_notes
        )


def _opened_with_hold(first: LaidNote, lines: Sequence[Line]) -> bool:
    """Whether a following voice's source held a vowel into its first note, by these words."""
    own = counted_syllables(*lines)
    return own[0].kind is SyllableKind.VOWEL_ON if own else first.holds_vowel


def _past_earlier_holds(
    notes: list[LaidNote], syllables: int, earlier: Sequence[Sequence[Line]]
) -> list[LaidNote]:
    """Keep the vowels that a following voice held in its source, if only then its words fit.

    Returns the notes that are left for the words.
    """
    if syllables == len(notes):
        return notes
    for lines in earlier:
        # With no words of its own, it sang its model's.
        sung = [(each, line) for line in lines for each in counted_syllables(line)]
        before = sung if lines else [(note.syllable, note.words) for note in notes]
        if len(before) != len(notes):
            continue
        holds = {
            note: (syllable, line)
            for note, (syllable, line) in zip(notes, before, strict=True)
            if syllable and syllable.kind is SyllableKind.VOWEL_ON
        }
        if len(notes) - len(holds) != syllables:
            break
        for note, (syllable, line) in holds.items():
            note.syllable, note.words = syllable._replace(joins_next=False), line
            note.is_kept_hold = True
        return [note for note in notes if note not in holds]
    return notes


def judge_marks(
    scope: Scope, lines: Sequence[Line], fits: Callable[[Sequence[Line]], bool]
) -> None:
    """Note whether the lines would fit a voice's notes with what is in their brackets sung."""
    if any("[" in line.plain.text or "{" in line.plain.text for line in lines):
        from descant.language.word_marks import judged

        scope.work.marks_are_sung += judged(lines, fits)


def report_no_notes(scope: Scope, lines: Sequence[Line], after_notes: bool) -> None:
    written = [line for line in lines if not line.guessed and syllables_of(line)]
    # An unreadable line among them may have been meant as their notes, or as a `like`.
    if written and not any(line.guessed for line in lines):
        message = "These words have no notes above them."
        if after_notes:
            message = "These words have no notes: none above them is waiting for words."
        advice = "`lyrics:` goes under its notes, or under a heading that copies a section."
        scope.report.add("lyrics-without-notes", message, written[0].body_span, help=[advice])


def report_cut_words(scope: Scope, before: Sequence[LaidNote], after: Sequence[LaidNote]) -> None:
    """Warn where a `@bar` line took one part of a word and left the other."""
    before, after = with_extras_cut(before), with_extras_cut(after)
    intact = set(_joints(after))
    left = {note.span for note in after}
    for joint, pair in _joints(before).items():
        kept = [note for note in pair if note.span in left]
        if joint not in intact and len(kept) == 1 and kept[0].syllable_span:
            where = scope.bar_name_at(pair[1].onset)
            message = f"A `@bar` line cuts a word in two in {where}: {words_of(pair)}."
            advice = "Write the same syllable in the new bar, or replace the whole word."
            scope.report.add("broken-word", message, kept[0].syllable_span, help=[advice])


def give(
    scope: Scope, tune: Sequence[LaidNote], notes: Sequence[LaidNote], lines: Sequence[Line]
) -> bool:
    """Hand out the syllables in order to some notes of a tune. Say whether they came out even."""
    given = extra = 0
    bar_checks: list[tuple[int, Line, syntax.Mark]] = []
    for line in lines:
        assert isinstance(line.statement, syntax.Lyrics)
        scope.work.items.spend(len(line.statement.items) // 4, line.whole_span)
        for item in line.statement.items:
            if type(item) is Syllable:
                if item.is_extra:
                    extra += 1
                    continue
                if given < len(notes):
                    note = notes[given]
                    note.syllable, note.words = item, line
                given += 1
            elif type(item) is syntax.Mark:
                bar_checks.append((given + extra, line, item))
            elif len(item.text) > 1 and item.text[0] == '"':
                message = "A backslash between quotes is written `\\\\`."
                scope.report.add("bad-lyric", message, line.span(item))
    if extra:
        from descant.language.unfold.words.extra_syllables import give_extras

        give_extras(scope, tune, notes, lines)
    if given != len(notes):
        for note in notes:
            note.doubtful |= WORDS
        return False
    if bar_checks and not any(note.doubtful for note in notes):
        if extra:
            own = set(lines)
            notes = [note for note in with_extras_cut(tune) if note.syllable and note.words in own]
        _check_bars(scope, notes, bar_checks)
    return True


def _check_bars(
    scope: Scope,
    notes: Sequence[LaidNote],
    checks: Sequence[tuple[int, Line, syntax.Mark]],
) -> None:
    """Report the first `|` among words that is not at a bar line. Each has its note's index."""
    for index, line, mark in checks:
        if not 0 < index < len(notes):
            continue
        bar = scope.bars.at(notes[index].onset)
        if scope.bars.at(notes[index - 1].onset) == bar:
            sung = [note for note in notes if note.words is line]
            scope.report.add(
                "lyrics-bar",
                f"{words_of([notes[index]])} should start a bar, "
                f"but falls inside {scope.bar_name(bar)}.",
                line.span(mark),
                related=[Label(notes[index].span, "it falls on this note")],
                help=bar_by_bar(scope, sung, [note.syllable for note in sung if note.syllable]),
            )
            # Every later check would fail for the same reason.
            return


def keep_uneven(
    scope: Scope,
    voice: str,
    notes: Sequence[LaidNote],
    lines: Sequence[Line],
    shares: Sequence[Sequence[LaidNote]],
    replaced: int = 0,
    held: int = 0,
    tune: Sequence[LaidNote] = (),
    is_under_its_notes: bool = False,
) -> None:
    """Keep words that did not come out even for `lyrics_count`, which reports them."""
    sure = [line for line in lines if not line.guessed]
    items = (item for line in sure for item in getattr(line.statement, "items", ()))
    is_excused = (
        any(isinstance(item, syntax.Broken) for item in items)
        or not sure
        or len(counted_syllables(*sure)) == len(notes)
        or any(note.doubtful & EXISTENCE for note in notes)
    )
    paired = shares if len(shares) == len(sure) else None
    uneven = UnevenWords(
        scope, voice, notes, sure, paired, is_excused, replaced, held, tune, is_under_its_notes
    )
    scope.work.uneven_words.append(uneven)


def words_of(notes: Sequence[LaidNote]) -> str:
    return quoted(" ".join(as_written(note.syllable) for note in notes if note.syllable))


def _joints(notes: Sequence[LaidNote]) -> dict[tuple[object, ...], tuple[LaidNote, LaidNote]]:
    """Neighbouring syllables of one word, by where they meet and what they are."""
    sung = [
        note for note in notes if note.syllable and note.syllable.kind is not SyllableKind.VOWEL_ON
    ]
    return {
        (second.onset, first.syllable.text, second.syllable.text): (first, second)
        for first, second in pairwise(sung)
        if first.syllable and second.syllable
        if (first.syllable.kind is SyllableKind.WORD and first.syllable.joins_next)
        or second.syllable.continues()
    }


def as_written(syllable: Syllable) -> str:
    """A syllable as a `lyrics:` line would have it."""
    if syllable.kind is SyllableKind.QUOTED:
        return f'"{syllable.text}"'
    return syllable.text.replace(" ", "~") + ("-" if syllable.joins_next else "")


def bar_by_bar(scope: Scope, notes: Sequence[LaidNote], syllables: Sequence[Syllable]) -> list[str]:
    """Show which syllable fell on which note, a row for each bar. `?` is a note with none."""
    rows = []
    pairs = zip_longest(notes, syllables[: len(notes)])
    for bar, sung in groupby(pairs, lambda pair: max(scope.bars.at(pair[0].onset), -1)):
        cells = [f"{note.pitch}={_shown(note, word) if word else '?'}" for note, word in sung]
        rows.append(_row("pickup" if bar < 0 else f"bar {bar + 1}", cells))
    if len(rows) > _MOST_BARS:
        half = _MOST_BARS // 2
        rows[half:-half] = [f"… {len(rows) - _MOST_BARS:,} more bars …"]
    if left_over := syllables[len(notes) :]:
        rows.append(_row("no note", [as_written(word) for word in left_over]))
    return rows


def _shown(note: LaidNote, syllable: Syllable) -> str:
    """A syllable, with the extra ones of its note unless an earlier miscount has shifted them."""
    sung = note.syllables if note.syllable is syllable else [syllable]
    signed = (("&" if each.is_extra else "") + as_written(each) for each in sung)
    return " ".join(signed).replace("- ", "-")


def _row(name: str, cells: list[str]) -> str:
    more = " …" if len(cells) > _MOST_IN_A_ROW else ""
    return f"{name + ':':8} {' '.join(cells[:_MOST_IN_A_ROW])}{more}"
