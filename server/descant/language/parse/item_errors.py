"""Says what is wrong with the items that the parser passed over.

A `_report_…` function that gives a bool tries one explanation, and says whether it reported it.
"""

import re
from collections.abc import Sequence

from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, notes_among, notes_of, tune_of
from descant.language.parse.other_notations import GuessContext, NoteGuess, guesses
from descant.language.parse.parser import parse_line, terminal, with_terminals
from descant.language.parse.syntax import Broken, Line, SoundKind
from descant.language.parse.vocabulary import DYNAMICS_FORMS
from descant.source.diagnostics import Fix, Report, rewrite
from descant.source.text import Edit
from descant.source.wording import closest, quoted

_ANOTHERS_TUNE = (
    "`like` goes after a heading, and keeps each voice's notes. To give a tune to another voice, "
    "write its notes here, in the octave that it sings."
)
_NOTE_FORMS = "A note looks like `C4`, `F#4:1.5` or `5,`; `r` is a rest and `-` holds on."
_ZERO_LENGTH = re.compile(r":(?:-.*|[0.]+(?:/.*)?|[0-9]+/0+)(?:[={].*)?$")
_COMMENT_SIGN = re.compile(r"(?://+|#+(?![#0-9]|[A-G][0-9])) *")
_HAS_NOTES = "<PITCH>|<BAR>"
_ARROW = " *(?:<ARROW>|-{0,2}>) *"
_OPTIONS = r"<OPEN_OPTIONS>(?:<STRING>|[^}])*<CLOSE_OPTIONS>"
_TIED = re.compile(r"([^\s()|~:={]+)([^\s()|~]*)\s?~[\s()|]*(\1)(?=[\s():|~]|$)", re.IGNORECASE)


def report_broken_items(line: Line, sets_unit: bool, report: Report) -> None:
    """Report what the parser passed over on a line, with a fix where one is known."""
    statement = line.statement
    inside_options = _report_options(line, report)
    broken = [item for item in line.parsed.broken if item not in inside_options]
    if isinstance(statement, syntax.Except) and _report_arrow(line, broken, report):
        return
    if isinstance(statement, syntax.Tune):
        uses_degrees = any(notes_of(line, SoundKind.DEGREE))
        _report_notes(line, broken, GuessContext(uses_degrees, sets_unit), report)
    elif isinstance(statement, syntax.Lyrics):
        for item in _adjacent(line, broken):
            _report_lyric(line, item, report)
    elif isinstance(statement, syntax.Dynamics):
        for run in _adjacent(line, broken):
            _report_mark(line, run, report)
    else:
        is_chords = isinstance(statement, syntax.Chords)
        for run in _adjacent(line, broken):
            _report_timed(line, run, is_chords, report)


def _adjacent(line: Line, broken: Sequence[Broken]) -> list[Broken]:
    """Join broken items that have only spaces between them, since they are one mistake."""
    text = line.plain.text
    runs: list[Broken] = []
    for item in broken:
        if runs and runs[-1].end <= item.start and not text[runs[-1].end : item.start].strip():
            runs[-1] = Broken(text[runs[-1].start : item.end], runs[-1].start, item.end)
        else:
            runs.append(item)
    return runs


def _report_options(line: Line, report: Report) -> set[Broken]:
    """Report each `{…}` that holds something broken, and give the items that this explains."""
    inside: set[Broken] = set()
    for block in with_terminals(_OPTIONS).finditer(line.plain.text):
        held = {item for item in line.parsed.broken if block.start() < item.start < block.end()}
        if held and not isinstance(line.statement, syntax.Lyrics):
            inside |= held
            span = line.between(*block.span())
            mended = re.sub(r"\s*:\s*", "=", re.sub(r"(?<=\d),(?=\d)", ".", block.group()))
            fixes = [rewrite(span, mended)] if _reads_as_notes(f"C4{mended}") else []
            message = "Options are written as `{vibrato=1.2 rap}`."
            report.add("bad-option", message, span, fixes=fixes)
    return inside


def _reads_as_notes(text: str) -> bool:
    parsed = parse_line(f"lead: {text}")
    return isinstance(parsed.statement, syntax.Notes) and not parsed.broken


def _report_arrow(line: Line, broken: Sequence[Broken], report: Report) -> bool:
    """Report an exception's arrow that is misspelled, or touches its notes."""
    found = with_terminals(_ARROW).search(line.plain.text, *line.body)
    if found is None or not any(
        item.start < found.end() and found.start() < item.end for item in broken
    ):
        return False
    span = line.between(*found.span())
    mended = parse_line(line.plain.replaced(*found.span(), " -> ").text)
    is_sound = isinstance(mended.statement, syntax.Except) and not mended.broken
    message = "An exception has one `->`, with a space on both sides, as in `D5 -> E5`."
    report.add("bad-exception", message, span, fixes=[rewrite(span, " -> ")] if is_sound else [])
    return True


