"""An UltraStar song's notes in the seconds of its recording, as the game times them."""

import re
from statistics import median

from import_checks.expected import ExpectedNote, ExpectedVoice, Reading

_LANGUAGES = {"english": "en", "german": "de", "french": "fr", "spanish": "es", "italian": "it"}
# In seconds. The notes are timed by ear, on a grid of about 0.05.
_UNHEARD = 0.09
_END_SLACK = 0.2
_NO_VOWEL = re.compile(r"(?i)[^aeiouy]+(?:e[sd]?)?")
# G2 to G5.
_A_VOICE = range(43, 80)


def read(data: bytes) -> Reading | None:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    tags = {name.upper(): value.strip() for name, value in re.findall(r"(?m)^#(\w+):(.*)", text)}
    # Relative times and changes of tempo are too rare in real files to be measured.
    if "BPM" not in tags or "RELATIVE" in tags or re.search(r"(?m)^B ", text):
        return None
    step = 15 / float(tags["BPM"].replace(",", "."))
    gap = float(tags.get("GAP", "0").replace(",", ".")) / 1000
    singers = re.split(r"(?m)^P ?\d\s*$", re.split(r"(?m)^E\s*$", text)[0])
    voices = [_voice(each, gap, step) for each in singers]
    return Reading(
        [ExpectedVoice(f"P{number}", notes) for number, notes in enumerate(voices, 1) if notes],
        _LANGUAGES.get(tags.get("LANGUAGE", "").lower(), ""),
        tolerance=_UNHEARD,
        end_tolerance=_END_SLACK,
        in_seconds=True,
    )


def _voice(text: str, gap: float, step: float) -> list[ExpectedNote]:
    notes: list[ExpectedNote] = []
    last, is_parted = 0, True
    for row in text.splitlines():
        is_parted |= row.startswith("-")
        if not (found := re.match(r"([:*FRG]) +(-?\d+) +(\d+) +(-?\d+) ?(.*)", row)):
            continue
        onset, shown = gap + int(found[2]) * step, found[5]
        letters = " ".join(re.findall(r"[\w']+", shown))
        is_spelled = notes and re.fullmatch("[A-Z] [A-Z]", f"{notes[last].syllable} {letters}")
        is_parted |= shown.startswith(" ") or bool(is_spelled)
        if notes:
            notes[-1] = notes[-1]._replace(other_ends=[onset])
        # The end of a word, as in `ho` and `~me`, may be a syllable or close the one before.
        is_open = not is_parted and letters and ("~" in shown or _NO_VOWEL.fullmatch(letters))
        if letters:
            if notes:
                notes[last] = notes[last]._replace(joins_next=not is_parted)
            last, is_parted = len(notes), False
        is_parted |= shown.endswith(" ")
        end, is_open = onset + int(found[3]) * step, found[1] in "FRG" or bool(is_open)
        notes.append(ExpectedNote(onset, end, 60 + int(found[4]), letters, is_optional=is_open))
    middle = round(median(note.pitch for note in notes)) if notes else 60
    # The game takes a note in any octave.
    shift = 0 if middle in _A_VOICE else 12 * round((62 - middle) / 12)
    return [note._replace(pitch=note.pitch + shift) for note in notes]
