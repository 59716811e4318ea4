"""Which notes an ornament belongs to, where it is written on a group, a phrase, a tie or a rest."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from descant.language.notes import LaidNote, Pause
from descant.language.option_values import note_options, removal_of, states
from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, tune_of, voice_key
from descant.language.parse.syntax import Line, SoundKind
from descant.score.model import Note
from descant.score.options import AT_THE_END, AT_THE_START, NoteOptions
from descant.source.diagnostics import Fix, Report, likely
from descant.source.text import Edit, Span
from descant.source.wording import listed


def put_on_ends(notes: Sequence[LaidNote], held: LaidNote | None, options: NoteOptions) -> None:
    """Give a group's ornaments to its first and its last note, unless they state their own.

    `held` is the note before the group, if a `-` in the group lengthens it.
    """
    if first := next((note for note in notes if note.pitch), None):
        first.options = first.options.over(options.only(AT_THE_START))
    if last := notes[-1] if notes else held:
        last.options = last.options.over(options.only(AT_THE_END))


def pauses_of(notes: Sequence[Note]) -> list[Pause]:
    """The beats that the notes' fermatas hold."""
    return [Pause(note.held_from, note.end, note.span) for note in notes if note.options.fermata]


def warn_of_first_slide(notes: Sequence[LaidNote], voice: str, report: Report) -> None:
    """Warn of a slide into a voice's first note, unless that is only taken from another voice."""
    if notes and notes[0].options.slide and voice_key(notes[0].line) == voice:
        from descant.language.unfold.pronunciation.marked_words import marked_words

        message = "This is the voice's first note, so there is none to slide from."
        message += " `{scoop}` comes from below."
        marked = next(marked_words(notes), None)
        word = notes[: marked.row.stop] if marked and not marked.row.start else ()
        warn_of_idle("slide", notes[0], message, report, word)


def options_of_silence(
    line: Line, block: syntax.Options, is_tie: bool, report: Report
) -> NoteOptions:
    """Read the options of a `-` that holds a note, or of a rest, and report any that don't fit."""
    options = note_options(line, block, report)
    allowed = AT_THE_END if is_tie else ("fermata",)
    if wrong := [name for name in options.stated() if name not in allowed]:
        what = "A `-` lengthens the note before it, so it" if is_tie else "A rest"
        names = listed([f"`{name}`" for name in allowed], "or")
        message = f"{what} takes no options. Only {names} may stand on it."
        advice = f"Put `{wrong[0]}` on {'that note' if is_tie else 'the note before it'}."
        fix = Fix(f"Remove {listed(wrong)}", (removal_of(line, block, wrong),), sure=False)
        report.add("bad-option", message, line.span(block), fixes=[likely(fix)], help=[advice])
    return options.only(allowed)


def warn_of_idle(
    name: str, note: LaidNote, message: str, report: Report, word: Sequence[LaidNote] = ()
) -> None:
    """Warn that a note's ornament does nothing, and offer to take it out.

    `word` is the notes whose syllables' `{…}` may have given it. The warning stands where the
    ornament is written, since a copy may sing the same note with other words or exceptions.
    """
    if note.doubtful:
        return
    written = note.replaces.span if note.replaces and note.replaces.span else note.span
    blocks = [(note.line, block) for block in _blocks_on(note.line, written)]
    over = [
        (each.words, each.syllable.marks.options)
        for each in word or [note]
        if each.words and each.syllable and each.syllable.marks and each.syllable.marks.options
    ]
    over += [note.sources.exception] if note.sources and note.sources.exception else []
    over = [(line, block) for line, block in over if states(block, name)]
    edits = [_removal(line, block, name) for line, block in blocks + over if states(block, name)]
    fixes = [Fix(f"Remove `{name}`", tuple(edits), sure=False)] if edits else []
    span = over[-1][0].span(over[-1][1]) if over else written
    report.add("idle-mark", message, span, fixes=fixes)


def _removal(line: Line, block: syntax.Options, name: str) -> Edit:
    """Take an option out. An exception that is left with nothing to say goes too."""
    edit, statement = removal_of(line, block, [name]), line.statement
    if edit.text or not isinstance(statement, syntax.Except):
        return edit
    if not any((facts.start, facts.end) == (block.start, block.end) for facts in statement.new):
        return edit
    if len(statement.new) > 1:
        # Its notes are paired in order, so this one must keep its place.
        return edit._replace(text=f"{{{name}=off}}")
    return edit if statement.moved_to else Edit(line.whole_span, "")


def _blocks_on(line: Line, note: Span) -> Iterator[syntax.Options]:
    """The `{…}` on a line that bear on the note at a span: its own, its groups' and its ties'."""
    items, is_held = tune_of(line), False
    first = bisect_right(items, note.start, key=lambda item: line.span(item).end)
    for item in (each for at in range(first, len(items)) for each in flattened(items[at : at + 1])):
        if line.span(item).start > note.start and not is_held:
            return
        if isinstance(item, syntax.NoteItem | syntax.Group):
            start, end = line.span(item)
            holds_it = start <= note.start < end
            if isinstance(item, syntax.NoteItem):
                holds_it = is_held = holds_it or (is_held and item.sound.kind is SoundKind.HOLD)
            if holds_it and item.options:
                yield item.options
        elif isinstance(item, syntax.PhraseUse):
            is_held = False
