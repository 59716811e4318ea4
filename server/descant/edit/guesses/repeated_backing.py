"""Reads `like Intro x2`, with new notes twice as long, as the Intro twice under those notes."""

from collections.abc import Iterator, Sequence

from descant.edit.fixes import ChosenFix
from descant.edit.lines import insert_after, last_statement, strand_of
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.time import Fraction
from descant.source.diagnostics import Diagnostic, Fix, Label
from descant.source.text import Edit, apply_edits
from descant.source.wording import count

SHORT_BACKING = "short-backing"
# Each costs an analysis of the whole song.
_MOST_TRIED = 4


def backing_repeated(analysis: Analysis) -> Iterator[ChosenFix]:
    """A fix for each copy whose `x2` just fills it with its source, if that is seen to work."""
    filled = [at for at in _outgrown(analysis) if _rounds(at) == at.written.times]
    for copy in filled[:_MOST_TRIED]:
        heading, source = copy.written.heading, copy.source
        assert heading
        assert source
        assert isinstance(heading.statement, syntax.Heading)
        times = heading.statement.times
        assert times
        start = len(heading.plain.text[: times.start].rstrip())
        edits = [Edit(heading.between(start, times.end), "")]
        if rows := [row for turn in range(1, _rounds(copy)) for row in _again(copy, turn)]:
            edits.append(insert_after(analysis, last_statement(copy), *rows))
        after = analyse(apply_edits(analysis.index.text, edits))
        if after.ok and _is_filled(copy, after.sections[analysis.sections.index(copy)]):
            title = (
                f"Sing [{copy.written.name}] once, over [{source.written.name}] "
                f"{_rounds(copy)} times"
            )
            found = Diagnostic(SHORT_BACKING, _problem(copy), Label(heading.whole_span))
            yield found, Fix(title, tuple(edits), sure=False)


def backing_remarks(analysis: Analysis) -> list[str]:
    """Each copy in which the copied voices stop halfway or sooner, and how to have them go on."""
    return [
        f"Line {analysis.index.locate(copy.written.span.start)[0] + 1}: {_problem(copy)} "
        f"If it should go on, write its lines again there, from `@{copy.source.length + 1}`."
        for copy in _outgrown(analysis)
        if copy.source and (_copied_voices(copy) or _rounds(copy) == copy.written.times)
    ]


def _outgrown(analysis: Analysis) -> list[AnalysedSection]:
    """The copies whose own notes last at least twice as long as their source."""
    return [
        copy
        for copy in analysis.sections
        if copy.source and copy.source.length and not copy.written.copied_range
        if _rounds(copy) > 1 and copy.written.lines_of(syntax.Notes)
        if _copied_voices(copy) or (copy.chords and not copy.written.lines_of(syntax.Chords))
    ]


def _rounds(copy: AnalysedSection) -> int:
    """How often its source fits into it."""
    assert copy.source
    return copy.length // copy.source.length


def _problem(copy: AnalysedSection) -> str:
    assert copy.source
    times = copy.written.times
    again = f", and `x{times}` repeats the whole section, new words and all" if times > 1 else ""
    return (
        f"[{copy.written.name}] has {count(copy.length, 'bar')}, but what it copies of "
        f"[{copy.source.written.name}] has {copy.source.length}{again}."
    )


def _copied_voices(copy: AnalysedSection) -> set[str]:
    """Those that have notes from its source, and no line of its own."""
    assert copy.source
    own = set(map(voice_key, copy.written.lines_of(syntax.Notes, syntax.Follow)))
    return {voice for voice, part in copy.source.parts.items() if part.notes} - own


def _again(copy: AnalysedSection, turn: int) -> Iterator[str]:
    """The copied voices, after so many playings of the source. Chords repeat by themselves."""
    assert copy.source
    voices, begun = _copied_voices(copy), set[object]()
    is_repeated = False
    for line in (line for layer in copy.source.layers for line in layer.lines):
        statement = line.statement
        if isinstance(statement, syntax.Lyrics):
            if voice_key(line) in voices if voice_key(line) else is_repeated:
                yield _typed(line)
        elif isinstance(statement, syntax.Notes):
            is_repeated = voice_key(line) in voices
            label, _, body = _typed(line).partition(":")
            name, _, bar = label.partition("@")
            if is_repeated and (bar.strip().isdecimal() or strand_of(line) not in begun):
                first = int(bar) if bar.strip().isdecimal() else 1
                yield f"{name.strip()}@{first + turn * copy.source.length}:{body}"
                begun.add(strand_of(line))
            elif is_repeated:
                yield _typed(line)


def _typed(line: Line) -> str:
    return line.typed_between(line.extent.start, line.extent.end)


def _is_filled(before: AnalysedSection, after: AnalysedSection) -> bool:
    """Whether the copied voices and chords now come round again, and the other voices are kept."""
    assert before.source
    step = before.bars.start(before.source.length)
    shifts = [step * turn for turn in range(_rounds(before))]
    copied = _copied_voices(before)
    has_its_notes = all(
        _sung(after, voice, [Fraction(0)])
        == _sung(before, voice, shifts if name_key(voice) in copied else shifts[:1])
        for voice in before.parts
    )
    chords = [(at.onset, at.chord) for at in before.chords]
    if not before.written.lines_of(syntax.Chords):
        chords = [(beat + by, chord) for by in shifts for beat, chord in chords if beat < step]
    has_its_chords = chords == [(at.onset, at.chord) for at in after.chords]
    return after.length == before.length and has_its_notes and has_its_chords


def _sung(section: AnalysedSection, voice: str, shifts: Sequence[Fraction]) -> list[object]:
    return [
        (note.onset + by, note.end + by, note.pitch, note.syllable and note.syllable.text)
        for by in shifts
        for note in section.parts[voice].notes
    ]
