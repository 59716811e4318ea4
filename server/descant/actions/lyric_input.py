"""Finds and reads the words that are to go on a tune."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.requests import WrongCall
from descant.host import files
from descant.lyrics.languages import LANGUAGES
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode, is_valid
from descant.source.wording import listed, quoted

if TYPE_CHECKING:
    from descant.formats.lyric_files.reader import LyricFile

LYRIC_SUFFIXES = (".txt", ".lrc", ".srt")
_MAX_BYTES = 1024 * 1024


class LyricInput(NamedTuple):
    # A file, or the words themselves.
    words: Path | str
    # Of a file that shows no encoding of its own.
    encoding: str | None = None
    # If it is not to be guessed.
    language: str = ""

    def read(self, titles: Collection[str]) -> "LyricFile":
        """Read the words. `titles` are the song's names, which a sheet may have at its top."""
        from descant.formats.lyric_files.reader import read_lyric_file
        from descant.formats.reading import format_of

        if self.language and self.language not in LANGUAGES:
            known = listed(list(LANGUAGES))
            raise WrongCall(f"{quoted(self.language)} is not one of the languages: {known}")
        if isinstance(self.words, str):
            return read_lyric_file(self.words, titles)
        path = self.words
        try:
            data = files.read(path, _MAX_BYTES)
            if format_of(data) or path.suffix.lower() in (".song", ".svp"):
                raise DescantError(f"it holds music. Lyrics are {listed(LYRIC_SUFFIXES, 'or')}")
            # `encoding` may be meant for the tune or the song, and UTF-8 leaves no doubt.
            text, encoding = decode(data, None if is_valid(data, "utf-8") else self.encoding)
            file = read_lyric_file(text, [path.stem, *titles])
        except DescantError as problem:
            raise DescantError(f"{path}: {problem}") from None
        said = [] if encoding.basis == "certain" else [encoding.remark(f"{path.name} is")]
        return file._replace(remarks=[*said, *file.remarks])