def _report_notes(line: Line, broken: list[Broken], around: GuessContext, report: Report) -> None:
    if not broken or _report_misspelled_follow(line, broken, report):
        return
    unexplained = [
        item
        for item in _report_tail(line, broken, report)
        if not (_report_bracket(line, item, report) or _report_tie(line, item, report))
    ]
    runs = _adjacent(line, _report_other_notations(line, unexplained, around, report))
    # `|:` and `:|` are one mistake.
    closing_signs = [run for run in runs if _is_repeat_sign(line, run)][1:]
    for run in (run for run in runs if run not in closing_signs):
        _report_unreadable_note(line, run, report)


def _report_misspelled_follow(line: Line, broken: list[Broken], report: Report) -> bool:
    first = broken[0]
    meant = closest(first.text, ("follow", "harmonize")) if first.start == line.body.start else None
    if meant:
        mended = parse_line(line.plain.replaced(first.start, first.end, meant).text)
        message = f"{quoted(first.text)} is not a note."
        sure = isinstance(mended.statement, syntax.Follow)
        report.add_misspelt("bad-note", message, line.span(first), meant, sure=sure)
    return meant is not None


def _report_bracket(line: Line, item: Broken, report: Report) -> bool:
    if item.text == "(":
        message = "This group has no `)`. A group closes within its bar and its line."
        report.add("bad-group", message, line.span(item))
    elif item.text == ")":
        fix = rewrite(line.span(item), "", sure=False)
        report.add("bad-group", "This `)` closes no group.", line.span(item), fixes=[fix])
    return item.text in ("(", ")")


def _report_tie(line: Line, item: Broken, report: Report) -> bool:
    text = line.plain.text
    if "~" not in item.text or item.text.startswith("="):
        return False
    tilde = text.index("~", item.start)
    first = item.start if tilde > item.start else len(re.sub(r"[^\s(|]*\s*$", "", text[:tilde]))
    fixes = []
    if (tied := _TIED.match(text, first)) and terminal("NOTE").fullmatch(tied[1]):
        # In a chain, each fix takes its own `~` and the next note's pitch, so that none overlap.
        gap = " " if tied.start(3) == tilde + 1 else ""
        edits = (
            Edit(line.between(tied.end(2), tilde + 1), gap),
            Edit(line.between(*tied.span(3)), "-"),
        )
        fixes = [Fix("Hold the note with `-`", edits)]
    message = "A tie is written with `-`, as in `G4 -`, and a slur as in `G4 ~A4`."
    report.add("other-notation", message, line.span(item), fixes=fixes or [_slur_fix(line, item)])
    return True


def _slur_fix(line: Line, item: Broken) -> Fix:
    """Put each `~` of an item against the notes that it slurs, or else take it away."""
    for group in flattened(tune_of(line)) if item.text == "~" else ():
        if type(group) is syntax.Group and group.start == item.end:
            sounds = [note for note in notes_among(group.items) if note.sound.is_sung]
            starts = [line.span(note).start for note in sounds if not note.sound.is_slurred]
            edits = (Edit(line.span(item), ""), *(Edit.insert(start, "~") for start in starts))
            return Fix("Slur each note of the group", edits, sure=False)
    text = line.plain.text
    ahead = re.compile(r"[ |(]*").match(text, item.end)
    assert ahead
    leads_on = item.text.endswith("~") and terminal("NOTE").match("~" + text[ahead.end() :])
    first, *others = item.text.split("~")
    slurred = [f"~{each}" if _reads_as_notes(f"~{each}") else each for each in others]
    edits = (Edit(line.span(item), " ".join(filter(None, [first, *slurred]))),)
    if leads_on:
        edits += (Edit.insert(line.between(ahead.end(), ahead.end()).start, "~"),)
    is_slur = leads_on or "~" in edits[0].text
    return Fix("Write it as a slur" if is_slur else "Remove the `~`", edits, sure=False)


def _guess_for(line: Line, item: Broken, around: GuessContext) -> tuple[NoteGuess, str] | None:
    """Find the guess that makes an item readable, and the whole note as it should be written."""
    before = line.plain.text[max(item.start - 40, 0) : item.start]
    # A suffix is tried on the note that it hangs from.
    owner = re.split(r"[\s(|]", before)[-1] if item.text[0] in "={" else ""
    for guess in guesses(item.text, around):
        if _reads_as_notes(owner + guess.ours):
            return guess, owner + guess.ours
    return None


