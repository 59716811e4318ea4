"""Bytes to text. `encoding_of` is the one place that works out how a file was saved."""

import codecs
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from descant.source.diagnostics import DescantError
from descant.source.wording import listed

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NAMES = {"cp932": "Shift-JIS", "cp949": "EUC-KR", "cp950": "Big5"}
# The bytes of the characters that are usual in an encoding: punctuation, kana or Hangul, and the
# first level of its Chinese characters. A song is mostly ASCII notation, so without this list
# detectors take one in hiragana, or an English one with a Korean title, for Western text.
# Where chardet can't choose among those that fit, the first is taken.
_USUAL_BYTES = {
    "cp932": rb"[\x81-\x83\x88-\x98].",
    "cp949": rb"[\xa1-\xa3\xb0-\xc8][\xa1-\xfe]",
    "gbk": rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]",
    "euc_jp": rb"[\xa1-\xa5\xb0-\xcf][\xa1-\xfe]",
    "cp950": rb"[\xa1\xa2\xa4-\xc6].",
    "cp1252": rb"[\x85\x91-\x94\x96\x97\xa0\xa1\xab\xb4\xbb\xbf\xc1\xc9\xcd\xd1\xd3\xd7\xda\xdc"
    rb"\xe0-\xe4\xe7-\xef\xf1\xf3\xf4\xf6\xf9-\xfc]",
}
_USUAL_SHARE = 0.9
_SAMPLE = 2000
_FEWEST_HANGUL = 16
_FEWEST_KANA = 4
_OLDER = (
    *_USUAL_BYTES,
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1257",
    "cp874",
    "koi8-r",
)
# Programs that declare these write Windows' larger sets.
_SUPERSETS = {"shift_jis": "cp932", "shift-jis": "cp932", "gb2312": "gb18030", "euc-kr": "cp949"}
_CHARDET_NAMES = {"euc_jp": "euc_jis_2004", "gbk": "gb18030", "cp950": "big5hkscs"}


class Encoding(NamedTuple):
    """How a file's text is saved, and how that is known."""

    codec: str = "utf-8"
    # The byte-order mark that the file starts with.
    mark: bytes = b""
    # "certain" from a mark, a declaration or valid UTF-8; "given" by the user; a "guess" among the
    # encodings in which the text reads naturally; or a "wild guess" where it reads so in none.
    basis: Literal["certain", "given", "guess", "wild guess"] = "certain"
    # For a guess, the other codecs in which the text reads as well.
    rivals: tuple[str, ...] = ()
    # The bytes that it was guessed from, against which a change is checked.
    evidence: bytes = b""

    @property
    def name(self) -> str:
        known = _NAMES.get(self.codec, self.codec.upper().replace("_", "-"))
        return re.sub(r"^CP(?=874|125\d)", "Windows-", known)

    @property
    def is_doubtful(self) -> bool:
        """Whether it is a guess at an older encoding, in which wrong words would still be text."""
        return self.basis in ("guess", "wild guess") and not self.codec.startswith("utf")

    def advice(self) -> str:
        """Return the sentence that tells the user how to overrule a guess."""
        rivals = [f"{Encoding(codec).name} (--encoding {codec})" for codec in self.rivals]
        remedy = f"it may be {listed(rivals, 'or')}" if rivals else "name another with --encoding"
        return f"That is a guess. If the words look wrong, {remedy}."

    def remark(self, subject: str = "The file is") -> str:
        """Return the sentences that name this encoding, and any doubt about it."""
        said = f"{subject} read as {self.name}."
        return f"{said} {self.advice()}" if self.basis in ("guess", "wild guess") else said

    def keeps_words(self, changed: bytes) -> bool:
        """Tell whether all but ASCII is saved as it was, whichever rival is the right one."""
        return all(
            _beyond_ascii(self.evidence, codec) == _beyond_ascii(changed, codec)
            for codec in self.rivals
        )


class UnknownEncoding(DescantError):
    """Some bytes read naturally in no encoding, so that there is only a wild guess."""

    def __init__(self, message: str, guess: Encoding, data: bytes) -> None:
        super().__init__(message)
        self.guess, self.data = guess, data


class Decoded(NamedTuple):
    text: str
    encoding: Encoding = Encoding()

    def with_text(self, text: str) -> "Decoded":
        """Changed text, in the encoding that it will be saved in."""
        try:
            text.encode(self.encoding.codec)
        except UnicodeEncodeError:
            # With rivals, `encode` will refuse it.
            return Decoded(text, self.encoding if self.encoding.rivals else Encoding())
        return Decoded(text, self.encoding)

    def encode(self, text: str) -> bytes:
        """Encode changed text as the original was, or as UTF-8 if that would lose some.

        A change that would spoil the words, were a guessed encoding wrong, is refused.
        """
        encoding = self.encoding
        try:
            data = encoding.mark + text.encode(encoding.codec)
        except UnicodeEncodeError:
            data = text.encode("utf-8")
        if not encoding.keeps_words(data):
            raise DescantError(
                f"the song was not saved, since its words could be spoiled. {encoding.remark()} "
                f"If they look right, use --encoding {encoding.codec}, or save the file as UTF-8"
            )
        return data


