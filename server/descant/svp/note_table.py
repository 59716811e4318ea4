"""A voice's notes in blicks. Nearly all of a project is notes, so they are handled in columns."""

from functools import lru_cache
from json.encoder import encode_basestring_ascii
from operator import le, lt, mod, sub
from typing import NamedTuple

from descant.score.columns import columns_in
from descant.score.model import Voice
from descant.score.options import NoteOptions
from descant.source.diagnostics import DescantError
from descant.svp import document, shapes
from descant.svp.blicks import BLICKS_A_BEAT
from descant.svp.shapes import Json


class NoteTable(NamedTuple):
    onsets: list[int]
    ends: list[int]
    pitches: list[int]
    lyrics: list[str]
    options: list[NoteOptions]

    @staticmethod
    def of(voice: Voice) -> "NoteTable":
        table = NoteTable(*columns_in(BLICKS_A_BEAT, voice.notes))
        # Studio silences overlapping notes without a word, so this is checked once more.
        has_length = list(map(lt, table.onsets, table.ends))
        is_apart = list(map(le, [0, *table.ends], table.onsets))
        if not (all(has_length) and all(is_apart)):
            first = list(map(min, has_length, is_apart)).index(False)
            where = f"{voice.name} at beat {float(voice.notes[first].onset):g}"
            raise DescantError(f"a note of {where} is too short to store, or overlaps another")
        return table

    def as_json(self) -> list[Json]:
        durations = map(sub, self.ends, self.onsets)
        return list(
            map(shapes.note, self.onsets, durations, self.pitches, self.lyrics, self.options)
        )

    def dumped(self) -> list[bytes]:
        """The bytes that `document.dump` makes of `as_json`, in pieces and ten times as fast."""
        words = {lyric: encode_basestring_ascii(lyric).encode() for lyric in set(self.lyrics)}
        durations = map(sub, self.ends, self.onsets)
        rows = zip(self.onsets, durations, map(words.get, self.lyrics), self.pitches, strict=True)
        first, *rest = list(map(mod, map(_template, self.options), rows)) or [b""]
        return [b"[", first.removeprefix(b", "), *rest, b"]"]


@lru_cache(maxsize=256)
def _template(options: NoteOptions) -> bytes:
    """A note's JSON after a comma, with `%` fields for its onset, duration, lyric and pitch."""
    # Quotes within a user's text are escaped, so only the keys themselves can match.
    text = document.dump(shapes.note(0, 0, 0, "", options)).decode().replace("%", "%%")
    for key in ("onset", "duration", "pitch"):
        text = text.replace(f'"{key}": 0', f'"{key}": %d')
    return b", " + text.replace('"lyrics": ""', '"lyrics": %s').encode()
