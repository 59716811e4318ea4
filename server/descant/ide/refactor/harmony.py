"""Adds a voice that harmonizes the one at the cursor, through its section."""

from collections.abc import Iterator, Sequence
from functools import partial

from descant.edit.lines import aligned, free_name, insert_after
from descant.edit.proof import proved, same_score
from descant.edit.voices import declare_voices
from descant.ide.refactor.offer import Place, Refactoring
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import PITCHED, notes_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.parse.vocabulary import READY_VOICES
from descant.language.sections import AnalysedSection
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
    follows = _follows(place.analysis.sounded_in(place.analysis.section_at(line.offset)))
    for side in ("below", "above"):
        if not any(_harmonizes(follow, lead, side) for follow in follows):
            edits = partial(_edits, place.analysis, line, lead, side)
            yield Refactoring(f"Add a harmony {side} {lead}", "rewrite", edits)


def _follows(lines: Sequence[Line]) -> list[syntax.Follow]:
    return [line.statement for line in lines if type(line.statement) is syntax.Follow]


def _harmonizes(follow: syntax.Follow, lead: str, side: str) -> bool:
    same_side = follow.direction is not None and follow.direction.text.lower() == side
    return same_side and not follow.interval and name_key(follow.model.text) == name_key(lead)


def _edits(song: Analysis, line: Line, lead: str, side: str) -> list[Edit]:
    section = song.section_at(line.offset)
    resting = _resting_harmony(song, section, lead, side)
    name = resting or free_name("harmony", song.outline.voices)
    last = section.written.lines_of(syntax.Notes, syntax.Follow, syntax.Lyrics, syntax.Chords)[-1]
    edits = [insert_after(song, last, *aligned([(name, f"harmonize {lead} {side}")], line))]
    if not resting:
        edits[:0] = _declaration(song, lead, name)
    otherwise = "the other voices would change with it"
    return proved(song, edits, otherwise, partial(_only_gains, name))


def _resting_harmony(song: Analysis, section: AnalysedSection, lead: str, side: str) -> str | None:
    """A voice that sings this harmony elsewhere, and nothing here or in the copies."""
    family = song.with_copies(section)
    busy = {
        name_key(line.statement.voice.text)
        for each in family
        for line in song.sounded_in(each)
        if isinstance(line.statement, syntax.Notes | syntax.Follow)
    }
    follows = _follows(song.lines)
    names = [follow.voice.text for follow in follows if _harmonizes(follow, lead, side)]
    return next((name for name in names if name_key(name) not in busy), None)


def _declaration(song: Analysis, lead: str, name: str) -> list[Edit]:
    """The lead's singer and manner, a little quieter."""
    declared = song.outline.voices[name_key(lead)]
    model = declared.line
    if model is None:
        return [] if name in READY_VOICES else declare_voices(song, {name: ""})

    assert isinstance(model.statement, syntax.VoiceDeclaration)
    words, options = [], []
    for part in model.statement.parts:
        if isinstance(part, syntax.Word):
            words.append(model.typed_between(part.start, part.end))
            continue
        for option, value in part.options:
            if option.text.lower() not in _NOT_COPIED:
                options.append(model.typed_between(option.start, (value or option).end))
    gain = max(declared.voice.gain - _QUIETER, _QUIETEST)
    body = " ".join([*words, "{" + " ".join([f"gain={gain:g}", *options]) + "}"])
    return declare_voices(song, {name: body})


def _only_gains(name: str, before: Score, after: Score) -> bool:
    def others(score: Score) -> Score:
        return score._replace(voices=[voice for voice in score.voices if not is_new(voice)])

    def is_new(voice: Voice) -> bool:
        return name_key(voice.name) == name_key(name)

    def notes(score: Score) -> int:
        return sum(len(voice.notes) for voice in score.voices)

    return notes(after) > notes(before) and same_score(others(before), others(after))
