"""A short song that has only the lines that a gesture can concern, on the same beats.

Other sections give way to empty ones of their length, and other lines of a section to rests.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from descant.edit.differences import edits_between
from descant.edit.lines import last_statement
from descant.edit.settings import settings_of
from descant.ide.gestures.ids import place_of
from descant.ide.gestures.manner import rest_sign
from descant.ide.gestures.reaches import Reach
from descant.language.analysis import Analysis
from descant.language.outline import Reading
from descant.language.parse import syntax
from descant.language.parse.nodes import beat_of, exception_of, notes_of, stated_bar, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, SoundKind
from descant.language.sections import AnalysedSection
from descant.notate.values import exact_number
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note
from descant.source.grouping import grouped
from descant.source.text import Edit, LineIndex, Span

_DECLARATIONS = (syntax.Phrase, syntax.VoiceDeclaration, syntax.Saying)
_GOING_ON = (HOLD_VOWEL, NEXT_SYLLABLE)
_TUNE = (syntax.Notes, syntax.Lyrics)
_BESIDE_THE_TUNE = (syntax.Chords, syntax.Curve, syntax.Dynamics)


class _Row(NamedTuple):
    """A line of the excerpt."""

    text: str
    # The song's line that it is. None if it is made up.
    line: Line | None = None
    # A line of the song that is left out, below which goes what is added below this one.
    stands_for: Line | None = None


class Excerpt:
    """The excerpt's text, and the way back from it into the song."""

    def __init__(self, analysis: Analysis, reaches: Sequence[Reach], is_lean: bool) -> None:
        """One that `is_lean` lacks the `follow` lines whose notes can be left to their rule."""
        self._newline = newline = analysis.index.newline
        rows = list(_rows(analysis, reaches))
        self.left_to_follow = _mere_followers(rows, reaches) if is_lean else set()
        self._rows: list[_Row] = []
        for row in rows:
            if _follower_in(row) not in self.left_to_follow:
                self._rows.append(row)
            elif self._rows:
                self._rows[-1] = self._rows[-1]._replace(stands_for=row.line)
        self._starts = [0, *accumulate(len(row.text) + len(newline) for row in self._rows)]
        self.text = newline.join(row.text for row in self._rows)

    def edits_for(self, new_text: str) -> list[Edit] | None:
        """The song's edits for a new version of the excerpt. None if they touch what is made up."""
        newline = self._newline
        old = LineIndex(self.text + newline)
        edits = [self._in_the_song(edit) for edit in edits_between(old, new_text + newline)]
        return None if None in edits else [edit for each in edits for edit in each or ()]

    def _in_the_song(self, edit: Edit) -> list[Edit] | None:
        """Carry over an edit as whole lines, since those beside it may differ in the song."""
        (start, end), newline, whole = edit.span, self._newline, self.text + self._newline
        first = bisect_right(self._starts, start) - 1
        if start == end == self._starts[first] and edit.text.endswith(newline):
            return self._below(first - 1, edit.text.split(newline)[:-1])
        last = bisect_right(self._starts, max(end - 1, start)) - 1
        text = whole[self._starts[first] : start] + edit.text + whole[end : self._starts[last + 1]]
        if text and not text.endswith(newline):
            last += 1
            text += self._rows[last].text + newline
        old, new = self._rows[first : last + 1], text.split(newline)[:-1]
        edits = []
        for at, row in enumerate(old):
            if at < len(new) and new[at] == row.text:
                continue
            if (line := row.line) is None:
                return None
            if at < len(new):
                edits.append(Edit(Span(line.offset, line.end), new[at]))
            else:
                edits.append(Edit(Span(max(line.offset - len(newline), 0), line.end), ""))
        more = self._below(last, new[len(old) :]) if len(new) > len(old) else []
        return None if more is None else edits + more

    def _below(self, number: int, texts: Sequence[str]) -> list[Edit] | None:
        line = self._rows[number].stands_for or self._rows[number].line
        if number < 0 or line is None:
            return None
        return [Edit.insert(line.end, "".join(self._newline + text for text in texts))]


def _follower_in(row: _Row) -> str | None:
    return voice_key(row.line) if row.line and type(row.line.statement) is syntax.Follow else None


def _mere_followers(rows: Sequence[_Row], reaches: Sequence[Reach]) -> set[str]:
    """The voices that follow others, with no words or exceptions that would need mending."""
    lines = [row.line for row in rows if row.line]
    needed = {name_key(reach.voice.name) for reach in reaches}
    needed.update(
        voice_key(line) or ""
        for line in lines
        if type(line.statement) in (syntax.Lyrics, syntax.Except)
    )
    follows = [
        (name_key(statement.voice.text), name_key(statement.model.text))
        for line in lines
        if type(statement := line.statement) is syntax.Follow
    ]
    while models := {model for voice, model in follows if voice in needed} - needed:
        needed |= models
    return {voice for voice, _ in follows} - needed


