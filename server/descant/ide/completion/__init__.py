"""Helps with what is being typed: what may be written at the cursor, and what a `{…}` takes.

`cursor` reads the unfinished line. By where it stands, the offers come from `names` (labels and
headings), `values` (settings, singers and options), `music` (notes, chords and dynamics),
`phonemes`, `ranges` or `snippets`. `modes` finds the vocal modes that the first two offer, and
`accepting` sees that the first offer can't change what is complete.
"""

from collections.abc import Sequence
from typing import NamedTuple

from descant.band.styles import Catalogue
from descant.ide.completion import music, names, phonemes, ranges, values
from descant.ide.completion.accepting import safe_to_accept
from descant.ide.completion.cursor import Completion, Cursor, kind_of_line, options_for
from descant.ide.completion.modes import modes_at
from descant.ide.glossary import OPTIONS, Styles
from descant.language.analysis import Analysis
from descant.score.editions import Edition
from descant.score.parameters import MODE_PREFIX
from descant.singers.catalogue import Singer


def completions(
    analysis: Analysis,
    offset: int,
    styles: Styles = Catalogue,
    cast: Sequence[Singer] = (),
    edition: Edition | None = None,
) -> list[Completion]:
    """What may be written at the cursor, the likeliest first. The editor narrows the list.

    `cast` has the singer of each of the score's voices, if they have been chosen. `edition` is
    the configuration's, which the song's own outranks.
    """
    cursor = Cursor.at(analysis.index, offset)
    return safe_to_accept(analysis, _offers(analysis, cursor, styles, cast, edition))


def _offers(
    analysis: Analysis,
    cursor: Cursor,
    styles: Styles,
    cast: Sequence[Singer],
    edition: Edition | None,
) -> list[Completion]:
    if cursor.in_comment:
        return []
    if cursor.before.lstrip().startswith("["):
        return ranges.in_heading(analysis, cursor) or names.in_heading(analysis, cursor)
    if ":" not in cursor.before:
        if "@" in cursor.before:
            return ranges.in_label(analysis, cursor)
        return names.in_label(analysis, cursor, modes_at(analysis, cursor, cast))
    kind = kind_of_line(cursor, analysis.line_at(cursor.offset))
    found = phonemes.at(analysis, cursor, kind, analysis.score.edition or edition)
    if found is None:
        found = _in_body(analysis, cursor, kind, styles, cast)
    if cursor.body:
        return found
    return [each._replace(text=f" {each.text or each.label}") for each in found]


def _in_body(
    analysis: Analysis, cursor: Cursor, kind: str, styles: Styles, cast: Sequence[Singer]
) -> list[Completion]:
    if cursor.open_options is not None:
        return values.in_options(
            cursor, options_for(cursor, kind), modes_at(analysis, cursor, cast)
        )
    if kind == "voice":
        return values.in_declaration(cursor)
    if cursor.in_quotes or kind in ("lyrics", "curve"):
        return []
    if kind == "chords":
        return music.chords(analysis, cursor)
    if kind == "dynamics":
        return music.dynamics(cursor)
    if kind == "follow":
        return names.in_following(analysis, cursor)
    if kind in ("phrase", "except"):
        return music.notes(analysis, cursor)
    if kind != "notes":
        return values.of_setting(analysis, cursor, kind, styles)
    return music.notes(analysis, cursor) + names.ways_to_follow(analysis, cursor)


class Signature(NamedTuple):
    # Each option as it is written, and its meaning in Markdown.
    options: list[tuple[str, str]]
    active: int | None

    @property
    def label(self) -> str:
        return "{" + " ".join(form for form, _ in self.options) + "}"


def signature(analysis: Analysis, offset: int) -> Signature | None:
    """The options that an open `{…}` takes, with the one at the cursor marked."""
    cursor = Cursor.at(analysis.index, offset)
    if cursor.open_options is None or cursor.in_comment:
        return None
    known = options_for(cursor, kind_of_line(cursor, analysis.line_at(offset)))
    if not known:
        return None
    typed = cursor.word("{,").partition("=")[0].lower()
    typed = MODE_PREFIX if typed.startswith(MODE_PREFIX) else typed
    active = next((at for at, name in enumerate(known) if typed and name.startswith(typed)), None)
    options = [(name + OPTIONS[name].form, OPTIONS[name].meaning) for name in known]
    return Signature(options, active)
