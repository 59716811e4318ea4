"""Writes the `lyrics:` lines that give some places their new words, and the others their old.

Words go where the old ones stand. Notes that had no line get one below them, and a copy has words
of its own only where they are not its source's.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

from descant.edit import lines as whole_lines
from descant.edit.rewording import on_notes
from descant.edit.rewording.places import NewWords, Places, WordPlace
from descant.edit.word_pieces import WordPiece, as_a_line, pieces_of_row, words_of_pieces
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.model import NO_WORDS
from descant.source.grouping import grouped, rows_while
from descant.source.text import Edit

[WORDLESS] = [piece._replace(opens_line=False) for piece in pieces_of_row(NO_WORDS)]

_TUNES = (syntax.Notes, syntax.Follow)
# The places that some lines are for, by voice.
_Shares = dict[str, list[WordPlace]]
# The voice that a line names, if any, and its words.
_Row = tuple[str | None, str]


def edits_for_words(analysis: Analysis, places: Places, new: NewWords) -> list[Edit]:
    """The edits for some new words. Each playing of a section must have the same."""
    every = [place for own in places.values() for place in own]
    first = [place for place in every if not place.turn[1]]
    changed = {at for at in first if at in new and not _is_written_so(at, new[at])}
    written = [at for at in first if _is_written_here(at)]
    reworded = [at for at in written if at in changed]
    # A phrase loses its words wherever it is used.
    phrases = {at.laid.words for at in reworded if _stands_on(at, syntax.Phrase)}
    detached = [
        at
        for at in written
        if at.laid.words in phrases or (at in changed and _stands_on(at, syntax.Notes))
    ]
    stale = changed.union(detached)
    edits = [*on_notes.detached(analysis, detached), *on_notes.in_exceptions(analysis, every, new)]
    edits += on_notes.without_old_pronunciation(analysis, _in_other_words(written, new))
    counted = grouped((place for place in first if place.is_counted), lambda place: place.section)
    for section in filter(counted.__contains__, analysis.sections):
        edits += _SectionWords(analysis, section, counted[section], new, stale).edits()
    return list(dict.fromkeys(edits))


def _typed(piece: WordPiece | None) -> str:
    return piece.typed.strip() if piece else ""


def _is_written_so(place: WordPlace, piece: WordPiece) -> bool:
    old = place.piece
    is_same = old and (_typed(old), old.opens_line) == (_typed(piece), piece.opens_line)
    is_attached = _is_attached(place) and _is_written_here(place)
    return bool(is_same) and not (place.laid.doubtful or place.excepted or is_attached)


def _in_other_words(places: Sequence[WordPlace], new: NewWords) -> list[WordPlace]:
    """The places whose old word does not stay whole on its notes."""

    def stays(place: WordPlace) -> bool:
        old, piece = place.piece, new.get(place)
        return not piece or bool(old and old.word.casefold() == piece.word.casefold())

    words = (places[at.start : at.stop] for at in words_of_pieces([at.piece for at in places]))
    return [place for word in words if not all(map(stays, word)) for place in word]


def _is_written_here(place: WordPlace) -> bool:
    """Whether a line of its own voice and section has the note."""
    heading = place.section.written.heading
    is_here = heading is None or place.laid.line.offset > heading.offset
    return is_here and not place.is_taken and not place.is_added


def _stands_on(place: WordPlace, kind: type) -> bool:
    """Whether its syllable is written on this kind of line."""
    return place.laid.words is not None and isinstance(place.laid.words.statement, kind)


class _SectionWords:
    """Writes the words of one section.

    An *anchor* is the line of notes below which some words stand. None is the section's top.
    """

    def __init__(
        self,
        analysis: Analysis,
        section: AnalysedSection,
        places: Sequence[WordPlace],
        new: NewWords,
        stale: set[WordPlace],
    ) -> None:
        self._analysis, self._section, self._new, self._stale = analysis, section, new, stale
        self._lines = section.written.lines_of(*_TUNES, syntax.Lyrics)
        self._anchor_of = _anchors(self._lines)
        self._written = [
            at for at in places if _is_written_here(at) and (at in stale or not _is_attached(at))
        ]
        copied = (at for at in places if not _is_written_here(at) and not at.is_taken)
        self._copied = grouped(copied, _voice)
        self._taken = grouped((at for at in places if at.is_taken), _voice)
        # Words that don't come out even have lines that no note sings.
        self._uneven = {
            note: each.lines for each in section.bindings if not each.fits for note in each.notes
        }
        self._removed: dict[Line, None] = {}
        self._added: dict[Line | None, list[_Row]] = {}

    def edits(self) -> Iterator[Edit]:
        running_on = self._reword_copied()
        self._reword_written(running_on)
        self._reword_followers()
        removed = grouped(self._removed, self._anchor_of.__getitem__)
        for anchor in {**removed, **self._added}:
            old = sorted(removed.get(anchor, []), key=lambda line: line.offset)
            yield from self._replaced(anchor, old, self._added.get(anchor, []))

    def _piece(self, place: WordPlace) -> WordPiece | None:
        return self._new.get(place, place.piece)

    def _rows(self, places: Sequence[WordPlace]) -> tuple[str, ...]:
        """The words of some places, with a line for each line of the lyric."""

        def goes_on(row: list[list[WordPlace]], places: list[WordPlace]) -> bool:
            place, is_alike = places[-1], (places[-1] in self._new) == (row[-1][-1] in self._new)
            return place.is_breath or (is_alike and not self._opens_line(place, row[-1][-1]))

        # A breath goes with the words that it is taken for.
        rows = rows_while(rows_while(places, lambda row, _: row[-1].is_breath), goes_on)
        return tuple(as_a_line([self._piece(at) or WORDLESS for at in chain(*row)]) for row in rows)

    def _opens_line(self, place: WordPlace, before: WordPlace) -> bool:
        """Syllables that were attached have the lines of their notes."""
        if place in self._new or not (place.piece and before.piece and _is_attached(place)):
            return (self._piece(place) or WORDLESS).opens_line
        is_a_word = len(words_of_pieces([before.piece, place.piece])) > 1
        return is_a_word and place.laid.line is not before.laid.line

    def _own_lines(self, places: Iterable[WordPlace]) -> dict[Line, None]:
        """The section's `lyrics:` lines from which some places have their words."""
        lines = (line for at in places for line in self._uneven.get(at.laid) or [at.laid.words])
        own = (line for line in lines if line and line in self._anchor_of)
        return dict.fromkeys(line for line in own if isinstance(line.statement, syntax.Lyrics))

    def _is_outdated(self, place: WordPlace) -> bool:
        """Whether a copied note has new words, or would get its source's unasked."""
        inherits = place.laid.words not in self._anchor_of
        if inherits and place.source in self._stale:
            # Its own copies have the same to fear.
            self._stale.add(place)
        return place in self._stale

    def _differs_from_source(self, places: Sequence[WordPlace]) -> bool:
        return any(
            _typed(self._piece(at)) != _typed(self._piece(at.source) if at.source else at.piece)
            for at in places
        )

    def _followers_keep_words(self) -> bool:
        """Whether a following voice has words of its own, which shared ones would replace."""
        return any(not at.has_models_words for own in self._taken.values() for at in own)

    def _reword_copied(self) -> _Shares:
        """Give the copied notes their words. Returns those that must run on past `@bar` lines."""
        every = [place for own in self._copied.values() for place in own]
        old = {at: None for each in self._section.bindings for at in each.lines}
        old = {at: None for at in old if not self._is_under_notes(at) and at in self._anchor_of}
        outdated = [place for place in every if self._is_outdated(place)]
        # Notes above the old words may be about to wait for words themselves.
        is_in_the_way = any(map(self._anchor_of.get, old)) and self._has_stale(self._written)
        if not outdated and not is_in_the_way:
            return {}
        self._removed |= old
        needed = {v: own for v, own in self._copied.items() if self._differs_from_source(own)}
        patched = {place.voice for place in self._written}
        rows = {v: self._rows(own) for v, own in needed.items() if v not in patched}
        worded = [
            voice
            for voice, own in self._copied.items()
            if any(at.source and self._piece(at.source) for at in own)
        ]
        is_shared = set(rows) == set(worded or self._copied)
        self._add(None, rows, may_share=is_shared and not self._followers_keep_words())
        return {voice: own for voice, own in needed.items() if voice in patched}

    def _is_under_notes(self, line: Line) -> bool:
        return all(each.is_under_its_notes for each in self._section.bindings_of(line))

    def _has_stale(self, places: Iterable[WordPlace]) -> bool:
        return not self._stale.isdisjoint(places)

    def _reword_written(self, running_on: _Shares) -> None:
        blocks = self._blocks()
        is_alone = len({*self._copied, *map(_voice, self._written)}) == 1
        for voice, copied in running_on.items():
            anchors = [anchor for anchor, shares in blocks.items() if voice in shares]
            own = [place for anchor in anchors for place in blocks[anchor].pop(voice)]
            blocks[anchors[-1]][voice] = sorted([*own, *copied], key=lambda at: at.onset)
        # Where words run on, a shared line would take the notes that wait for them.
        is_unshared = bool(running_on) and (not is_alone or self._followers_keep_words())
        if running_on:
            self._removed |= self._own_lines(self._written)
        spent = set(self._removed)
        dirty = {
            anchor: {
                voice: own
                for voice, own in shares.items()
                if voice in running_on
                or self._has_stale(own)
                or not spent.isdisjoint(self._own_lines(own))
            }
            for anchor, shares in blocks.items()
        }
        self._join_broken_rows(blocks, dirty)
        waiting = self._waiting_at(blocks, dirty)
        for anchor, shares in dirty.items():
            others = [at for v, own in blocks[anchor].items() if v not in shares for at in own]
            kept = self._own_lines(others)
            old = self._own_lines(place for own in shares.values() for place in own)
            self._removed |= {line: None for line in old if line not in kept}
            was_named = bool(old) and all(map(voice_key, old))
            is_taken = any(voice_key(line) is None for line in kept) or anchor in waiting
            rows = {voice: self._rows(own) for voice, own in shares.items()}
            self._add(anchor, rows, may_share=not (is_unshared or was_named or is_taken))

    def _blocks(self) -> dict[Line, _Shares]:
        """The written notes by the anchor of their words, in the order of the text."""
        blocks: dict[Line, _Shares] = {at: {} for at in self._anchor_of.values() if at}
        bound = {
            (each.voice, note.line): anchor
            for each in self._section.bindings
            if (anchor := self._anchor_of.get(each.lines[0])) and each.is_under_its_notes
            for note in each.notes
        }
        for voice, own in grouped(self._written, _voice).items():
            by_line = grouped(own, lambda place: place.laid.line)
            reached: Line | None = None
            for line in sorted(by_line, key=lambda each: each.offset):
                anchor = bound.get((voice, line)) or self._anchor_of[line]
                assert anchor
                # No words may come between notes that wait and their own.
                reached = anchor if not reached or reached.offset < anchor.offset else reached
                blocks[reached].setdefault(voice, []).extend(by_line[line])
        return blocks

    def _join_broken_rows(self, blocks: dict[Line, _Shares], dirty: dict[Line, _Shares]) -> None:
        """Leave a line of the lyric whole below several lines of notes, if it fills them."""
        for one, other in pairwise(anchor for anchor, shares in blocks.items() if shares):
            voices = blocks[one].keys()
            if voices == blocks[other].keys() == dirty[one].keys() == dirty[other].keys() and all(
                len(self._rows([*dirty[one][voice], *dirty[other][voice][:1]])) == 1
                and any(self._new.get(at, WORDLESS).language for at in dirty[one][voice])
                for voice in voices
            ):
                for voice in list(voices):
                    own = dirty[one].pop(voice)
                    self._removed |= self._own_lines(own)
                    dirty[other][voice] = [*own, *dirty[other][voice]]
                    blocks[other][voice] = dirty[other][voice]
                blocks[one] = {}

    def _waiting_at(self, blocks: dict[Line, _Shares], dirty: dict[Line, _Shares]) -> set[Line]:
        """The anchors below which some voice's notes go on waiting, so that no line is shared."""
        waiting: set[Line] = set()
        for anchor, shares in blocks.items():
            for voice, own in shares.items():
                start = min(place.laid.line.offset for place in own)
                is_served = voice in dirty[anchor] or self._own_lines(own)
                waiting.update(
                    at
                    for at in blocks
                    if start <= at.offset and (at.offset < anchor.offset or not is_served)
                )
        return waiting

    def _reword_followers(self) -> None:
        has_shared = any(voice is None for voice, _ in self._added.get(None, ()))
        has_shared |= any(
            voice_key(line) is None and line not in self._removed
            for line, anchor in self._anchor_of.items()
            if anchor is None
        )
        last = next((at for at in reversed(self._lines) if type(at.statement) in _TUNES), None)
        for voice, own in self._taken.items():
            old = self._own_lines(at for at in own if not at.has_models_words)
            is_copy = all(at.source for at in own) and not has_shared
            outdated = [
                at for at in own if at in self._stale or (is_copy and self._is_outdated(at))
            ]
            if not outdated:
                continue
            self._removed |= old
            if not is_copy or self._differs_from_source(own):
                # Below all its ranges, the words serve them all.
                follows = [at for at in self._lines if _is_follow_of(at, voice)]
                lowest = max([*follows, *old], key=lambda at: at.offset, default=None)
                anchor = self._anchor_of[lowest] if lowest else last
                self._add(anchor, {voice: self._rows(own)}, may_share=False)

    def _add(
        self, anchor: Line | None, rows: Mapping[str, tuple[str, ...]], *, may_share: bool
    ) -> None:
        """Add some voices' lines. The most usual words are shared, if any may be."""
        by_words = sorted(grouped(rows, rows.__getitem__).items(), key=lambda at: len(at[1]))
        added = self._added.setdefault(anchor, []) if rows else []
        for texts, voices in by_words:
            is_shared = may_share and texts is by_words[-1][0] and len(voices) >= min(len(rows), 2)
            names: Sequence[str | None] = [None] if is_shared else voices
            added += [(name, text) for name in names for text in texts]

    def _replaced(
        self, anchor: Line | None, old: Sequence[Line], rows: Sequence[_Row]
    ) -> Iterator[Edit]:
        """Put rows in place of the old lines below an anchor, whose comments stay."""
        analysis, voices = self._analysis, self._analysis.outline.voices
        labelled = [(f"{voices[v].voice.name} lyrics" if v else "lyrics", at) for v, at in rows]
        model = old[0] if old else anchor
        texts = whole_lines.aligned(labelled, model) if rows else []
        for number, line in enumerate(old):
            own = texts[number:] if line is old[-1] else texts[number : number + 1]
            if own:
                yield whole_lines.replace_statement(analysis, line, *own)
            else:
                yield whole_lines.remove(analysis, line)
        if texts and not old:
            yield whole_lines.insert_after(analysis, anchor or self._top(), *texts)

    def _top(self) -> Line:
        """The line of a copy after which words have no notes above them."""
        top = self._section.written.heading
        assert top
        for line in self._section.body:
            if type(line.statement) in _TUNES:
                break
            top = line if line.statement else top
        return top


def _voice(place: WordPlace) -> str:
    return place.voice


def _is_follow_of(line: Line, voice: str) -> bool:
    return isinstance(line.statement, syntax.Follow) and voice_key(line) == voice


def _is_attached(place: WordPlace) -> bool:
    return place.laid.words is not None and not _stands_on(place, syntax.Lyrics)


def _anchors(lines: Sequence[Line]) -> dict[Line, Line | None]:
    """The anchor of each line of words, and of the words that a line of notes would get.

    Lines of different voices that follow one another have their words together, below the last.
    """

    def goes_on(row: list[Line], line: Line) -> bool:
        if isinstance(line.statement, syntax.Lyrics):
            return True
        is_open = all(isinstance(each.statement, syntax.Notes) for each in row)
        is_notes = isinstance(line.statement, syntax.Notes)
        return is_open and is_notes and voice_key(line) not in map(voice_key, row)

    anchors: dict[Line, Line | None] = {}
    for row in rows_while(lines, goes_on):
        tunes = [line for line in row if type(line.statement) in _TUNES]
        anchors |= dict.fromkeys(row, tunes[-1] if tunes else None)
    return anchors
