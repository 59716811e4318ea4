"""Decodes the lyrics and names of MIDI, VSQ and UST files, which come as separate byte strings.

The file as a whole is no guide to their encoding: it is binary, or has paths in another one.
"""

import codecs
from collections.abc import Sequence

from descant.formats.importing.report import ImportReport
from descant.source.encoding import encoding_of

UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def lyric_codec(
    pieces: Sequence[bytes],
    given: str | None,
    report: ImportReport,
    declared: str | None = None,
    usual: str = "cp1252",
) -> str:
    """Choose and report one codec for all of a file's lyrics, by the rules of `encoding_of`."""
    unmarked = b"".join(piece for piece in pieces if not piece.startswith(UTF_16_MARKS))
    encoding = encoding_of(unmarked.replace(b"\0", b""), given, declared, usual)
    if not unmarked.strip() and any(piece.startswith(UTF_16_MARKS) for piece in pieces):
        report.say("The lyrics are read as UTF-16.")
    else:
        report.say(encoding.remark("The lyrics are"))
    return encoding.codec


def decoded(pieces: Sequence[bytes], codec: str) -> list[str]:
    """Decode each piece. What can't be read becomes U+FFFD."""
    apart = [_piece(piece, codec) for piece in pieces]
    if any("\ufffd" in text for text in apart):
        # Some editors cut a character in two between events.
        decoder = codecs.getincrementaldecoder(codec)()
        try:
            return [decoder.decode(piece, at == len(pieces)) for at, piece in enumerate(pieces, 1)]
        except ValueError:
            pass
    return apart


def name_text(name: bytes, codec: str) -> str:
    """Decode a title or a track's name, which is often in another codec than the lyrics."""
    name = name.partition(b"\0")[0]
    return _piece(name, encoding_of(name, declared=codec).codec).strip()


def _piece(piece: bytes, codec: str) -> str:
    return piece.decode("utf-16" if piece.startswith(UTF_16_MARKS) else codec, "replace")
