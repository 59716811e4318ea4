"""Chooses the parts that are sung: not an accompaniment, nor a small staff of alternative notes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.formats.importing.input_file import InputFile
from descant.formats.musicxml.printed import PrintedNote, PrintedPart
from descant.source.wording import listed, quoted

VOICE_NAME = re.compile(
    r"(?i)\[?(?:sopran[oi]?|mezzo(?:.soprano)?|(?:contr)?alt(?:[oi]|us)?|bar[iy]ton[eo]?|cantus"
    r"|(?:contra|counter.?)?t[eé]nor[ei]?|superius|quint(?:o|us)|triplum|motetus|(?:wo)?men"
    r"|voices?|vocals?|voix|voce|canto|chant|gesang|singstimme|choir|chorus|[SAT]\.?|Ct)s?"
    r"(?: [\dIV]+)?[.\]]?"
)
# Several of a choir's voices on one staff, such as `Tenor Bass`, `S/A` or `Soprano & Alto`.
_CHOIR_VOICE = r"(?:sopran[oi]?|alt[oi]?|t[eé]nor[ei]?|bar[iy]ton[eo]?|bass[eoi]?|[SATB])s?\.?"
_SHARED_STAFF = re.compile(
    rf"(?i){_CHOIR_VOICE}(?:(?:[\s/&+,-]+(?:(?:and|und|et) )?){_CHOIR_VOICE}){{1,3}}|SA|TB|SATB"
)
# A singer only beside other singers.
_BASS_NAME = re.compile(r"(?i)(?:bass(?:e|o|i|us|es)?|B\.?)(?: [\dIV]+)?")
# A choir's part with the instruments that double it, such as `Tenor Viola`, but no `Tenor Sax`.
_DOUBLED_VOICE = re.compile(
    r"(?i)(?:sopran|alt|tenor|bass)o?\b\W+(?:\d\W+)?(?:viol|oboe|contin|corn|horn|tromba)"
)
_ALTERNATIVE = re.compile(r"(?i)ossia|oppure|cutaway|facilit|alternat")
_NO_NAME = re.compile(r"(?i)(?:part|staff|v)? ?\d*")
_ANY_SINGER = re.compile(r"(?i)voice|vocal|voix|voce")
_FOR_A_VERSE = re.compile(r"(?i)\b(?:verse|vers|strophe|stanza|couplet|v)\.? ?([1-9])\b")
# A part with under this share of the lead's syllables has few.
FEW = 0.25
_IN_STEP = 0.85
# C2 to C6.
_SINGABLE = range(36, 85)


class ChosenPart(NamedTuple):
    part: PrintedPart
    # Which of the file's parts its notes come from.
    sources: list[int]


def sung_parts(parts: Sequence[PrintedPart], file: InputFile) -> list[ChosenPart]:
    """Choose the parts that the user asked for, or else those that are sung."""
    unnamed = {at for at, part in enumerate(parts) if _NO_NAME.fullmatch(part.name)}
    parts = [
        part._replace(name=part.name or ("lead" if len(parts) == 1 else f"Part {number}"))
        for number, part in enumerate(parts, 1)
    ]
    names = [part.name for part in parts]
    playing = [at for at, part in enumerate(parts) if any(voice.notes for voice in part.voices)]
    chosen = file.chosen_tracks(names) or _singers(parts, playing, unnamed)
    if playing and not chosen:
        chosen = playing[:1]
        file.report.say(wordless_tune_remark(names[chosen[0]]))
    notes = [sum(len(voice.notes) for voice in part.voices) for part in parts]
    file.report.offer_tracks(names, notes, chosen)
    if others := [f"{quoted(names[at])} ({at + 1})" for at in playing if at not in chosen]:
        why = "not asked for" if file.tracks else "not sung"
        file.report.say(f"Left out as {why}: {listed(others)}. `--track` picks parts.")
    found = {at: ChosenPart(parts[at], [at]) for at in chosen}
    if not file.tracks:
        _fold_small_staves(found, file)
    return list(found.values())


def wordless_tune_remark(part: str) -> str:
    return f"No part has words, so the tune is taken from {quoted(part)}."


def _notes(part: PrintedPart) -> Iterator[PrintedNote]:
    return (note for voice in part.voices for note in voice.notes)


def _texts(part: PrintedPart) -> list[str]:
    """A syllable for each note that has one. Figured bass and fingerings are no words."""
    texts = ("".join(each.text for each in note.syllables.values()) for note in _notes(part))
    return [text.lower() for text in texts if any(map(str.isalpha, text))]


def _singers(parts: Sequence[PrintedPart], playing: Sequence[int], unnamed: set[int]) -> list[int]:
    texts = {at: _texts(parts[at]) for at in playing}
    most = max(map(len, texts.values()), default=0)
    names = {at: parts[at].name for at in playing}
    voiced = [at for at, n in names.items() if VOICE_NAME.fullmatch(n) or _DOUBLED_VOICE.match(n)]
    is_choir = len(voiced) > 1
    lead = max(texts, key=lambda at: len(texts[at]), default=0)

    def is_singer(at: int) -> bool:
        part, count = parts[at], len(texts[at])
        if part.is_vocal or VOICE_NAME.fullmatch(part.name) or _SHARED_STAFF.fullmatch(part.name):
            return True
        if most and not count and at in unnamed and _moves_with(part, parts[lead]):
            return True
        if len(voiced) > 2 and at in voiced and any(texts[each] for each in voiced):
            return True
        if (is_choir or count) and _BASS_NAME.fullmatch(part.name):
            return True
        # A few words under many notes are directions, or a tune that an instrument quotes.
        return count > 0 and (count >= FEW * most or count >= FEW * len(list(_notes(part))))

    singers = [at for at in playing if is_singer(at)]
    return singers or [at for at in playing if parts[at].has_words]


def _moves_with(part: PrintedPart, lead: PrintedPart) -> bool:
    """Tell whether a part could be a voice of a hymn: it has the words' rhythm and its own tune."""
    notes = list(_notes(part))
    pitches = {(note.bar, note.onset): note.pitches[-1].midi for note in notes}
    worded = [note for note in _notes(lead) if note.syllables]
    together = [note for note in worded if (note.bar, note.onset) in pitches]
    doubled = sum((pitches[n.bar, n.onset] - n.pitches[0].midi) % 12 == 0 for n in together)
    return (
        len({voice.staff for voice in part.voices if voice.notes}) == 1
        and all(len(note.pitches) <= 2 and note.pitches[0].midi in _SINGABLE for note in notes)
        and len(together) >= _IN_STEP * len(worded)
        and len(pitches) <= 2 * len(together)
        and doubled < _IN_STEP * len(together)
    )