def _rows(analysis: Analysis, reaches: Sequence[Reach]) -> Iterator[_Row]:
    notes = [(reach, _words_in(reach, margin=1)) for reach in reaches]
    touched = {section for reach in reaches for section in _sections_under(analysis, reach)}
    touched.update(analysis.section_of(note) for reach in reaches for note in _words_in(reach))
    kept = _with_sharers(analysis, touched)
    opening, *headed = analysis.sections
    reading = opening.reading.after(opening.length)
    readings: dict[AnalysedSection, Reading] = {}
    for section in headed:
        readings[section] = reading
        reading = reading.past(section.written, section.length)
    sources = {section.source for section in kept}
    reached = 0
    for section in analysis.sections:
        if section not in kept:
            kinds = (*_DECLARATIONS, syntax.Setting) if section is opening else _DECLARATIONS
            yield from _as_rows(_of_the_song(section, kinds))
            continue
        first_bar = analysis.bars.at(section.start)
        if section is not analysis.played_sections[0] and first_bar > reached:
            yield from _gap(analysis, range(reached, first_bar), readings[section])
            beats = exact_number(section.start - analysis.bars.start(reached))
            yield from (_Row(f"{voice}: r:{beats}") for voice in _holding_on(analysis, section))
        reached = first_bar + section.length * section.written.times
        yield from _as_rows(filter(None, [section.written.heading]))
        is_alone = not section.source and section not in sources
        lines = _passage(analysis, section, notes) if is_alone else None
        yield from _shortened(analysis, section, lines) if lines else _as_rows(section.body)
    if (end := analysis.score.bar_count()) > reached:
        yield from _gap(analysis, range(reached, end), reading)


def _as_rows(lines: Iterable[Line]) -> Iterator[_Row]:
    return (_Row(line.typed, line) for line in lines)


def _of_the_song(section: AnalysedSection, kinds: tuple[type, ...]) -> Iterator[Line]:
    """Those of a section's lines of some kinds that hold for the rest of the song."""
    length = section.written.settings.get("bars")
    for line in section.body:
        if type(line.statement) in kinds and not (length and length.line is line):
            yield line


def _words_in(reach: Reach, margin: int = 0) -> Sequence[Note]:
    """The notes of the words that sound in a reach, and `margin` more on either side."""
    notes = reach.voice.notes
    first, stop = place_of(reach.voice, reach.start), place_of(reach.voice, reach.end)
    if first and notes[first - 1].end > reach.start:
        first -= 1
    while 0 < first < len(notes) and notes[first].lyric in _GOING_ON:
        first -= 1
    for _ in range(reach.further):
        while stop < len(notes) and notes[stop].lyric in (HOLD_VOWEL, BREATH):
            stop += 1
        stop += 1
    while stop < len(notes) and notes[stop].lyric in _GOING_ON:
        stop += 1
    return notes[max(first - margin, 0) : stop + margin]


def _sections_under(analysis: Analysis, reach: Reach) -> list[AnalysedSection]:
    score = analysis.score
    end = max([reach.end, *(note.end for note in _words_in(reach)[-1:])])
    first, last = map(score.section_number_at, (reach.start, end))
    if last > first and score.sections[last].start == end:
        last -= 1
    return [analysis.section_at(each.span.start) for each in score.sections[first : last + 1]]


def _with_sharers(analysis: Analysis, touched: set[AnalysedSection]) -> set[AnalysedSection]:
    """Some sections, with all that copy them, that they copy, or that use their phrases."""
    found = set(touched)
    for section in touched if analysis.outline.phrases else ():
        for line in analysis.sounded_in(section):
            if type(line.statement) is syntax.Phrase:
                found.update(analysis.sections_sounding(line))
    originals: dict[AnalysedSection, AnalysedSection] = {}
    for section in analysis.sections:
        originals[section] = originals[section.source] if section.source else section
    wanted = {originals[section] for section in found}
    return {section for section, original in originals.items() if original in wanted}


def _gap(analysis: Analysis, bars: range, after: Reading) -> Iterator[_Row]:
    """An empty section over some bars, which leaves a reading in force."""
    meters = [*map(analysis.bars.meter, bars), *after.meter]
    while len(meters) > 1 and meters[-1] == meters[-2]:
        meters.pop()
    yield _Row(f"[Left out from bar {bars.start}]")
    yield _Row(f"bars: {len(bars)}")
    for name, value in settings_of(after._replace(meter=tuple(meters))).items():
        if name != "swing":
            yield _Row(f"{name}: {value}")


