"""Picks the reader for another program's file: by its content, and failing that by its name."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from descant.score.imported import ImportedMusic
from descant.source.diagnostics import DescantError

_FORMATS = {
    ".ust": "UST",
    ".ustx": "USTX",
    ".mid": "MIDI",
    ".midi": "MIDI",
    ".kar": "MIDI",
    ".rmi": "MIDI",
    ".vsq": "MIDI",
    ".musicxml": "MusicXML",
    ".mxl": "MusicXML",
    ".xml": "MusicXML",
    ".vsqx": "VSQX",
    ".vpr": "VPR",
}
# Those that LibreSVIP reads for us.
EXTRA_SUFFIXES = (
    *(".acep", ".aisp", ".ccs", ".ds", ".dspx", ".dv", ".mtp", ".nn", ".ppsf", ".s5p", ".svip"),
    *(".svip3", ".tlp", ".tlpx", ".tssln", ".tsmsln", ".ufdata", ".vfp", ".vog", ".vvproj"),
    *(".ace", ".acet", ".sk", ".vspx", ".vxf", ".y77"),
)
SUFFIXES = (*_FORMATS, *EXTRA_SUFFIXES)

_SIGNATURES = {
    "MIDI": rb"\A(?:MThd|RIFF....RMID)",
    "VSQX": rb"<vsq[34][\s>]",
    "MusicXML": rb"<score-(?:part|time)wise[\s>]",
    "UST": rb"(?m)^(?:\xef\xbb\xbf)?\[#(?:VERSION|SETTING|\d+)\]",
    "USTX": rb"(?m)^(?:\xef\xbb\xbf)?(?:ustx_version|voice_parts):",
}
_HEAD = 8192


def read_performance(
    data: bytes, file_name: str, *, encoding: str | None = None, tracks: Sequence[str] = ()
) -> ImportedMusic:
    """`tracks` are names, or numbers from 1. Raises DescantError, without the file's name."""
    path = PurePath(file_name)
    suffix = path.suffix.lower()
    if not data.strip():
        raise DescantError("the file is empty")
    found = format_of(data) or _FORMATS.get(suffix)
    if found is None and suffix not in EXTRA_SUFFIXES:
        raise DescantError(f"this is none of the formats that can be read: {' '.join(SUFFIXES)}")
    performance = _read(found or suffix, data, path.stem, encoding, tracks)
    if found and found != _FORMATS.get(suffix):
        remark = f"The file is read as {found}, which it holds despite its name."
        return performance._replace(remarks=[remark, *performance.remarks])
    return performance


def format_of(data: bytes) -> str | None:
    """The format that the content shows, of those that are read directly."""
    if data.startswith(b"PK"):
        from descant.formats.containers import Archive, is_archive

        names = [name.lower() for name in Archive(data).names] if is_archive(data) else []
        if "project/sequence.json" in names:
            return "VPR"
        return "MusicXML" if "meta-inf/container.xml" in names else None
    head = data[:_HEAD]
    # Without its zeros, UTF-16 reads as ASCII.
    heads = (head, head.replace(b"\0", b"").lstrip(b"\xff\xfe"))
    for name, signature in _SIGNATURES.items():
        if any(re.search(signature, each, re.DOTALL) for each in heads):
            return name
    return None


def _read(
    kind: str, data: bytes, title: str, encoding: str | None, tracks: Sequence[str]
) -> ImportedMusic:
    if kind == "MusicXML":
        from descant.formats.musicxml import read_musicxml

        return read_musicxml(data, title, tracks)
    if kind == "UST":
        from descant.formats.utau.ust import read_ust

        return read_ust(data, title, encoding, tracks)
    if kind == "USTX":
        from descant.formats.utau.ustx import read_ustx

        return read_ustx(data, title, encoding, tracks)
    if kind == "MIDI":
        from descant.formats.midi.song import read_midi

        return read_midi(data, title, encoding, tracks)
    if kind == "VSQX":
        from descant.formats.vocaloid.vsqx import read_vsqx

        return read_vsqx(data, title, tracks)
    if kind == "VPR":
        from descant.formats.vocaloid.vpr import read_vpr

        return read_vpr(data, title, tracks)
    from descant.formats.others.conversion import read_other

    return read_other(data, kind, title, tracks)
