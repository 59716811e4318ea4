"""Sorts out two voices on one staff: the second may be another singer, or the first one's own.

It is the first singer's where it has the words, gives some verses' rhythm, or takes over the tune.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from descant.formats.musicxml.printed import PrintedNote

NotesByBar = dict[int, list[PrintedNote]]

# A voice is a singer's if more of its syllables than this compete with the first voice's.
_RIVALRY = 0.25
_MOSTLY = 0.85
# So many syllables, where the first voice has none in any verse, are for every verse.
_REFRAIN = 6
_onset = attrgetter("onset")


@dataclass
class _Overlap:
    """Notes of the second voice, and those of the first that sound with them."""

    bar: int
    ours: list[PrintedNote]
    theirs: list[PrintedNote]

    @property
    def is_unison(self) -> bool:
        """Whether the second voice has no pitch that the first lacks."""
        pitches = {pitch.midi for note in self.ours for pitch in note.pitches}
        return all(pitch.midi in pitches for note in self.theirs for pitch in note.pitches)

    def has_rival_words(self, verses: Collection[int]) -> bool:
        """Whether the voices sing apart in some verse, of those that the first voice has."""
        ours, theirs = _lines(self.ours), _lines(self.theirs)
        if not (ours and theirs):
            return False
        if any(line not in verses for line in theirs):
            return True
        texts = {(n.onset, line): s.text for n in self.ours for line, s in n.syllables.items()}
        differ = any(
            texts.get((note.onset, line), syllable.text) != syllable.text
            for note in self.theirs
            for line, syllable in note.syllables.items()
        )
        first = self.theirs[0]
        divides_a_note = first.pitches == self.ours[0].pitches and not first.syllables
        return bool(ours & theirs) and (differ or not (self.is_unison or divides_a_note))


def _lines(notes: Iterable[PrintedNote]) -> frozenset[int]:
    return frozenset(line for note in notes for line in note.syllables)


def is_occasional(other: NotesByBar, main: NotesByBar) -> bool:
    return 2 * len(other) <= len(main)


def absorb(main: NotesByBar, other: NotesByBar) -> list[tuple[int, str]]:
    """Move to the main voice what is its own, though it is written in the other.

    Returns the guesses that change a note, each as its bar and what to say of it.
    """
    verses = _lines(note for notes in main.values() for note in notes)
    phrases = list(_phrases(main, other))
    overlaps = [overlap for phrase in phrases for overlap in phrase]
    worded = [overlap for overlap in overlaps if _lines(overlap.theirs)]
    rivals = sum(overlap.has_rival_words(verses) for overlap in worded)
    unisons = sum(bool(overlap.ours) and overlap.is_unison for overlap in overlaps)
    is_rare = is_occasional(other, main) or (len(other) > 1 and unisons >= _MOSTLY * len(overlaps))
    # A voice that hardly ever sings without words is there to carry them.
    carries_words = 2 * len(worded) > len(overlaps) and rivals <= _RIVALRY * len(worded)
    is_alone = not any(overlap.ours for overlap in overlaps)
    mover = _Mover(main, other)
    for phrase in phrases:
        has_words = any(_lines(overlap.theirs) for overlap in phrase)
        if is_alone:
            mover.take(phrase)
        elif not has_words:
            if (is_rare or carries_words) and all(overlap.is_unison for overlap in phrase):
                mover.take_rhythm(phrase)
            elif is_rare and _only_holds_longer(phrase):
                mover.drop(phrase)
        elif (is_rare and not _is_another_singer(phrase, verses)) or _holds_the_words(phrase):
            mover.take(phrase)
        else:
            for overlap in phrase:
                ours, theirs = _lines(overlap.ours), _lines(overlap.theirs)
                is_variant = ours and theirs and theirs <= verses - ours
                is_doubled = carries_words and overlap.is_unison
                if is_variant or (is_doubled and not overlap.has_rival_words(verses)):
                    mover.take([overlap])
    mover.finish()
    return mover.guesses


def _only_holds_longer(phrase: Sequence[_Overlap]) -> bool:
    pitches = {pitch for overlap in phrase for note in overlap.theirs for pitch in note.pitches}
    is_in_unison = all(overlap.is_unison for overlap in phrase if overlap.ours)
    return len(pitches) == 1 and bool(phrase[0].ours) and is_in_unison


def _holds_the_words(phrase: Sequence[_Overlap]) -> bool:
    """Whether the first voice has the same notes, if any, and lacks their words."""
    shared = [overlap for overlap in phrase if overlap.ours]
    return bool(shared) and all(each.is_unison and not _lines(each.ours) for each in shared)


def absorb_verse(main: NotesByBar, other: NotesByBar) -> bool:
    """If a voice or a staff is there for one verse, as its printed number shows, give it that.

    Its words are then on the same line as the first voice's, which are another verse's.
    """
    spoken = [note.syllables for notes in other.values() for note in notes if note.syllables]
    lines = {line for syllables in spoken for line in syllables if line > 0}
    labels = {each.label for syllables in spoken for each in syllables.values() if each.label}
    beside = _lines(note for bar in other for note in main.get(bar, ()))
    if len(lines) != 1 or len(labels) != 1 or not lines <= beside or labels <= beside:
        return False
    [line], [verse] = lines, labels
    for bar, notes in other.items():
        for note in main.get(bar, ()):
            note.not_in |= labels
        for note in notes:
            note.only_in = frozenset(labels)
            note.syllables = {verse: note.syllables[line]} if line in note.syllables else {}
        main[bar] = sorted([*main.get(bar, ()), *notes], key=_onset)
    return True


def _is_another_singer(phrase: Sequence[_Overlap], verses: Collection[int]) -> bool:
    """Whether a phrase has words against the first voice's, or comes in while that holds a note."""
    worded = [overlap for overlap in phrase if _lines(overlap.theirs)]
    if sum(overlap.has_rival_words(verses) for overlap in worded) > _RIVALRY * len(worded):
        return True
    first = worded[0]
    is_held = first.ours and first.ours[0].tie_stops and not _lines(first.ours)
    return bool(is_held) and not first.is_unison and _lines(first.theirs) >= set(verses)


