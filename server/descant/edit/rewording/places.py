"""Lists the notes of each voice that words are laid on, with the words that they have."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter

from descant.edit.word_pieces import WordPiece, attached_piece, letters_of, pieces_of
from descant.language.analysis import Analysis
from descant.language.notes import LaidNote, with_ties_joined
from descant.language.parse import syntax
from descant.language.parse.nodes import exception_of, voice_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.model import Origin
from descant.score.time import Fraction

# A section, and which of its playings, from 0.
Turn = tuple[AnalysedSection, int]


class WordPlace:
    """A note of a voice in one playing, whole as it is before any `&` cuts it."""

    def __init__(self, voice: str, turn: Turn, laid: LaidNote, piece: WordPiece | None) -> None:
        # By name_key.
        self.voice = voice
        self.turn = turn
        self.section = turn[0]
        self.laid = laid
        # What the section's words give it, and the letters that it sings after any exception.
        self.piece = piece
        self.letters = piece.letters if piece else ""
        # Whether a `lyrics:` line has a syllable for it.
        self.is_counted = laid.takes_syllable
        # Whether it sings a syllable of its own. A slur does not, nor what an exception removes.
        self.is_sung = laid.takes_syllable
        self.is_left_out = False
        # The syllables that `except` lines state of it.
        self.excepted: list[tuple[Line, syntax.Syllable]] = []
        # The same note in the playing that this one repeats or copies.
        self.source: WordPlace | None = None
        self._sounds_as(laid)

    def _sounds_as(self, note: LaidNote) -> None:
        """Take the beats of the song, before any swing, and the pitch."""
        section, time = self.turn
        assert note.pitch
        start = section.playings[time].start
        self.onset, self.end = start + note.onset, start + note.end
        self.pitch = note.pitch.midi + section.transposition
        self.has_breath = bool(note.options.breath)

    def change(self, line: Line, new: LaidNote | None, stated: Sequence[syntax.Facts]) -> None:
        """Take what an exception makes of the note."""
        syllables = (facts.syllable for facts in stated)
        self.excepted += [(line, at) for at in syllables if isinstance(at, syntax.Syllable)]
        if new is None:
            self.is_left_out, self.is_sung, self.letters = True, False, ""
            return
        self._sounds_as(new)
        if new.words is line and new.syllable:
            self.is_sung, self.letters = True, letters_of([new.syllable])
        elif new.origin is Origin.SLURRED:
            self.is_sung, self.letters = False, ""

    @property
    def is_added(self) -> bool:
        """Whether an exception adds it."""
        return isinstance(self.laid.line.statement, syntax.Except)

    @property
    def is_taken(self) -> bool:
        """Whether it is another voice's note, which this one follows."""
        return voice_key(self.laid.line) != self.voice

    @property
    def has_models_words(self) -> bool:
        return self.is_taken and not (self.laid.words and voice_key(self.laid.words) == self.voice)

    @property
    def is_breath(self) -> bool:
        return self.piece is not None and self.piece.is_breath


# By each voice's name_key, in order of time.
Places = Mapping[str, Sequence[WordPlace]]
NewWords = Mapping[WordPlace, WordPiece]


def places_of(analysis: Analysis) -> Places:
    """The places of every voice that has notes, in the order of their tracks."""
    places: dict[str, list[WordPlace]] = {voice: [] for voice in analysis.outline.voices}
    by_beat: dict[tuple[AnalysedSection, str, Fraction], WordPlace] = {}
    pieces_on = cache(_pieces_by_column)
    for section in analysis.played_sections:
        whole = _whole_notes(section) if section.playings else {}
        exceptions = {(time - 1, voice): at for time, voice, at in section.exceptions_by_turn()}
        for time in range(len(section.playings)):
            for voice, earlier in places.items():
                notes = whole.get(voice, [])
                if notes and notes[0].pitch is None and earlier:
                    earlier[-1].end += notes[0].end - notes[0].onset
                own = [
                    WordPlace(voice, (section, time), note, _piece(note, pieces_on))
                    for note in notes
                    if note.pitch
                ]
                for place in own:
                    place.source = _source(place, by_beat)
                    by_beat.setdefault((section, voice, place.laid.onset), place)
                if lines := exceptions.get((time, voice)):
                    own += _with_exceptions((section, time), voice, own, lines)
                earlier += sorted(own, key=attrgetter("onset"))
    return {voice: own for voice, own in places.items() if own}


def _whole_notes(section: AnalysedSection) -> dict[str, list[LaidNote]]:
    notes: Mapping[str, Sequence[LaidNote]] = {v: part.notes for v, part in section.parts.items()}
    if any(part.windows for part in section.parts.values()):
        cut = section.sung_parts(1).notes
        notes = {v: list(dict.fromkeys(at.cut_from or at for at in cut[v])) for v in cut}
    return {voice: with_ties_joined(own) for voice, own in notes.items()}


def _pieces_by_column(line: Line) -> dict[int, WordPiece]:
    return {each.start: piece for piece in pieces_of(line) for each in piece.syllables}


def _piece(note: LaidNote, pieces_on: Callable[[Line], dict[int, WordPiece]]) -> WordPiece | None:
    if note.syllable is None or note.words is None:
        return None
    if isinstance(note.words.statement, syntax.Lyrics):
        return pieces_on(note.words).get(note.syllable.start)
    return attached_piece(note.words, note.syllable)


def _source(
    place: WordPlace, by_beat: Mapping[tuple[AnalysedSection, str, Fraction], WordPlace]
) -> WordPlace | None:
    section, time = place.turn
    beat = place.laid.onset
    if not time:
        if section.source is None:
            return None
        beat += section.source.bars.start(section.first_copied_bar)
        section = section.source
    found = by_beat.get((section, place.voice, beat))
    return found if found and found.laid.span == place.laid.span else None


def _with_exceptions(
    turn: Turn, voice: str, places: Sequence[WordPlace], lines: Sequence[Line]
) -> Iterator[WordPlace]:
    """Change the places that some `except` lines name, and give those that they add."""
    by_note = {place.laid: place for place in places}
    notes = list(by_note)
    for line in lines:
        effect, statement = turn[0].effect_of(line, notes), exception_of(line)
        for at, (old, new) in enumerate(effect.changes if effect else ()):
            if old:
                stated = [*statement.old[at : at + 1], *statement.new[at : at + 1]]
                by_note[old].change(line, new, stated)
            elif new and new.pitch:
                piece = new.syllable and attached_piece(line, new.syllable)
                added = WordPlace(voice, turn, new, piece)
                added.is_counted = False
                added.excepted = [(line, new.syllable)] if new.syllable else []
                yield added