def _report_other_notations(
    line: Line, broken: list[Broken], around: GuessContext, report: Report
) -> list[Broken]:
    """Report the items that another notation explains, and give the others.

    Items that break the same rule share one error, whose fix mends them all.
    """
    alike: dict[str, list[tuple[Broken, NoteGuess, str]]] = {}
    others = []
    for item in broken:
        if found := _guess_for(line, item, around):
            guess, note = found
            alike.setdefault(guess.why, []).append((item, guess, note))
        else:
            others.append(item)
    for (item, guess, note), *more in alike.values():
        span = line.span(item)
        advice = f": write {quoted(note)}" if guess.ours and guess.sure else ""
        fix = rewrite(span, guess.ours, sure=guess.sure)
        if more:
            edits = (*fix.edits, *(Edit(line.span(each), same.ours) for each, same, _ in more))
            fix = Fix(f"{fix.title}, and {len(more)} more like it", edits, guess.sure)
        label = f"and {len(more)} more on this line" if more else ""
        code = "other-notation" if guess.sure else "bad-note"
        report.add(code, f"{guess.why}{advice}.", span, label, fixes=[fix])
    return others


def _report_unreadable_note(line: Line, item: Broken, report: Report) -> None:
    span, text = line.span(item), item.text
    if text.startswith("{"):
        report.add("bad-option", "Options follow a note or a group, and end with `}`.", span)
    elif text.startswith("="):
        message = 'A syllable follows one note with no space, as in `C4:2=love` or `C4="do!"`.'
        report.add("bad-lyric", message, span)
    elif _ZERO_LENGTH.search(text):
        report.add("bad-length", "A length is a number of beats, more than zero.", span)
    elif _is_repeat_sign(line, item):
        message = "There are no repeat signs: write `x2` after the section's heading."
        report.add("other-notation", message, span)
    elif text.startswith(":"):
        joined = _joined_length(line, item)
        fixes = [Fix("Put it next to its note", (joined,))] if joined else []
        message = "A length comes straight after its note, as in `C4:2`."
        report.add("bad-length", message, span, fixes=fixes)
    elif text[0] + text[-1] in ("[]", "<>"):
        message = "A voice sings one note at a time. Put the others in other voices."
        advice = "Notes that share a beat go in round brackets, and chords on a `chords:` line."
        report.add("bad-note", message, span, help=[advice])
    else:
        advice = _ANOTHERS_TUNE if text.lower().startswith(("like ", "same as ")) else _NOTE_FORMS
        report.add("bad-note", f"{quoted(text)} is not a note.", span, help=[advice])


def _is_repeat_sign(line: Line, item: Broken) -> bool:
    if item.text == ":":
        return "|" in line.plain.text[item.start - 1 : item.end + 1]
    return re.fullmatch(r"%|[xX×*][0-9]+", item.text) is not None


def _joined_length(line: Line, item: Broken) -> Edit | None:
    """Give the edit that puts a length next to its note: `C4 :2` or `C4{rap}:2` to `C4:2…`."""
    text = line.plain.text
    before = text[: item.start].rstrip()
    options = before[before.rfind("{") :] if before.endswith("}") else ""
    before = before.removesuffix(options)
    found = re.compile(r": *([0-9./]+)(?![^\s|)])").match(text, item.start)
    if found and _reads_as_notes(re.split(r"[\s(|]", before)[-1] + f":{found[1]}"):
        return Edit(line.between(len(before), found.end()), f":{found[1]}{options}")
    return None


def _report_tail(line: Line, broken: list[Broken], report: Report) -> list[Broken]:
    """Report a comment or words at the end of the notes, and give the items before them."""
    for index, item in enumerate(broken):
        sign = _COMMENT_SIGN.match(line.plain.text, item.start)
        if sign or item.text.lower().startswith("lyrics:"):
            span = line.between(item.start, line.extent.end)
            if sign:
                edit = Edit(line.between(*sign.span()), "# ")
                if line.plain.text[item.start - 1] != " ":
                    edit = edit._replace(text=" # ")
                # Only words make a comment: `#C4 D4` has notes that must not be lost.
                has_notes = with_terminals(_HAS_NOTES).search(line.plain.text, item.start)
                fix = Fix("Make it a comment", (edit,), sure=not has_notes)
                message = "A comment starts at a `#` with a space on both sides."
                report.add("bad-note", message, span, fixes=[fix])
            else:
                report.add("bad-line", "`lyrics:` starts a line of its own, under its notes.", span)
            return broken[:index]
    return broken