def _holding_on(analysis: Analysis, section: AnalysedSection) -> list[str | None]:
    """The voices that open a section with a `-`, which needs something before it."""
    tunes = (line for line in analysis.sounded_in(section) if type(line.statement) is syntax.Notes)
    return [
        voice for voice, lines in grouped(tunes, voice_key).items() if _opens_with_a_tie(lines[0])
    ]


def _opens_with_a_tie(line: Line) -> bool:
    first = next(notes_of(line), None)
    return first is not None and first.sound.kind is SoundKind.HOLD


def _passage(
    analysis: Analysis, section: AnalysedSection, notes: Sequence[tuple[Reach, Sequence[Note]]]
) -> Sequence[Line] | None:
    """The lines of notes and words that are needed of a section. None if all may be."""
    written = section.written
    tune = written.lines_of(*_TUNE)
    places = {line: at for at, line in enumerate(tune)}
    end = section.start + section.bars.start(section.length)
    needed = []
    for reach, around in notes:
        own = [note for note in around if analysis.section_of(note) is section]
        if not own and not (reach.start < end and section.start < reach.end):
            continue
        lines = [analysis.line_at(note.span.start) for note in own]
        key = name_key(reach.voice.name)
        if not own or written.times > 1 or any(at not in places for at in lines):
            return None
        if any(line and voice_key(line) != key for line in lines):
            return None
        if lines[0] and _opens_with_a_tie(lines[0]):
            lines.append(section.before_in_voice(lines[0]))
        needed += [places[line] for line in lines if line]
        if reach.start < own[0].onset and reach.end > section.start:
            needed.append(0)
        if reach.end > own[-1].onset and reach.start < end:
            needed.append(len(tune) - 1)
    if not needed:
        return None
    return _with_their_words(tune, min(needed), max(needed) + 1)


def _with_their_words(tune: Sequence[Line], first: int, stop: int) -> Sequence[Line]:
    """Widen some lines to the `lyrics:` below them, and to all the notes that those serve."""
    runs = [list(run) for _, run in groupby(range(len(tune)), lambda at: _is_words(tune[at]))]
    for notes, words in pairwise(runs):
        if _is_words(tune[words[0]]) and notes[0] < stop and first <= words[-1]:
            first, stop = min(first, notes[0]), max(stop, words[-1] + 1)
    return tune[first:stop]


def _is_words(line: Line) -> bool:
    return type(line.statement) is syntax.Lyrics


def _shortened(
    analysis: Analysis, section: AnalysedSection, passage: Sequence[Line]
) -> Iterator[_Row]:
    """A section with only one passage of its notes and words."""
    written, last = section.written, last_statement(section)
    tune = written.lines_of(*_TUNE)
    if len(passage) == len(tune):
        yield from _as_rows(section.body)
        return
    by_voice = grouped((line for line in passage if not _is_words(line)), voice_key)
    kept = {*passage, *(at for at in written.exceptions if _concerns(section, at, by_voice))}
    may_grow = section is analysis.sections[-1] and passage[-1] is tune[-1]
    is_heard_whole = may_grow or written.lines_of(syntax.Follow)
    left_out = (*_TUNE, syntax.Except, *(() if is_heard_whole else _BESIDE_THE_TUNE))
    firsts = {lines[0] for lines in by_voice.values()}
    for line in section.body:
        if line in firsts and section.before_in_voice(line) and not stated_bar(line):
            yield _Row(f"{voice_key(line)}: {_lead_in(analysis, section, line)}")
        if line in kept or (line.statement and type(line.statement) not in left_out):
            yield _Row(line.typed, line)
    if "bars" not in written.settings and not may_grow:
        yield _Row(f"{last.indentation}bars: {section.length}", stands_for=last)


def _lead_in(analysis: Analysis, section: AnalysedSection, line: Line) -> str:
    """The items that bring a voice to where a line starts."""
    start = section.timed(line).start
    rest = f"{rest_sign(analysis)}:{exact_number(start)}" if start else ""
    if section is not analysis.played_sections[0] or not section.start:
        return rest
    # Only a note in the pickup keeps the bar that the song has for it.
    return f"... C4:{exact_number(section.start)}=la | {rest}"


def _concerns(
    section: AnalysedSection, exception: Line, lines: Mapping[str | None, Sequence[Line]]
) -> bool:
    """Whether an `except` line is for a beat of some lines of notes, which are by voice."""
    beat = beat_of(exception_of(exception).position, section.bars)
    timed = (section.timed(line).items for line in lines.get(voice_key(exception), ()))
    return any(items and items[0].start <= beat < items[-1].end for items in timed)
