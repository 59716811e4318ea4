"""Renames a section, a voice or a phrase, and refuses a name that would change the song."""

from collections.abc import Sequence

from descant.edit.proof import proved, same_score
from descant.edit.voices import declare_voices, with_voice_option
from descant.ide.names import Name, mentions_of, name_at
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.parser import parse_line, terminal
from descant.language.parse.plain_text import name_key, plain
from descant.language.parse.vocabulary import KEYWORDS, READY_VOICES
from descant.score.model import PART_RANGES, Score
from descant.score.pitch import pitch_name
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, apply_edits
from descant.source.wording import quoted


def rename(song: Analysis, offset: int, new_name: str) -> list[Edit]:
    """Raises DescantError with the reason if it can't be done."""
    name = name_at(song, offset)
    if name is None:
        raise DescantError("only a section, a voice or a phrase can be renamed")
    new_name = new_name.strip().removeprefix("$" if name.kind == "phrase" else "")
    _require_usable(name, new_name)
    key = name_key(new_name)
    if key != name.key and mentions_of(song, name.kind, key):
        raise DescantError(f"the song has a {name.kind} named {quoted(new_name)} already")
    edits = [Edit(each.span, new_name) for each in mentions_of(song, name.kind, name.key)]
    if name.kind != "voice" or name.key not in song.outline.voices:
        return edits
    edits = _declaring(song, name.key, new_name, edits) + edits
    why = f"as {quoted(new_name)} the voice would sing other notes unless it states a `range`"
    return proved(song, edits, why, _same_music)


def _same_music(before: Score, after: Score) -> bool:
    def nameless(score: Score) -> Score:
        voices = [voice._replace(name="", track="", range=None) for voice in score.voices]
        return score._replace(voices=voices)

    return same_score(nameless(before), nameless(after))


def _require_usable(name: Name, new_name: str) -> None:
    text = plain(new_name).text
    if name.kind == "section":
        heading = parse_line(f"[{text}] like {text}").statement
        reads_back = (
            isinstance(heading, syntax.Heading) and heading.like and heading.like.text == text
        )
        if not reads_back or len(new_name.splitlines()) != 1 or {"[", "]"} & set(text):
            raise DescantError(
                "a section's name can't be empty, hold brackets or ` # `, or end as `x2`"
            )
    elif not terminal("NAME").fullmatch(text):
        raise DescantError(f"a {name.kind}'s name is one word that starts with a letter")
    elif name.kind == "voice" and text.lower() in KEYWORDS:
        raise DescantError(f"{quoted(new_name)} starts another kind of line")


def _lost_range(song: Analysis, key: str, new_name: str) -> str | None:
    """The option for the range that a name such as `alto` gave to the voice's `harmonize` lines."""
    follows = [line.statement for line in song.lines if isinstance(line.statement, syntax.Follow)]
    harmonizes = any(not each.interval and name_key(each.voice.text) == key for each in follows)
    is_lost = key in PART_RANGES and key != name_key(new_name)
    if not (harmonizes and is_lost) or song.outline.voices[key].voice.range:
        return None
    return "range=" + "-".join(map(pitch_name, PART_RANGES[key]))


def _declaring(song: Analysis, key: str, new_name: str, renaming: Sequence[Edit]) -> list[Edit]:
    """The `voice` lines that the new name needs, to be a voice with the same range and track."""
    voices, option = song.outline.voices, _lost_range(song, key, new_name)
    order = [each.voice.name for each in voices.values()]
    stated, edits = {}, []
    if line := voices[key].line:
        edits += [with_voice_option(line, option)] if option else []
    else:
        order[list(voices).index(key)] = new_name
        if option or name_key(new_name) not in READY_VOICES:
            stated[new_name] = f"{{{option}}}" if option else ""
    declarations = declare_voices(song, stated, order)
    # A lead goes first without being declared, so such a name can move the tracks by itself.
    renamed = analyse(apply_edits(song.index.text, [*declarations, *renaming]))
    if list(renamed.outline.voices) != [name_key(new_name) if at == key else at for at in voices]:
        declarations = declare_voices(song, dict.fromkeys(order, "") | stated, order)
    return edits + declarations
