"""Makes one named change to a saved song, for a caller that does not hold the file open."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from descant.actions.aimed_edits import add_expression, add_harmony
from descant.actions.check import Checked, Source, check, check_untried
from descant.actions.config import Config
from descant.actions.fix import fix_all, guesses_among
from descant.actions.set_setting import Caveat, set_setting
from descant.actions.undo import record_change
from descant.actions.versions import diff_of
from descant.compose.drafting import DRAFTED
from descant.edit import sections
from descant.edit.aimed.aim import Aim
from descant.edit.aimed.expression import AimedMark
from descant.edit.appending import append_lines, where_appended
from descant.edit.carried_on import with_later_sections_kept
from descant.edit.kept_languages import with_languages_kept
from descant.edit.replacing import replace_text
from descant.edit.target_key import key_heard, semitones_to
from descant.edit.word_marks import outdated_phonemes_removed
from descant.edit.words import replace_lyrics
from descant.host.locks import locked
from descant.ide.refactor.new_parts import draft_within
from descant.ide.refactor.transpose import transpose_section, transpose_song
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.singers.casting import cast
from descant.source.diagnostics import DescantError, Diagnostic
from descant.source.text import Edit, Span, apply_edits
from descant.source.wording import count, quoted

Action = Literal[
    "replace_section",
    "insert_section",
    "remove_section",
    "set",
    "lyrics",
    "transpose",
    "replace",
    "append",
    "expression",
    "harmony",
    "fix",
]
_OF_THE_MUSIC = ("replace_section", "lyrics", "replace", "append")
_OF_WHOLE_SECTIONS = ("replace_section", "insert_section", "remove_section")
_PHONEMES = re.compile(r"(?i)phonemes|\S\[")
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
    bars: str | None = None
    words: str | None = None
    # Each has its own aim.
    marks: Sequence[AimedMark] = ()


class SongChange(NamedTuple):
    checked: Checked
    diff: str
    # Those that the edit brought.
    diagnostics: list[Diagnostic]
    # About the file's encoding, each fix that was a guess, and what later sections now state.
    notices: list[str]
    # How many steps can now be undone, or None if this one could not be recorded.
    undo_steps: int | None
    caveat: Caveat | None = None


def edit_song(path: Path, edit: SongEdit, config: Config) -> SongChange:
    """Make a change and save the song, even with errors, which a later change can mend."""
    with locked(path):
        before = check_untried(Source.of_file(path), config, hints=True)
        before.analysis.require_read()
        old, caveat = before.source.decoded.text, None
        if edit.action == "fix":
            mended, applied = fix_all(before, config)
            new, remarks = mended.source.decoded.text, guesses_among(applied)
        elif edit.action == "set":
            section = sections.find_section(before.analysis, edit.section, edit.occurrence)
            new, on_setting, caveat = set_setting(
                before.analysis, section, edit.setting, edit.value, edit.voice, config
            )
            remarks = list(on_setting)
        else:
            new, remarks = _edited(before, edit)
        if edit.action not in ("fix", "transpose") and new != old:
            new, on_languages = _with_languages_kept(before, new, edit, config)
            remarks += on_languages
        after = check(before.source.with_text(new), config, hints=True)
        after.analysis.require_read()
        if new != old:
            after.source.save()
        try:
            steps = record_change(path, _in_words(edit), before.source.stored)
        except DescantError as problem:
            steps = None
            remarks.append(f"This edit can't be undone, since no record was kept: {problem}.")
    known = Counter((found.code, found.message) for found in before.analysis.diagnostics)
    fresh = []
    for found in after.analysis.diagnostics:
        known[found.code, found.message] -= 1
        if known[found.code, found.message] < 0:
            fresh.append(found)
    notices, encoding = after.source.notices(), before.source.decoded.encoding
    if after.source.decoded.encoding != encoding:
        notices.append(f"It is now UTF-8, since {encoding.name} lacks some of its characters.")
    return SongChange(after, diff_of(old, new), fresh, [*notices, *remarks], steps, caveat)


def _in_words(edit: SongEdit) -> str:
    """An edit as the reply to its undo will name it."""
    what = edit.setting or edit.old or edit.voice or ", ".join(at.mark for at in edit.marks)
    details = [quoted(what) if what else "", f"by {edit.semitones}" if edit.semitones else ""]
    details.append(f"to {quoted(edit.value)}" if edit.value and edit.action == "transpose" else "")
    details.append(f"in [{edit.section[:60]}]" if edit.section else "")
    return " ".join(filter(None, [f"edit_song's `{edit.action}`", *details]))


def _with_languages_kept(
    before: Checked, text: str, edit: SongEdit, config: Config
) -> tuple[str, list[str]]:
    singer_of = partial(
        cast, preferred=config.singers, own=config.catalogue, edition=before.edition
    )
    within_lines = edit.action in ("replace", "set")
    return with_languages_kept(
        before.analysis, text, edit.text, singer_of, within_lines=within_lines
    )


def _edited(checked: Checked, edit: SongEdit) -> tuple[str, list[str]]:
    """The new text, and notices of what else had to change."""
    analysis = checked.analysis
    if edit.action == "expression":
        return add_expression(analysis, edit.marks)
    if edit.action == "harmony":
        aim = Aim(edit.section, edit.occurrence, edit.bars, edit.words, edit.voice)
        return add_harmony(analysis, edit.text, aim)
    if edit.action == "transpose":
        return _transposed(analysis, edit)
    edits = _edits(analysis, edit)
    text = apply_edits(checked.source.decoded.text, edits)
    if edit.action in (*_OF_WHOLE_SECTIONS, "append"):
        later = sum(each.span.start >= edits[0].span.end for each in analysis.outline.headed)
        places = where_appended(analyse(text), edits[0]) if edit.action == "append" else []
        text, notices = with_later_sections_kept(analysis, text, later)
        return text, [*places, *notices]
    is_of_words = edit.action in ("lyrics", "replace") and not _PHONEMES.search(edit.text)
    may_be_stale = is_of_words and _PHONEMES.search(text)
    if may_be_stale and (stale := outdated_phonemes_removed(analysis, analyse(text))):
        return apply_edits(text, stale), []
    if edit.action != "lyrics":
        return text, []
    start = edits[0].span.start
    added = Span(start, start + len(edits[0].text))
    return apply_edits(text, draft_within(analyse(text), added)), []


def _transposed(analysis: Analysis, edit: SongEdit) -> tuple[str, list[str]]:
    section = sections.find_section(analysis, edit.section, edit.occurrence)
    semitones, notices = edit.semitones, []
    if edit.value:
        semitones, key = semitones_to(analysis, section, edit.value), key_heard(analysis, section)
        way = f"{'up' if semitones > 0 else 'down'} {count(abs(semitones), 'semitone')}"
        moved = f"Moved {way}, from {key} to {key.transposed(semitones)}."
        notices.append(moved if semitones else f"It is in {key} already.")
    if heading := section.written.heading:
        edits = transpose_section(analysis, heading.offset, semitones)
    else:
        edits = transpose_song(analysis, semitones)
    return apply_edits(analysis.index.text, edits), notices


def _edits(analysis: Analysis, edit: SongEdit) -> list[Edit]:
    name = edit.section or edit.before or edit.after
    occurrence = edit.occurrence
    # A new section can follow any of those of one name.
    adds_section = edit.action == "append" and bool(analyse(edit.text).outline.headed)
    if (
        name
        and edit.action in _OF_THE_MUSIC
        and not adds_section
        and _is_written_once(analysis, name)
    ):
        occurrence = occurrence or 1
    section = sections.find_section(analysis, name, occurrence)
    match edit.action:
        case "replace_section":
            return sections.replace_section(analysis, section, edit.text, _DRAFT_MARK.fullmatch)
        case "insert_section":
            beside = section if name else None
            return sections.insert_section(analysis, edit.text, beside, bool(edit.before))
        case "remove_section":
            return sections.remove_section(analysis, section)
        case "append":
            return append_lines(analysis, section if name else None, edit.text)
        case "lyrics":
            return replace_lyrics(analysis, section, edit.text, edit.voice)
    within = section.extent if name else Span(0, len(analysis.index.text))
    return replace_text(analysis, within, edit.old, edit.text, edit.occurrence is not None)


def _is_written_once(analysis: Analysis, name: str) -> bool:
    """Whether any later section of this name only repeats the first."""
    named = sections.sections_named(analysis, name)
    return all(
        section.source is named[0]
        and not section.written.copied_range
        and all(isinstance(line.statement, syntax.Setting | None) for line in section.body)
        for section in named[1:]
    )