def _fold_small_staves(found: dict[int, ChosenPart], file: InputFile) -> None:
    """Give a singer the staves that hold one verse's notes, and leave out those of an ossia."""
    if len(found) < 2:
        return
    bars = {at: {note.bar for note in _notes(each.part)} for at, each in found.items()}
    lead = max(found, key=lambda at: len(_texts(found[at].part)))
    full = [at for at in found if len(bars[at]) >= FEW * len(bars[lead])]
    for at in [at for at in found if at not in full]:
        part = found[at].part
        namesakes = [other for other in full if found[other].part.name == part.name]
        owner = min(namesakes or full, key=lambda other: abs(other - at))
        is_solo_voice = len(full) == 1 and _ANY_SINGER.fullmatch(part.name)
        is_beside = len(bars[at] & bars[owner]) > len(bars[at] - bars[owner])
        if verse := _FOR_A_VERSE.search(part.label):
            _add_verse(found[owner], found.pop(at), int(verse[1]))
            fact = f"A small staff is taken as a voice for the words of verse {verse[1]}"
            for bar in bars[at]:
                file.report.in_bar(bar, fact)
        elif _ALTERNATIVE.search(part.label) or (is_beside and (namesakes or is_solo_voice)):
            del found[at]
            fact = f"A small staff of alternative notes is left out (`--track {at + 1}`)"
            for bar in bars[at]:
                file.report.in_bar(bar, fact)


def _add_verse(owner: ChosenPart, small: ChosenPart, verse: int) -> None:
    """Make a small staff a further voice of its owner's, with its words as those of one verse."""
    staff = next(voice.staff for voice in owner.part.voices if voice.notes)
    for note in _notes(small.part):
        if lines := [line for line in note.syllables if line > 0]:
            note.syllables = {verse: note.syllables[min(lines)]}
    owner.part.voices.extend(voice._replace(staff=staff) for voice in small.part.voices)
    owner.sources.extend(small.sources)
