"""Tells ABC and UltraStar, which are often saved as `.txt`, from plain lyrics.

No one line decides, since lyrics have lines such as `A: hello` and `#1 fan`. Two signs that agree
do, so that a damaged file is still known for what it is.
"""

import re

_ULTRASTAR_NOTE = rb"[:*FRG][ \t]+-?\d+[ \t]+-?\d+[ \t]+-?\d+(?:[ \t].*)?"
_ULTRASTAR_TIMING = rb"#(?:BPM|GAP|MP3|AUDIO|RELATIVE):.*"
_ULTRASTAR_HEADER = rb"(?i)#(?:TITLE|ARTIST|BPM|GAP|MP3|AUDIO|VERSION|ENCODING|LANGUAGE)[ \t]*:.*"

_ABC_SIGNS = {
    "X": rb"X:\s*\d+",
    "T": rb"T:.*",
    "L": rb"L:\s*1/\d+",
    "M": rb"M:\s*(?:[\d+()]+/\d+|C\|?|none)",
    "K": rb"K:\s*(?:none|H[Pp]|[A-G][#b]?\s*(?i:m|(?:maj|min|mix|dor|phr|lyd|loc|aeo|ion)[a-z]*)?)"
    rb"(?:\s+(?:[\w-]*[=^_].*|treble.*|bass|alto|tenor|exp.*))?",
    "w": rb"w:.*",
}
_ABC_PAIRS = ("XT", "XL", "XM", "XK", "LM", "LK")
_BESIDE_THE_NOTES = rb'"[^"]*"|![^!\s]*!|\[[A-Za-z]:[^\[\]]*\]'
_ABC_MUSIC = rb"[A-Ga-gzZxyHLMOPSTuv\d\s,'^_=/<>()\[\]{}|:.~&$\\-]+"
_LONGEST_LINE = 500


def is_ultrastar(head: bytes) -> bool:
    rows = _rows(head)
    notes, timings, headers = (
        sum(bool(re.fullmatch(pattern, row)) for row in rows)
        for pattern in (_ULTRASTAR_NOTE, _ULTRASTAR_TIMING, _ULTRASTAR_HEADER)
    )
    if notes:
        return notes + headers > 1
    # It is cut short, or its notes are spoiled.
    return headers > 1 and (timings > 0 or all(row.startswith(b"#") for row in rows))


def is_abc(head: bytes) -> bool:
    rows = _rows(head)
    if rows and re.match(rb"%abc(?:-\d|\s|$)", rows[0]):
        return True
    rows = [row.partition(b"%")[0].rstrip() for row in rows]
    fields = [row for row in rows if row[1:2] == b":"]
    found = {
        name
        for name, pattern in _ABC_SIGNS.items()
        if any(re.fullmatch(pattern, row) for row in fields)
    }
    if any(found.issuperset(pair) for pair in _ABC_PAIRS):
        return True
    return bool(found - {"T"}) and any(map(is_abc_music, rows))


def is_abc_music(row: bytes) -> bool:
    """Tell whether a line is notes. A line of chords has only capitals, one at a time."""
    notes = re.sub(_BESIDE_THE_NOTES, b"", row)
    if not re.fullmatch(_ABC_MUSIC, notes) or len(re.findall(rb"[A-Ga-g]", notes)) < 3:
        return False
    if b"|" in notes:
        return bool(re.search(rb"[A-G]{2}|[A-G][2348/]|[acdefg]|[A-G] [A-G] [A-G]", notes))
    return bool(re.search(rb"[A-Ga-g][2348/]|[A-G]{4}|(?:[A-Ga-g] ){3}[A-Ga-g]", notes))


def _rows(head: bytes) -> list[bytes]:
    rows = (row.strip() for row in head.removeprefix(b"\xef\xbb\xbf").splitlines())
    return [row[:_LONGEST_LINE] for row in rows if row]