def _report_lyric(line: Line, item: Broken, report: Report) -> None:
    """Report an item among lyrics that can't be read, with the fixes that suit it."""
    span, text = line.span(item), line.plain.text
    if item.text.startswith("-"):
        start, end = len(text[: item.start].rstrip()), len(text) - len(text[item.end :].lstrip())
        around = line.between(start, end)
        held = " _" * len(item.text) + (" " if end < len(text) else "")
        fixes = [
            Fix("Join the syllables with `-`", (Edit(around, "-"),), sure=False),
            Fix("Hold the vowel with `_`", (Edit(around, held),), sure=False),
            Fix("Remove it", (Edit(around, " "),), sure=False),
        ]
        message = "One hyphen joins syllables (`riv-er`), and `_` holds a vowel (`love _`)."
        report.add("bad-lyric", message, span, fixes=fixes)
    elif item.text[0] == '"':
        fix = rewrite(span, "", sure=False)
        message = "This quote is not closed. What stands between quotes is sung on one note."
        report.add("bad-lyric", message, span, fixes=[fix])
    elif item.text[0] == "\ufffd":
        message = "A character was lost here when the file was saved in the wrong encoding."
        report.add("bad-lyric", message, span)
    elif item.text[0] == "&":
        before = "" if text[item.start - 1] == " " else " "
        after = " " if text[item.end :][:1].isalnum() else ""
        fix = rewrite(span, f"{before}and{after}", sure=False)
        advice = "To add a syllable to the tune, put `&` against it: `in &the`, `May-&be`."
        message = "Write `&` as the word that is sung."
        report.add("bad-lyric", message, span, fixes=[fix, *_as_extra(line, item)], help=[advice])
    elif terminal("TIE").match(item.text):
        message = f"`{item.text[0]}` joins two syllables on one note, as in `que~el` or `な~い`."
        fixes = [rewrite(span, "", sure=False)]
        if with_terminals(r"<KANA>\)?$").search(text[max(item.start - 2, 0) : item.start]):
            fixes.insert(0, Fix("Hold the vowel with `ー`", (Edit(span, "ー"),), sure=False))
        report.add("bad-lyric", message, span, fixes=fixes)
    else:
        message = f"Synthesizer V can't sing {quoted(item.text)}. Spell it in Latin letters."
        report.add("bad-lyric", message, span, help=["Text in quotes is passed on as it is."])


def _as_extra(line: Line, sign: Broken) -> list[Fix]:
    """Move a `&` against the next syllable, if there is one: `in & the`, `May&-be`."""
    text = line.plain.text
    end = len(text) - len(text[sign.end :].lstrip(" -"))
    is_joined = "-" in text[sign.end : end]
    written = "-&" if is_joined else "&" if text[sign.start - 1] in " -" else " &"
    if not terminal("EXTRA").match("&" + text[end : end + 2]):
        return []
    edit = Edit(line.between(sign.start, end), written)
    return [Fix("Give the next syllable a note of its own", (edit,), sure=False)]


def _report_timed(line: Line, item: Broken, is_chords: bool, report: Report) -> None:
    """Report something on a line of chords or of a curve that is no chord or point."""
    span = line.span(item)
    if _ZERO_LENGTH.search(item.text):
        report.add("bad-length", "A length is a number of beats, more than zero.", span)
    elif is_chords and re.fullmatch(r":|[xX×*][0-9]+", item.text):
        message = "There are no repeat signs: chords repeat by themselves to fill their section."
        report.add("other-notation", message, span)
    elif not is_chords and re.fullmatch(r"(?:[-+0-9.:/]+,(?: +|$))+", item.text):
        fix = rewrite(span, item.text.replace(",", ""))
        report.add("bad-curve", "Only spaces stand between points.", span, fixes=[fix])
    elif is_chords:
        forms = "A chord looks like `G`, `Em7`, `D/F#` or `V7`; `%` repeats a bar."
        report.add("bad-chord", f"{quoted(item.text)} is not a chord.", span, help=[forms])
    else:
        forms = "A point is a value and the beats until the next, as in `0:8 0.6:4 0`."
        message = f"{quoted(item.text)} is not a point."
        report.add("bad-curve", message, span, fixes=_curve_fixes(line), help=[forms])


def _curve_fixes(line: Line) -> list[Fix]:
    """Mend a curve that is written with ramps, as in `-6>3`, or in marks of dynamics."""
    from descant.language.parse.curve_slips import as_points, is_dynamics

    curve, body = line.statement, line.plain.text[slice(*line.body)]
    assert isinstance(curve, syntax.Curve)
    if is_dynamics(body):
        return [rewrite(line.span(curve.parameter), " dynamics", sure=False)]
    points = as_points(body)
    is_sound = not parse_line(f"lead.pitch: {points}").broken
    return [rewrite(line.body_span, points, sure=False)] if is_sound and points != body else []


def _report_mark(line: Line, item: Broken, report: Report) -> None:
    """Report something on a line of dynamics that is no mark."""
    span = line.span(item)
    if _ZERO_LENGTH.search(item.text):
        report.add("bad-length", "A length is a number of beats, more than zero.", span)
    else:
        advice = [DYNAMICS_FORMS, "Numbers go in a curve, such as `lead.loudness: -6:4 0`."]
        report.add("bad-dynamics", f"{quoted(item.text)} is not a mark.", span, help=advice)