def decode(data: bytes, given: str | None = None, declared: str | None = None) -> Decoded:
    """Read a whole file as text. One that is damaged, or only to be guessed at, is refused."""
    encoding = encoding_of(data, given, declared)
    if encoding.basis == "wild guess":
        guess = f"{encoding.name} (--encoding {encoding.codec})"
        why = f"this is not UTF-8; it may be {guess}. Save the file as UTF-8"
        raise UnknownEncoding(why, encoding, data)
    body = data.removeprefix(encoding.mark)
    try:
        return Decoded(body.decode(encoding.codec), encoding)
    except UnicodeDecodeError as error:
        if encoding.codec == "utf-8" and b"\0" in body.rstrip(b"\0"):
            raise DescantError("this is not a text file") from None
        line = body[: error.start].decode(encoding.codec, "replace").count("\n") + 1
        raise DescantError(f"line {line} is not valid {encoding.name} text") from None


def encoding_of(
    data: bytes, given: str | None = None, declared: str | None = None, usual: str | None = None
) -> Encoding:
    """Work out the encoding of some text.

    A byte-order mark counts first, then `given`, the user's choice. Then comes UTF-8, since a
    declaration often outlives a change of encoding, and then the codec that the file has
    `declared`, if the bytes are valid in it. Anything else is a guess: the format's `usual` codec
    if the text reads naturally in it, and otherwise chardet's choice.
    """
    for mark, codec in _MARKS.items():
        if data.startswith(mark):
            return Encoding(codec, mark)
    if given:
        return Encoding(given, basis="given")
    # The notation is ASCII, whose other bytes are zeros in UTF-16 and UTF-32.
    is_wide = b"\0" in data.rstrip(b"\0")
    if not is_wide and is_valid(data, "utf-8"):
        return Encoding()
    # Nearly any bytes are valid UTF-16, so a declaration of that proves nothing.
    if declared and not declared.lower().startswith("utf"):
        codec = _SUPERSETS.get(declared.lower(), declared.lower())
        if is_valid(data, codec):
            return Encoding(codec)
    if is_wide:
        return Encoding(_detected(data, list(_MARKS.values())) or "utf-8", basis="guess")
    if not usual and _is_damaged_utf8(data):
        return Encoding()
    likely = _likely_codecs(data)
    if not likely:
        return Encoding(_detected(data, _OLDER) or usual or "cp1252", basis="wild guess")
    codec = usual if usual and usual in likely else _detected(data, likely) or likely[0]
    rivals = tuple(each for each in likely if each != codec)
    return Encoding(codec, basis="guess", rivals=rivals, evidence=data)


def _detected(data: bytes, candidates: Sequence[str]) -> str | None:
    """Return chardet's choice among some codecs, if it makes one."""
    import chardet

    ours = {_CHARDET_NAMES.get(codec, codec): codec for codec in candidates}
    found = chardet.detect(
        data,
        compat_names=False,
        include_encodings=ours,
        no_match_encoding=None,
        empty_input_encoding=None,
    )
    return ours.get(found["encoding"] or "")


def is_valid(data: bytes, codec: str) -> bool:
    try:
        data.decode(codec)
    except (LookupError, ValueError):
        return False
    return True


def _beyond_ascii(data: bytes, codec: str) -> list[str]:
    return re.findall(r"[^\x00-\x7f]", data.decode(codec, "replace"))


def _is_damaged_utf8(data: bytes) -> bool:
    """Tell whether most of the text is UTF-8, which any other codec would garble throughout."""
    characters = _beyond_ascii(data, "utf-8")
    return 2 * characters.count("\ufffd") < len(characters)


def _likely_codecs(data: bytes) -> list[str]:
    """Return the older encodings in which nearly all of the text's characters are usual ones."""
    likely = []
    for codec, pattern in _USUAL_BYTES.items():
        sample, usual = _beyond_ascii(data, codec)[:_SAMPLE], re.compile(pattern, re.DOTALL)
        found = sum(bool(usual.fullmatch(char.encode(codec, "replace"))) for char in sample)
        if found >= _USUAL_SHARE * len(sample):
            # Chinese or Japanese of this length would stray outside the rows that hold Hangul.
            is_korean = codec == "cp949" and found == len(sample) >= _FEWEST_HANGUL
            # Big5 has its simplest characters where EUC-JP has kana, but never for half a text.
            kana = sum("ぁ" <= char <= "ん" for char in sample) if codec == "euc_jp" else 0
            if is_korean or kana >= max(_FEWEST_KANA, len(sample) / 2):
                return [codec]
            # Japanese has kana, so a text with none that reads as Chinese too is Chinese.
            if codec != "euc_jp" or kana or "gbk" not in likely:
                likely.append(codec)
    # In Shift-JIS, a Western apostrophe and the letter after it are one usual character.
    if "cp1252" in likely and re.search(rb"[a-z]\x92[a-z]", data):
        return ["cp1252"]
    return [codec for codec in likely if is_valid(data, codec)] or likely
