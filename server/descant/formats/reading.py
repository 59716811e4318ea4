"""The table of formats that can be imported, and the choice among them for a file."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePath
from pkgutil import resolve_name
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport, InputFile
from descant.formats.text_formats import is_abc, is_ultrastar
from descant.score.imported import ImportedMusic
from descant.source.diagnostics import DescantError


class InputFormat(NamedTuple):
    name: str
    # As `module:function` in this package. It takes an `InputFile` and returns `ImportedMusic`,
    # and is imported only for such a file.
    reader: str
    suffixes: Sequence[str]
    # What shows the format whatever the file's name: a pattern near its start, or the name, in
    # lower case, of a member of its zip archive.
    signature: bytes = b""
    member: str | None = None
    # For a format of plain text, which no one pattern shows: a test of the file's start.
    is_shown_by: Callable[[bytes], bool] | None = None
    # Its rhythm is written, and not timed, so that there is no wrong tempo to undo.
    is_score: bool = False


# The first whose signature or member is found is taken.
INPUT_FORMATS = (
    InputFormat(
        "MIDI",
        "midi.reader:read",
        (".mid", ".midi", ".kar", ".rmi", ".vsq"),
        rb"\A(?:MThd|RIFF....RMID)",
    ),
    InputFormat("VSQX", "vocaloid:read_vsqx", (".vsqx",), rb"<vsq[34][\s>]"),
    InputFormat("VPR", "vocaloid:read_vpr", (".vpr",), member="project/sequence.json"),
    InputFormat(
        "MusicXML",
        "musicxml.reader:read",
        (".musicxml", ".mxl", ".xml"),
        rb"<score-(?:part|time)wise[\s>]",
        member="meta-inf/container.xml",
        is_score=True,
    ),
    InputFormat(
        "UST", "utau:read_ust", (".ust",), rb"(?m)^(?:\xef\xbb\xbf)?\[#(?:VERSION|SETTING|\d+)\]"
    ),
    InputFormat(
        "USTX",
        "utau:read_ustx",
        (".ustx",),
        rb"(?m)^(?:\xef\xbb\xbf)?(?:ustx_version|voice_parts):",
    ),
    InputFormat("ABC", "abc.reader:read", (".abc",), is_shown_by=is_abc, is_score=True),
    InputFormat("UltraStar", "ultrastar.reader:read", (), is_shown_by=is_ultrastar),
    InputFormat("CeVIO", "cevio:read", (".ccs",), rb"<Scenario Code="),
    InputFormat(
        "those of LibreSVIP",
        "other_editors:read",
        (
            *(".acep", ".aisp", ".ds", ".dspx", ".dv", ".mtp", ".nn", ".ppsf", ".s5p"),
            *(".svip", ".svip3", ".tlp", ".tlpx", ".tssln", ".tsmsln", ".ufdata", ".vfp", ".vog"),
            *(".vvproj", ".ace", ".acet", ".sk", ".vspx", ".vxf", ".y77"),
        ),
    ),
)
SUFFIXES = {suffix: each for each in INPUT_FORMATS for suffix in each.suffixes}
_HEAD = 8192
# More than any file of lyrics has, so that no comments are long enough to hide a tune.
_HEAD_OF_A_TEXT = 128 * 1024


def read_music(
    data: bytes,
    file_name: str,
    *,
    encoding: str | None = None,
    tracks: Sequence[str] = (),
    tempo: float | None = None,
) -> ImportedMusic:
    """Read another program's file, in the format that its content or else its name shows.

    `tracks` are names, or numbers from 1. With `tempo`, notes keep their times in seconds and are
    counted in its beats. A `DescantError` does not name the file.
    """
    from descant.formats.importing.word_check import word_faults

    path = PurePath(file_name)
    file = InputFile(data, path.stem, path.suffix.lower(), encoding, tracks, ImportReport(), tempo)
    if not data.strip():
        raise DescantError("the file is empty")
    found = format_of(data) or SUFFIXES.get(file.suffix)
    if found is None:
        raise DescantError(f"this is none of the formats that can be read: {' '.join(SUFFIXES)}")
    if tempo is not None and found.is_score:
        raise DescantError(
            f"--tempo is for timed notes, and {found.name} has written ones. "
            "Import it without, and change the song's `tempo:` line"
        )
    music: ImportedMusic = resolve_name(f"{__package__}.{found.reader}")(file)
    faults = word_faults(music, file.report, is_whole=not tracks)
    music = music._replace(remarks=[*music.remarks, *faults], alternatives=file.report.alternatives)
    if file.suffix in found.suffixes:
        return music
    despite = ", which it holds despite its name" if found.suffixes else ""
    remark = f"The file is read as {found.name}{despite}."
    return music._replace(remarks=[remark, *music.remarks])


def format_of(data: bytes) -> InputFormat | None:
    """Return the format that a file's content shows, if it shows one."""
    if data.startswith(b"PK"):
        from descant.formats.importing.containers import Archive, is_archive

        names = [name.lower() for name in Archive(data).names] if is_archive(data) else []
        return next((each for each in INPUT_FORMATS if each.member in names), None)
    heads = (data[:_HEAD], _as_ascii(data[:_HEAD]))
    for each in INPUT_FORMATS:
        if each.signature and any(re.search(each.signature, text, re.DOTALL) for text in heads):
            return each
    text = _as_ascii(data[:_HEAD_OF_A_TEXT])
    return next((e for e in INPUT_FORMATS if e.is_shown_by and e.is_shown_by(text)), None)


def _as_ascii(head: bytes) -> bytes:
    """Take out the zeros and the mark, without which UTF-16 reads as ASCII."""
    return head.replace(b"\0", b"").lstrip(b"\xff\xfe")
