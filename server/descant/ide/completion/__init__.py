"""Completion: works out where the cursor is, and offers what may be written there."""

from descant.band.styles import Catalogue
from descant.ide.band_choices import Styles
from descant.ide.completion import music, names, values
from descant.ide.completion.item import Completion
from descant.ide.cursor import Cursor, kind_of_line, options_for
from descant.language.analysis import Analysis

__all__ = ["Completion", "completions"]


def completions(song: Analysis, offset: int, styles: Styles = Catalogue) -> list[Completion]:
    """The likeliest first. The editor narrows them by what has been typed."""
    cursor = Cursor.at(song.index, offset)
    if cursor.in_comment:
        return []
    if cursor.before.lstrip().startswith("["):
        return names.in_heading(song, cursor)
    if ":" not in cursor.before:
        return names.in_label(song, cursor)
    found = _in_body(song, cursor, styles)
    if cursor.body:
        return found
    return [each._replace(text=f" {each.text or each.label}") for each in found]


def _in_body(song: Analysis, cursor: Cursor, styles: Styles) -> list[Completion]:
    kind = kind_of_line(cursor, song.line_at(cursor.offset))
    if cursor.open_options is not None:
        return values.in_options(cursor, options_for(kind))
    if kind == "voice":
        return values.in_declaration(cursor)
    if cursor.in_quotes or kind in ("lyrics", "curve"):
        return []
    if kind == "chords":
        return music.chords(song, cursor)
    if kind in ("phrase", "except"):
        return music.notes(song, cursor)
    if kind != "notes":
        return values.of_setting(song, cursor, kind, styles)
    following = names.in_following(song, cursor)
    if following is not None:
        return following
    return music.notes(song, cursor) + names.ways_to_follow(song, cursor)
