"""Makes one named change to a saved song, for a caller that does not hold the file open."""

import re
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from descant.actions.check import Checked, Source, check
from descant.actions.config import Config
from descant.actions.fix import fix_all
from descant.actions.versions import diff_of
from descant.compose.drafting import DRAFTED
from descant.host.locks import locked
from descant.ide import new_words, song_edits
from descant.ide.refactor.draft_melody import draft_within
from descant.ide.refactor.transpose import transpose_section, transpose_song
from descant.ide.song_edits import Block
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.parser import with_terminals
from descant.language.parse.plain_text import name_key
from descant.lyrics.japanese import PARTICLES
from descant.lyrics.scripts import script_of
from descant.notate.values import free_text
from descant.source.diagnostics import DescantError, Diagnostic
from descant.source.text import Edit, Span, apply_edits
from descant.source.wording import listed, quoted

Action = Literal[
    "replace_section",
    "insert_section",
    "remove_section",
    "set",
    "lyrics",
    "transpose",
    "replace",
    "fix",
]
_OF_THE_MUSIC = ("replace_section", "lyrics", "replace")
_DRAFT_MARK = re.compile(f"{DRAFTED} (chords|melody|chords and melody)")


class SongEdit(NamedTuple):
    action: Action
    section: str | None = None
    # Among the sections of one name, from 1.
    occurrence: int | None = None
    text: str = ""
    before: str | None = None
    after: str | None = None
    setting: str = ""
    value: str = ""
    voice: str | None = None
    semitones: int = 0
    old: str = ""


class SongChange(NamedTuple):
    checked: Checked
    diff: str
    # Those that the edit brought.
    diagnostics: list[Diagnostic]


def edit_song(path: Path, edit: SongEdit, config: Config) -> SongChange:
    """Make a change and save the song, even with errors, which a later change can mend."""
    with locked(path):
        before = check(Source.of_file(path), config, hints=True)
        _refuse_past_limits(before)
        old, new = before.source.decoded.text, _edited(before, edit, config)
        after = check(before.source.with_text(new), config, hints=True)
        _refuse_past_limits(after)
        if new != old:
            after.source.save()
    known = Counter((found.code, found.message) for found in before.analysis.diagnostics)
    fresh = []
    for found in after.analysis.diagnostics:
        known[found.code, found.message] -= 1
        if known[found.code, found.message] < 0:
            fresh.append(found)
    return SongChange(after, diff_of(old, new), fresh)


def _refuse_past_limits(checked: Checked) -> None:
    for found in checked.analysis.diagnostics:
        if found.code in ("limit", "not-a-song"):
            raise DescantError(found.message)


def _edited(checked: Checked, edit: SongEdit, config: Config) -> str:
    if edit.action == "fix":
        return fix_all(checked, config)[0].source.decoded.text
    edits = _edits(checked.analysis, edit)
    text = apply_edits(checked.source.decoded.text, edits)
    if edit.action != "lyrics":
        return text
    [(start, _), added], *_ = edits
    return apply_edits(text, draft_within(analyse(text), Span(start, start + len(added))))


def _edits(analysis: Analysis, edit: SongEdit) -> list[Edit]:
    name = edit.section or edit.before or edit.after
    occurrence = edit.occurrence
    if name and edit.action in _OF_THE_MUSIC and _is_written_once(analysis, name):
        occurrence = occurrence or 1
    block = song_edits.find_section(analysis, name, occurrence)
    named = block if name else None
    match edit.action:
        case "replace_section":
            return song_edits.replace_section(analysis, _no_longer_drafted(block), edit.text)
        case "insert_section":
            return song_edits.insert_section(analysis, edit.text, named, bool(edit.before))
        case "remove_section":
            return song_edits.remove_section(analysis, block)
        case "set":
            return song_edits.change_setting(analysis, block, edit.setting, _value(edit))
        case "lyrics":
            return new_words.replace_lyrics(analysis, block, edit.text, edit.voice)
        case "transpose" if block.heading:
            return transpose_section(analysis, block.heading.offset, edit.semitones)
        case "transpose":
            return transpose_song(analysis, edit.semitones)
    try:
        return song_edits.replace_text(
            analysis, named, _as_written(analysis, named, edit.old), edit.text
        )
    except song_edits.NotThere:
        if edits := new_words.replace_sung(analysis, named, edit.old, edit.text):
            return edits
        raise


def _value(edit: SongEdit) -> str:
    """A setting's value as notation. A title is plain text, in which a `#` starts no comment."""
    value = edit.value.strip()
    is_title = edit.setting.strip(" :").lower() == "title"
    return free_text(value) if is_title and "#" in value and value[0] != '"' else value


def _is_written_once(analysis: Analysis, name: str) -> bool:
    """Whether every later section of this name only repeats the first."""
    key = name_key(name).strip("[]")
    later = [b for b in song_edits.blocks_of(analysis) if name_key(b.name) == key][1:]
    return all(
        block.copies == key
        and all(isinstance(line.statement, syntax.Setting | None) for line in block.lines)
        for block in later
    )


def _no_longer_drafted(block: Block) -> Block:
    # The last line marks where the section ends.
    kept = [line for line in block.lines[:-1] if not _DRAFT_MARK.fullmatch(line.typed.strip())]
    return block._replace(lines=kept + block.lines[-1:])


def _may_have_a_reading(char: str) -> bool:
    return script_of(char) == "han" or char in PARTICLES


def _as_written(analysis: Analysis, within: Block | None, old: str) -> str:
    """The text to replace, with the readings that follow its kanji in the song.

    They would otherwise stay, and be sung for the new word.
    """
    if not any(map(_may_have_a_reading, old)):
        return old
    its_reading = with_terminals("<READING>?").pattern
    words = [
        "".join(
            re.escape(char) + (its_reading if _may_have_a_reading(char) else "") for char in word
        )
        for word in old.split()
    ]
    text = analysis.index.text[within.start : within.end] if within else analysis.index.text
    found = list(re.finditer(r"\s+".join(words), text))
    for read in with_terminals("(<HAN>{2,16})<READING>").finditer(text):
        if any(read.start() < edge < read.end(1) for each in found for edge in each.span()):
            raise DescantError(f"{quoted(read[0])} has one reading. Replace the whole word")
    forms = list(dict.fromkeys(each[0] for each in found))
    if forms[1:]:
        shown = listed([quoted(form) for form in forms[:10]])
        raise DescantError(f"{quoted(old)} stands as {shown}. Send more of the text around it")
    return forms[0] if forms else old