def _phrases(main: NotesByBar, other: NotesByBar) -> Iterator[list[_Overlap]]:
    """Yield the second voice's overlaps, in runs that no rest parts."""
    phrase: list[_Overlap] = []
    for bar in sorted(other):
        for overlap in _overlaps(bar, main.get(bar, []), other[bar]):
            if phrase and not _follows(phrase[-1], overlap, main):
                yield phrase
                phrase = []
            phrase.append(overlap)
    if phrase:
        yield phrase


def _follows(before: _Overlap, overlap: _Overlap, main: NotesByBar) -> bool:
    end, onset = before.theirs[-1].end, overlap.theirs[0].onset
    if before.bar == overlap.bar:
        return end >= onset
    is_last = all(note.end <= end for note in main.get(before.bar, ())[-1:])
    return before.bar + 1 == overlap.bar and not onset and is_last


def _overlaps(
    bar: int, ours: Sequence[PrintedNote], theirs: Sequence[PrintedNote]
) -> list[_Overlap]:
    found: list[_Overlap] = []
    end = None
    both = [*((note, True) for note in ours), *((note, False) for note in theirs)]
    for note, is_ours in sorted(both, key=lambda each: each[0].onset):
        if end is None or note.onset >= end:
            found.append(_Overlap(bar, [], []))
            end = note.end
        (found[-1].ours if is_ours else found[-1].theirs).append(note)
        end = max(end, note.end)
    return [overlap for overlap in found if overlap.theirs]


