"""Adds a voice that harmonizes the one at the cursor, through its section."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from descant.ide.refactor.lines import (
    insert_after,
    insert_declaration,
    lined_up,
    voice_declarations,
)
from descant.ide.refactor.offer import Place, Refactoring
from descant.ide.refactor.proof import proved, same_score
from descant.ide.refactor.sheet import Sheet
from descant.language.parse import syntax
from descant.language.parse.nodes import PITCHED, notes_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.parse.vocabulary import READY_VOICES
from descant.language.unfold.outlining import WrittenSection
from descant.score.model import Score, Voice
from descant.source.text import Edit

# These say where a track sits and who may sing it, not how it is sung.
_NOT_COPIED = ("gain", "pan", "mute", "range", "track")
# In dB.
_QUIETER, _QUIETEST = 6, -60


def offers(place: Place) -> Iterator[Refactoring]:
    line = place.lines[0]
    statement = line.statement
    if len(place.lines) > 1 or type(statement) is not syntax.Notes:
        return
    if not any(notes_of(line, *PITCHED)) and "$" not in line.plain.text:
        return
    lead = statement.voice.text
    follows = _follows(place.sheet.sounded[place.sheet.section_of(line)])
    for side in ("below", "above"):
        if not any(_harmonizes(follow, lead, side) for follow in follows):
            edits = partial(_edits, place.sheet, line, lead, side)
            yield Refactoring(f"Add a harmony {side} {lead}", "rewrite", edits)


def _follows(lines: Sequence[Line]) -> list[syntax.Follow]:
    return [line.statement for line in lines if type(line.statement) is syntax.Follow]


def _harmonizes(follow: syntax.Follow, lead: str, side: str) -> bool:
    same_side = follow.direction is not None and follow.direction.text.lower() == side
    return same_side and not follow.interval and name_key(follow.model.text) == name_key(lead)


def _edits(sheet: Sheet, line: Line, lead: str, side: str) -> list[Edit]:
    section = sheet.section_of(line)
    resting = _resting_harmony(sheet, section, lead, side)
    name = resting or _free_name(sheet)
    last = [each for each in section.lines if type(each.statement) is not syntax.Curve][-1]
    text = lined_up(name, f"harmonize {lead} {side}", line)
    edits = [insert_after(sheet.analysis, last, text)]
    if not resting:
        edits[:0] = _declaration(sheet, lead, name)
    otherwise = "the other voices would change with it"
    return proved(sheet.analysis, edits, otherwise, partial(_only_gains, name))


def _resting_harmony(sheet: Sheet, section: WrittenSection, lead: str, side: str) -> str | None:
    """A voice that sings this harmony elsewhere, and nothing here or in the copies."""
    family = sheet.with_copies(section)
    busy = {
        name_key(line.statement.voice.text)
        for each in family
        for line in sheet.sounded[each]
        if isinstance(line.statement, syntax.Notes | syntax.Follow)
    }
    follows = _follows(sheet.analysis.lines)
    names = [follow.voice.text for follow in follows if _harmonizes(follow, lead, side)]
    return next((name for name in names if name_key(name) not in busy), None)


def _free_name(sheet: Sheet) -> str:
    names = (f"harmony{number if number > 1 else ''}" for number in count(1))
    return next(name for name in names if name not in sheet.outline.voices)


def _declaration(sheet: Sheet, lead: str, name: str) -> list[Edit]:
    """The lead's singer and manner, a little quieter."""
    declarations = voice_declarations(sheet.analysis)
    model = declarations.get(name_key(lead))
    if model is None:
        if name in READY_VOICES:
            return []
        # Declared voices come first, so the others are declared too, to keep their tracks.
        voices = [
            at.voice.name for key, at in sheet.outline.voices.items() if key not in declarations
        ]
        return [insert_declaration(sheet.analysis, f"voice {each}:") for each in (*voices, name)]

    assert isinstance(model.statement, syntax.VoiceDeclaration)
    words, options = [], []
    for part in model.statement.parts:
        if isinstance(part, syntax.Word):
            words.append(model.typed_between(part.start, part.end))
            continue
        for option, value in part.options:
            if option.text.lower() not in _NOT_COPIED:
                options.append(model.typed_between(option.start, (value or option).end))
    gain = max(sheet.outline.voices[name_key(lead)].voice.gain - _QUIETER, _QUIETEST)
    body = " ".join([*words, "{" + " ".join([f"gain={gain:g}", *options]) + "}"])
    return [insert_declaration(sheet.analysis, f"voice {name}: {body}")]


def _only_gains(name: str, before: Score, after: Score) -> bool:
    def others(score: Score) -> Score:
        return score._replace(voices=[voice for voice in score.voices if not is_new(voice)])

    def is_new(voice: Voice) -> bool:
        return name_key(voice.name) == name_key(name)

    def notes(score: Score) -> int:
        return sum(len(voice.notes) for voice in score.voices)

    return notes(after) > notes(before) and same_score(others(before), others(after))
