"""One named change to a saved song, for a caller that does not hold the file open."""

from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from descant.actions.checking import Checked, Source, check
from descant.actions.fixing import fix_all
from descant.actions.song_files import diff_of
from descant.host.config import Config
from descant.host.locks import locked
from descant.ide import new_words, song_edits
from descant.ide.refactor.draft_melody import draft_within
from descant.ide.refactor.transpose import transpose_section, transpose_song
from descant.language.analysis import Analysis, analyse
from descant.source.diagnostics import DescantError, Diagnostic
from descant.source.text import Edit, Span, apply_edits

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
    new_diagnostics: list[Diagnostic]


def edit_song(path: Path, edit: SongEdit, config: Config) -> SongChange:
    """The song is saved even with errors, which a later change can mend."""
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
        fresh += [found] * (known[found.code, found.message] < 0)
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
    block = song_edits.find_section(analysis, name, edit.occurrence)
    named = block if name else None
    match edit.action:
        case "replace_section":
            return song_edits.replace_section(analysis, block, edit.text)
        case "insert_section":
            return song_edits.insert_section(analysis, edit.text, named, bool(edit.before))
        case "remove_section":
            return song_edits.remove_section(analysis, block)
        case "set":
            return song_edits.change_setting(analysis, block, edit.setting, edit.value)
        case "lyrics":
            return new_words.replace_lyrics(analysis, block, edit.text, edit.voice)
        case "transpose" if block.heading:
            return transpose_section(analysis, block.heading.offset, edit.semitones)
        case "transpose":
            return transpose_song(analysis, edit.semitones)
    try:
        return song_edits.replace_text(analysis, named, edit.old, edit.text)
    except song_edits.NotThere:
        if edits := new_words.replace_sung(analysis, named, edit.old, edit.text):
            return edits
        raise