class _Mover:
    def __init__(self, main: NotesByBar, other: NotesByBar) -> None:
        self._main, self._other = main, other
        self.guesses: list[tuple[int, str]] = []
        self._removed: set[tuple[int, int]] = set()
        self._verses = {bar: _lines(notes) for bar, notes in main.items()}

    def take(self, phrase: Sequence[_Overlap]) -> None:
        """Give the first singer a phrase, in the verses that it has words for."""
        bars = range(phrase[0].bar - 1, phrase[-1].bar + 2)
        around = {line for bar in bars for line in self._verses.get(bar, ()) if line > 0}
        spoken = _lines(note for overlap in phrase for note in overlap.theirs)
        meets_words = any(_lines(overlap.ours) for overlap in phrase)
        syllables = sum(bool(note.syllables) for overlap in phrase for note in overlap.theirs)
        is_refrain = syllables >= _REFRAIN and not meets_words
        takes_over = 1 in spoken and (is_refrain or not any(overlap.ours for overlap in phrase))
        is_for_all = not spoken or takes_over or (spoken >= around and max(spoken) >= 0)
        verses: frozenset[int] = frozenset()
        for overlap in phrase:
            ours, theirs = _lines(overlap.ours), _lines(overlap.theirs)
            # Notes with no words go on with the syllable before them.
            verses = theirs or verses - ours
            if not ours and is_for_all and not (meets_words and not verses):
                self._exchange(overlap)
            elif verses:
                self._give(overlap, verses)
                if syllables >= _REFRAIN and not overlap.ours and around - verses:
                    fact = "Only some verses sing the words of a second voice, and the others rest"
                    self.guesses.append((overlap.bar, fact))
            elif overlap.is_unison:
                self._remove(self._other, overlap.theirs)

    def take_rhythm(self, phrase: Sequence[_Overlap]) -> None:
        """Give wordless notes in unison to the verses whose syllables fit them, or drop them."""
        for overlap in phrase:
            onsets = [note.onset for note in overlap.theirs]
            lines = _lines(overlap.ours)
            verses = frozenset(
                line
                for line in lines
                if [note.onset for note in overlap.ours if line in note.syllables] == onsets
            )
            spans = [(notes[0].onset, notes[-1].end) for notes in (overlap.ours, overlap.theirs)]
            is_same_tune = len({note.pitches[0].midi for note in overlap.ours}) == 1
            if verses and verses < lines and spans[0] == spans[1] and is_same_tune:
                self._give(overlap, verses)
                fact = "A second voice with no words is taken as the rhythm of some verses"
                self.guesses.append((overlap.bar, fact))
            else:
                self._remove(self._other, overlap.theirs)

    def drop(self, phrase: Sequence[_Overlap]) -> None:
        for overlap in phrase:
            self.guesses.append((overlap.bar, "A longer alternative to a note is left out"))
            self._remove(self._other, overlap.theirs)

    def _exchange(self, overlap: _Overlap) -> None:
        """The words are on the second voice's notes, so the first's are the alternative."""
        self._remove(self._main, overlap.ours)
        self._remove(self._other, overlap.theirs)
        self._main.setdefault(overlap.bar, []).extend(overlap.theirs)
        if not _Overlap(overlap.bar, overlap.theirs, overlap.ours).is_unison:
            self._other[overlap.bar].extend(overlap.ours)

    def _give(self, overlap: _Overlap, verses: frozenset[int]) -> None:
        """Let some verses sing the second voice's notes, with the syllables of both voices."""
        self._remove(self._other, overlap.theirs)
        notes = {note.onset: note for note in overlap.theirs}
        for line in verses & _lines(overlap.theirs):
            ours, theirs = (
                {note.onset for note in own if line in note.syllables}
                for own in (overlap.ours, overlap.theirs)
            )
            if ours - theirs:
                fact = "A verse has words in two voices of a staff, and sings them as one line"
                self.guesses.append((overlap.bar, fact))
        for note in overlap.ours:
            moved = {line: note.syllables.pop(line) for line in verses if line in note.syllables}
            note.not_in |= verses
            if note.onset in notes:
                notes[note.onset].syllables = moved | notes[note.onset].syllables
            elif moved or (note.onset < overlap.theirs[0].onset and not note.syllables):
                notes[note.onset] = replace(note, syllables=moved, not_in=frozenset())
        ordered = sorted(notes.values(), key=_onset)
        for note, following in zip(ordered, [*ordered[1:], None], strict=True):
            if following and following.onset < note.end:
                # A verse with no syllable on the second piece sings the whole note.
                note.end, following.tie_stops = following.onset, note.pitches == following.pitches
            note.only_in = verses
        self._main.setdefault(overlap.bar, []).extend(ordered)

    def _remove(self, voice: NotesByBar, notes: Sequence[PrintedNote]) -> None:
        self._removed.update((id(voice), id(note)) for note in notes)

    def finish(self) -> None:
        """Take the notes that have moved out of their old voice, and put each bar in order."""
        for voice in (self._main, self._other):
            for bar in list(voice):
                kept = (note for note in voice[bar] if (id(voice), id(note)) not in self._removed)
                voice[bar] = sorted(kept, key=_onset)
                if not voice[bar]:
                    del voice[bar]
