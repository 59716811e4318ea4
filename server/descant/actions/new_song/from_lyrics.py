"""Plain lyrics as a song with drafted chords and melody."""

import re
from collections.abc import Sequence
from pathlib import Path

from descant.actions.config import Config
from descant.actions.new_song.drafts import Completer
from descant.actions.new_song.sections import GivenSection
from descant.compose.drafting import seed_of
from descant.compose.idioms import idiom_of
from descant.compose.sections import Taste
from descant.formats.lyric_sheet import Stanza, read_lyric_sheet
from descant.score.model import Voice
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode
from descant.source.wording import listed, quoted

_NOTATION = re.compile(r"(?im)^\s*(?:lead|melody|lyrics|chords|voice \S+)\s*:")
_MOST_STANZAS = 100
_NUMERALS_NAMED = 8


def song_of_lyrics(
    data: bytes, song: Path, config: Config, encoding: str | None
) -> tuple[str, Sequence[str]]:
    """A song's text for a file of plain lyrics, and remarks on what was guessed."""
    decoded = decode(data, encoding)
    remarks = [decoded.encoding.remark()]
    if _NOTATION.search(decoded.text):
        return decoded.text, [*remarks, "The file is notation already, and is taken as it is."]
    sheet = read_lyric_sheet(decoded.text, song.stem)
    if len(sheet.stanzas) > _MOST_STANZAS:
        raise DescantError(f"lyrics may have up to {_MOST_STANZAS} stanzas")
    taste = Taste(idiom_of(None), seed_of(decoded.text), config.singers)
    # Leniency would drop the words that can't be sung.
    completer = Completer(taste, config, song, lenient=False)
    done = completer.of_sections({"name": sheet.title}, list(map(_section, sheet.stanzas)))
    if done.errors:
        raise DescantError(f"no tune can be drafted. {done.errors[0].why.rstrip('.')}")
    text = done.checked.source.decoded.text
    voices = done.checked.analysis.score.voices
    remarks += [*sheet.remarks, "The melody and chords are drafts, to change as you like."]
    remarks += [f"The language is set to {voice.language}, from the lyrics." for voice in voices]
    return text, remarks + _numerals(voices)


def _numerals(voices: Sequence[Voice]) -> list[str]:
    """A remark on any numerals. They are not spelled out: a year and an amount read differently."""
    lyrics = dict.fromkeys(note.lyric for voice in voices for note in voice.notes)
    found = [quoted(lyric) for lyric in lyrics if any(map(str.isdigit, lyric))]
    if not found:
        return []
    named = listed([*found[:_NUMERALS_NAMED], "others"] if len(found) > _NUMERALS_NAMED else found)
    return [f"A numeral gets just one note: {named}. Spell it out in the lyrics, as it is sung."]


def _section(stanza: Stanza) -> GivenSection:
    times = stanza.times if stanza.times > 1 else None
    return GivenSection(stanza.name, repeat=times, lyrics=stanza.lines or None)
