"""Decodes the lyrics and names of MIDI, VSQ and UST files, which come as separate byte strings.

The file as a whole is no guide to their encoding: it is binary, or has paths in another one.
"""

import codecs
import re
from collections.abc import Sequence

from descant.formats.importing.input_file import InputFile
from descant.score.remarks import OnWords
from descant.source.encoding import Encoding, encoding_of, is_valid

UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# In Shift-JIS, with whatever a voicebank's alias has before and after it.
_FULL_WIDTH_KANA = re.compile(rb"[ -~]*(?:\x82[\x9f-\xf1]|\x83[\x40-\x96]).*")
_HALF_WIDTH_MORA = re.compile(
    rb"(?:[ -~]* )?([\xa6-\xdd][\xde\xdf]?[\xa7-\xb0]?)(?:_?[A-G]#?\d|[ _][ -~]*)?"
)
_WHOLE_PAIRS = re.compile(rb"(?:[\0-\x7f]|[\x80-\xff].)*+", re.DOTALL)
# One syllable in so many may have lost a byte.
_PIECES_FOR_A_FAULT = 12


def lyric_codec(
    file: InputFile, pieces: Sequence[bytes], declared: str | None = None, usual: str | None = None
) -> str:
    """Choose and report one codec for all of a file's lyrics, by the rules of `encoding_of`."""
    unmarked = [each.replace(b"\0", b"") for each in pieces if not each.startswith(UTF_16_MARKS)]
    # ISO-2022-JP is valid UTF-8 too, but its escape sequence names it.
    escaped = "iso2022_jp" if any(b"\x1b$B" in each for each in unmarked) else None
    data = _as_one_text(unmarked)
    encoding = encoding_of(data, file.encoding or escaped, declared, usual)
    if encoding.is_doubtful and encoding.codec != "cp932" and _are_kana(unmarked, usual):
        encoding = Encoding("cp932", basis="guess")
    if not data.strip() and len(unmarked) < len(pieces):
        file.report.say(OnWords("The lyrics are read as UTF-16."))
    else:
        file.report.say(OnWords(encoding.remark("The lyrics are")))
        file.report.offer_encodings(encoding, data)
    return encoding.codec


def _as_one_text(pieces: Sequence[bytes]) -> bytes:
    """Join pieces so that no stray byte pairs with the next piece, and shifts all after it."""
    # In UTF-8 it shows that a character is only cut between two pieces.
    if is_valid(joined := b"".join(pieces), "utf-8"):
        return joined
    faults_allowed = sum(not each.isascii() for each in pieces) // _PIECES_FOR_A_FAULT
    in_utf8 = [each for each in pieces if is_valid(each, "utf-8")]
    for whole in (in_utf8, list(filter(_WHOLE_PAIRS.fullmatch, pieces))):
        if len(pieces) - len(whole) <= faults_allowed:
            return b"".join(whole)
    return b" ".join(pieces)


def _are_kana(lyrics: Sequence[bytes], usual: str | None) -> bool:
    """Tell whether most lyrics are one mora in Shift-JIS, as Japanese programs write them."""
    sung = [each.strip() for each in lyrics if not each.isascii()]
    full = sum(bool(_FULL_WIDTH_KANA.fullmatch(each)) for each in sung)
    half = [found[1] for each in sung if (found := _HALF_WIDTH_MORA.fullmatch(each))]
    # Two half-width kana may be one Chinese or Korean character, and those from 0xC0 are also
    # Cyrillic and Greek letters.
    is_clear = any(len(each) != 2 and (usual == "cp932" or each < b"\xc0") for each in half)
    return 2 * (full + len(half)) > len(sung) and (full > 0 or is_clear)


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
