"""Keeps words whole where their notes go, move apart or get other syllables."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from descant.ide.gestures.manner import Manner
from descant.language.parse.syntax import SyllableKind
from descant.lyrics.scripts import ROMANISED_LANGUAGES, language_of_latin, script_of
from descant.notate.typed import SyllableValue, TypedSyllable
from descant.pull.goals import word_heads
from descant.pull.layout import LA, SLUR, WorkingNote, WorkingNotes
from descant.source.wording import listed, quoted

NO_WORD = TypedSyllable(LA, LA.text)
_LA_BY_SCRIPT = {
    "kana": TypedSyllable(SyllableValue(SyllableKind.MORA, "ら"), "ら"),
    "han": TypedSyllable(SyllableValue(SyllableKind.CHARACTER, "啦"), "啦"),
    "hangul": TypedSyllable(SyllableValue(SyllableKind.CHARACTER, "라"), "라"),
}


def holds(sings: SyllableValue) -> bool:
    return sings.kind is SyllableKind.VOWEL_ON


def la_beside(lyric: str) -> TypedSyllable:
    """The syllable of a new note, in the script of a neighbour's lyric."""
    return _LA_BY_SCRIPT.get(script_of(lyric), NO_WORD)


def piece(letters: str, goes_on: bool, old: TypedSyllable | None = None) -> TypedSyllable:
    """A syllable in letters, in the place of an old one."""
    sings = SyllableValue(SyllableKind.WORD, letters, joins_next=goes_on)
    text = letters.replace(" ", "~") + "-" * goes_on
    if old is None:
        return TypedSyllable(sings, text)
    return old if old.sings == sings else old._replace(sings=sings, text=text)


def words_in(notes: WorkingNotes, is_verbatim: bool) -> list[list[WorkingNote]]:
    """The notes of each word, less those that only hold a vowel."""
    words: list[list[WorkingNote]] = []
    last = None
    for head, note in zip(word_heads(notes), notes, strict=True):
        if holds(note.sings):
            continue
        # In a `verbatim` voice, `go -ing` is two lyrics.
        is_ending = is_verbatim and note.sings.joins_previous
        if head != last or (is_ending and not words[-1][-1].sings.joins_next):
            words.append([])
        words[-1].append(note)
        last = head
    return words


def spelling(word: WorkingNotes) -> str:
    return "".join(at.sings.text for at in word if at.sings.kind is not SyllableKind.NEXT_SYLLABLE)


class WordKeeper:
    """Mends the words of one voice's new notes, which have the numbers of the old."""

    def __init__(self, old: WorkingNotes, new: WorkingNotes, manner: Manner) -> None:
        self._old = old
        self._manner = manner
        self._notes = {note.number: note for note in new}
        # For each old note whose syllable another has taken, that one's number.
        self._heirs: dict[int, int] = {}
        # The syllables that are sung no more, and what else has become of words.
        self.dropped: list[str] = []
        self.remarks: list[str] = []

    def mended(self, reworded: set[int]) -> list[WorkingNote]:
        """`reworded` are the numbers of the notes on which a syllable was typed."""
        self._hand_on()
        words = [word for word in words_in(self._old, self._manner.is_verbatim) if word[0].syllable]
        if reworded:
            self._close_words(reworded)
        else:
            sung = [note.number for note in self._notes.values() if not holds(note.sings)]
            following = dict(pairwise(sung))
            for word in words:
                self._mend(word, following)
            self._close_words({at.number for at in self._notes.values() if at.laid is None})
        return list(self._notes.values())

    def _hand_on(self) -> None:
        """Give the syllable of a note that goes to one that would be left holding nothing."""
        for place, note in enumerate(self._old):
            if note.number in self._notes or holds(note.sings):
                continue
            holding = takewhile(lambda later: holds(later.sings), self._old[place + 1 :])
            if heir := next((each for each in holding if each.number in self._notes), None):
                self._sing(heir.number, note.syllable)
                self._heirs[note.number] = heir.number
                if note.syllable:
                    self.remarks.append(f"{quoted(note.sings.text)} goes to the next note.")

    def _sing(self, number: int, syllable: TypedSyllable | None) -> None:
        note = self._notes[number]
        if note.syllable != syllable:
            self._notes[number] = note._replace(syllable=syllable, slurred=False, changed=True)

    def _mend(self, word: WorkingNotes, following: dict[int, int]) -> None:
        """Give the letters of a word to the notes that it has left, and part it where they part."""
        numbers = [self._heirs.get(note.number, note.number) for note in word]
        left = [number for number in numbers if number in self._notes]
        is_in_a_row = all(following.get(one) == other for one, other in pairwise(left))
        if left == numbers and is_in_a_row:
            return
        whole = spelling(word)
        if not left:
            self.dropped.append(whole)
            return
        first = word[0].syllable
        assert first
        if first.sings.kind is not SyllableKind.WORD or len(whole) == len(first.sings.text):
            # As in `window +`, the first note has all the letters.
            self._sing(left[0], first)
            for one, other in pairwise(left):
                if following.get(one) != other:
                    self._sing(other, SLUR)
            letters = []
        else:
            letters = self._letters_left(word, numbers, left)
        pieces = [""]
        for number, after, text in zip(left, [*left[1:], None], letters, strict=False):
            goes_on = after is not None and following.get(number) == after
            old = self._notes[number].syllable
            self._sing(number, piece(text, goes_on, old) if text else old)
            pieces[-1] += text
            pieces += [] if goes_on or after is None else [""]
        if len(pieces) > 1:
            parts = listed([quoted(each) for each in pieces if each])
            self.remarks.append(f"{quoted(whole)} is now sung apart, as {parts}.")
        elif left != numbers and pieces[0] in ("", whole):
            notes = "one note" if len(left) == 1 else f"{len(left)} notes"
            self.remarks.append(f"{quoted(whole)} is now sung on {notes}.")

    def _letters_left(
        self, word: WorkingNotes, numbers: Sequence[int], left: Sequence[int]
    ) -> list[str]:
        """The letters for each note that is left. In romaji and pinyin, each sings only its own."""
        parts = [spelling([note]) for note in word]
        is_romanised = language_of_latin(parts, self._manner.language) in ROMANISED_LANGUAGES
        letters = dict.fromkeys(left, "")
        taker = left[0]
        for number, part in zip(numbers, parts, strict=True):
            taker = number if number in letters else taker
            if is_romanised and number != taker:
                self.dropped.append(part)
            else:
                letters[taker] += part
        return list(letters.values())

    def _close_words(self, new: set[int]) -> None:
        """Beside new syllables, take out the hyphens that lead to nothing or were not typed."""
        sung = [note for note in self._notes.values() if not holds(note.sings)]
        for note, after in zip(sung, [*sung[1:], None], strict=False):
            if note.number not in new and not (after and after.number in new):
                continue
            sings = self._notes[note.number].sings
            is_word = after and after.syllable and after.sings.kind is SyllableKind.WORD
            # A hyphen may wait for a syllable that is still to be typed.
            is_closed = after and after.syllable and not is_word
            if sings.kind is SyllableKind.WORD and sings.joins_next and is_closed:
                self._sing(note.number, piece(sings.text, False, note.syllable))
            if after and is_word and after.sings.joins_previous and not self._manner.is_verbatim:
                letters, goes_on = after.sings.text, after.sings.joins_next
                self._sing(after.number, piece(letters, goes_on, after.syllable))
        is_open = False
        for note in self._notes.values():
            if not holds(note.sings):
                is_open = note.sings.joins_next
            elif note.sings.joins_next and not is_open and new:
                self._sing(note.number, SLUR)
