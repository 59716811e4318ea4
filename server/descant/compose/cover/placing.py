"""Decides which notes of a song get which words of a lyric file."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise
from math import log
from operator import itemgetter
from typing import NamedTuple

from descant.compose.cover import melody
from descant.compose.cover.arrangements import StanzaOrder, is_chorus, once_each, with_repeats
from descant.compose.cover.melody import TuneHints, syllables_wanted
from descant.compose.cover.other_voices import PlacedRow, passed_on
from descant.compose.cover.rows import SheetRow, SheetStanza, remarks_on, without_brackets
from descant.compose.cover.shared_words import LeadsWords
from descant.compose.cover.strain import strain_of
from descant.compose.cover.word_edges import edges_of_ranges, within_edges
from descant.edit.rewording.places import NewWords, Places, Turn, WordPlace
from descant.edit.word_pieces import WordPiece, as_lyrics, on_one_note, pieces_of_row
from descant.fitting.tune import Slur
from descant.fitting.verdict import FarFromFitting
from descant.formats.importing.input_file import ImportReport
from descant.formats.lyric_files.reader import left_out
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.language.underlay import FitChoice, LyricRow, Underlay, fit_lines
from descant.score.model import NO_WORDS
from descant.source.grouping import grouped
from descant.source.wording import bar_list

# An attempt's misfit is the logarithm of its syllables over those that its notes want. One that
# reads more into the sheet must be nearer by this much, and one that follows its headings may be
# as much further off.
_BIAS = 0.08
_NEAR = 0.3
_MOST_ATTEMPTS = 6
# How alike the intervals of two passages are, from 0 to 1, if they are one tune.
_SAME_TUNE = 0.6
_MOST_VERSES = 30


class TuneTooShort(FarFromFitting):
    """The lyric has several verses for a tune that is written once."""

    def __init__(self, message: str, times: int) -> None:
        super().__init__(message)
        # How often the tune would have to be played.
        self.times = times


class Target(NamedTuple):
    """What the words are for."""

    # By name_key. Without one, the lead has the words.
    voice: str | None = None
    # Whether the other voices keep their words.
    is_alone: bool = False
    # Without any, the whole song.
    turns: Collection[Turn] = ()
    # For a tune that is being imported, whose old words and sections count for less.
    hints: TuneHints | None = None


class PlacedWords(NamedTuple):
    new: NewWords
    # Each stanza as it is sung, with its first place and its last.
    stanzas: Sequence[tuple[SheetStanza, WordPlace, WordPlace]]
    # The places that had the lead's old words, or are the lead's, and get no new ones.
    passed_over: Sequence[WordPlace]
    remarks: Sequence[str]
    # How hard the words are forced, as `strain_of` counts it.
    strain: float


class _Passage(NamedTuple):
    """Some stanzas, and the places that they are for."""

    stanzas: Sequence[SheetStanza]
    line: Sequence[WordPlace]

    @property
    def misfit(self) -> float:
        syllables = sum(stanza.syllables for stanza in self.stanzas)
        return log(syllables / max(syllables_wanted(self.line), 1))


class _Attempt(NamedTuple):
    passages: Sequence[_Passage]
    # With the playings that the passages leave out, which sing what they repeat.
    line: Sequence[WordPlace]
    bias: float = 0.0
    # What it reads into the sheet. A stanza that it repeats must then have the same tune.
    remarks: Sequence[str] = ()

    @property
    def misfit(self) -> float:
        notes = sum(len(each.line) for each in self.passages)
        return sum(abs(at.misfit) * len(at.line) for at in self.passages) / notes + self.bias


def place_words(
    analysis: Analysis, places: Places, stanzas: Sequence[SheetStanza], target: Target
) -> PlacedWords:
    """Fit a lyric to a song's notes. Raises FarFromFitting, which says what might mend that.

    Words in round brackets may be for another voice, so they are sung only if that fits no worse.
    """
    shorter, backing = without_brackets(stanzas)
    without = None
    if backing and shorter:
        with suppress(FarFromFitting):
            without = _placed_as_given(analysis, places, shorter, target)
    try:
        placed = _placed_as_given(analysis, places, stanzas, target)
        if without is None or placed.strain <= without.strain:
            return placed
    except FarFromFitting:
        if without is None:
            raise
    remarks = left_out("Left out, as the tune fits better without the words in brackets", backing)
    return without._replace(remarks=[*remarks, *without.remarks])


def _placed_as_given(
    analysis: Analysis, places: Places, stanzas: Sequence[SheetStanza], target: Target
) -> PlacedWords:
    edges = set() if target.hints else edges_of_ranges(places)
    if target.turns:
        inside = {v: [at for at in own if at.turn in target.turns] for v, own in places.items()}
        places = {voice: own for voice, own in inside.items() if own}
    if not places or (target.voice and target.voice not in places):
        raise FarFromFitting("there are no notes here to put words on")
    lines = [places[target.voice or melody.lead_of(places)]]
    if not target.voice:
        lines += [
            at for at in [melody.with_others_in_its_rests(lines[0], places)] if at != lines[0]
        ]
    placer = _Placer(analysis, places, target, edges)
    plain = _Attempt([_Passage(stanzas, lines[0])], lines[0])
    attempts = [each for line in lines for each in _attempts(stanzas, line, target)]
    near = [each for each in sorted(attempts, key=lambda at: at.misfit) if each.misfit < _NEAR]
    if placed := _best_of(placer, near[:_MOST_ATTEMPTS]):
        return placed
    if times := _times_needed(stanzas, lines[0]):
        raise TuneTooShort(f"the words are enough for {times} times through these notes", times)
    try:
        return placer.placed(plain)
    except FarFromFitting as problem:
        raise FarFromFitting(f"{problem}. {_advice(plain.passages[0].misfit)}") from None


def _best_of(placer: "_Placer", attempts: Sequence[_Attempt]) -> PlacedWords | None:
    """The first attempt that works, unless another order of the stanzas is less of a strain."""
    found: list[tuple[_Attempt, PlacedWords]] = []
    for attempt in attempts:
        first = found[0][0] if found else None
        if not first or (attempt.line is first.line and (attempt.remarks or first.remarks)):
            with suppress(FarFromFitting):
                found.append((attempt, placer.placed(attempt)))
    return min((placed for _, placed in found), key=lambda at: at.strain, default=None)


def _advice(misfit: float) -> str:
    if misfit > 0:
        return "Take out the lines that this voice does not sing, or choose another voice"
    return (
        "Write out each repeat, as a heading such as `[Chorus]` alone does, or choose another voice"
    )


def _attempts(
    stanzas: Sequence[SheetStanza], line: Sequence[WordPlace], target: Target
) -> Iterator[_Attempt]:
    """The ways in which a sheet may be meant for a line."""
    yield _Attempt([_Passage(stanzas, line)], line)
    repeats = melody.repeats_among(line)
    once = [place for place in line if place.turn not in repeats]
    is_timed = any(row.line.start is not None for stanza in stanzas for row in stanza.rows)
    if not target.hints and (named := _by_heading(stanzas, once)):
        yield _Attempt(named, line, -_BIAS)
    if repeats and not is_timed and not target.hints:
        yield _Attempt([_Passage(once_each(stanzas), once)], line, _BIAS / 2)
    if target.turns and len(first := [at for at in once if at.turn == once[0].turn]) < len(once):
        yield _Attempt([_Passage(stanzas, first)], line, _BIAS)
    # These need little bias, as they stand only where the tune comes again too.
    for longer, remark in with_repeats(stanzas):
        yield _Attempt([_Passage(longer, line)], line, _BIAS / 4, [remark])


def _by_heading(stanzas: Sequence[SheetStanza], line: Sequence[WordPlace]) -> list[_Passage]:
    """Each stanza with the section of its name, if every one has such a section."""
    by_turn = grouped(line, lambda place: place.turn).values()
    sections = grouped(by_turn, lambda own: own[0].section.written.key)
    passages = []
    for name, own in grouped(stanzas, lambda stanza: name_key(stanza.name)).items():
        if name not in sections or not own[0].has_heading:
            return []
        passages += [_Passage(own[:1], places) for places in sections[name][: len(own)]]
    return sorted(passages, key=lambda passage: passage.line[0].onset)


def _times_needed(stanzas: Sequence[SheetStanza], line: Sequence[WordPlace]) -> int:
    """How often a tune must be played for a lyric of several verses, or 0 if it is no such."""
    verses = sum(not is_chorus(stanza) for stanza in stanzas)
    wanted = max(syllables_wanted(line), 1)
    # Each verse, or each two, is one time through. Without stanzas, only the count tells.
    counts = [verses, verses // 2 if verses % 2 == 0 else 0]
    orders = [StanzaOrder(stanzas), *with_repeats(stanzas)][: 1 + (verses < len(stanzas))]
    if len(stanzas) == 1:
        lines, times = len(stanzas[0].rows), round(stanzas[0].syllables / wanted)
        counts = [times] if times and lines % times == 0 and lines > times else []
    misfits = [
        (abs(log(order.syllables / (times * wanted))), times)
        for order in orders
        for times in counts
        if 1 < times <= _MOST_VERSES
    ]
    misfit, times = min(misfits, default=(_NEAR, 0))
    return times if misfit < min(_NEAR, log(orders[0].syllables / wanted)) else 0


class _Placer:
    """Carries out attempts on one song."""

    def __init__(
        self, analysis: Analysis, places: Places, target: Target, edges: set[WordPlace]
    ) -> None:
        self._edges = edges
        self._analysis, self._places, self._target = analysis, places, target

    def placed(self, attempt: _Attempt) -> PlacedWords:
        new: dict[WordPlace, WordPiece] = {}
        rows: list[PlacedRow] = []
        stanzas, report, strain = [], ImportReport(), 0.0
        for passage in attempt.passages:
            underlay, placed, pieces = self._fitted(passage, may_skip=True)
            for row in placed:
                new |= within_edges(row, pieces, self._edges, self._refitted)
            rows += placed
            strain += strain_of(underlay, [row.places for row in placed])
            _report(underlay, passage, report)
            for stanza in passage.stanzas:
                own, placed = placed[: len(stanza.rows)], placed[len(stanza.rows) :]
                stanzas.append((stanza, own[0].places[0], own[-1].places[-1]))
        if attempt.remarks:
            _require_same_tunes(stanzas, attempt.line)
        self._pass_on(attempt, rows, new)
        sung = [stanza for passage in attempt.passages for stanza in passage.stanzas]
        passed_over = self._passed_over(attempt, new)
        remarks = [*remarks_on(sung), *attempt.remarks, *self._on_voices(new, passed_over)]
        remarks += report.remarks(self._analysis.bars)
        return PlacedWords(self._with_fillers(new), stanzas, passed_over, remarks, strain)

    def _pass_on(
        self, attempt: _Attempt, rows: Sequence[PlacedRow], new: dict[WordPlace, WordPiece]
    ) -> None:
        """Give the words to the playings that repeat them, and to the voices that share them."""
        led = {place.turn for passage in attempt.passages for place in passage.line}
        repeats = melody.repeats_among(attempt.line) - led
        # Headings may leave sections alone, and the other voices stay there too.
        apart = {place.turn for place in attempt.line} - led
        old, is_import = LeadsWords([row.places for row in rows]), bool(self._target.hints)
        for own in self._places.values():
            if not self._target.is_alone:
                voice = [place for place in own if place.turn not in apart]
                new |= passed_on(rows, old, new, voice, self._refitted, takes_default=is_import)
            for place in own:
                source = place.source
                if place.turn in repeats and source in new and source.letters == place.letters:
                    new[place] = new[source]
            # What a voice adds to a repeat has nothing to repeat.
            added = [place for place in own if place.turn in repeats and place not in new]
            if added and not self._target.is_alone:
                new |= passed_on(rows, old, new, added, self._refitted, takes_default=False)

    def _fitted(
        self, passage: _Passage, *, may_skip: bool, keeps_cuts: bool = True
    ) -> tuple[Underlay, list[PlacedRow], NewWords]:
        tune, places = melody.tune_of(
            self._analysis, passage.line, self._target.hints, keeps_cuts=keeps_cuts
        )
        given = [(row, row is stanza.rows[0]) for stanza in passage.stanzas for row in stanza.rows]
        underlay = fit_lines(
            [
                LyricRow(as_lyrics(row.text), row.language, opens, row.line.start, row.line.end)
                for row, opens in given
            ],
            tune,
            may_skip=may_skip,
        )
        rows = []
        new: dict[WordPlace, WordPiece] = {}
        for (row, _), fitted in zip(given, underlay.rows, strict=True):
            own = [places[at] for at in fitted.notes if tune.notes[at].slur is not Slur.WRITTEN]
            pieces = [at._replace(language=row.language) for at in pieces_of_row(fitted.text)]
            if not own or len(own) != len(pieces):
                raise FarFromFitting(f"the line `{row.line.text}` gets no notes of its own")
            if own[0] in new:
                return self._fitted(passage, may_skip=may_skip, keeps_cuts=False)
            shares = grouped(zip(own, pieces, strict=True), itemgetter(0))
            rows.append(PlacedRow(row, list(shares)))
            new |= {at: on_one_note([piece for _, piece in shares[at]]) for at in shares}
        return underlay, rows, new

    def _refitted(self, row: SheetRow, places: Sequence[WordPlace]) -> NewWords:
        """A row on another voice's notes, or nothing if it is far from fitting them."""
        passage = _Passage([SheetStanza("", [row], False)], places)
        with suppress(FarFromFitting):
            return self._fitted(passage, may_skip=False)[2]
        return {}

    def _passed_over(self, attempt: _Attempt, new: NewWords) -> list[WordPlace]:
        line = set(attempt.line)
        old = {(place.onset, place.letters) for place in line if place.letters}
        is_shared = not self._target.is_alone and melody.has_words(attempt.line)
        passed: list[WordPlace] = []
        for own in self._places.values():
            left = [at for at in own if at.is_sung and at not in new and not at.is_breath]
            for here in grouped(left, lambda place: place.turn).values():
                same = sum((at.onset, at.letters) in old for at in here if not at.has_models_words)
                had_words = is_shared and 2 * same > len(here)
                passed += [place for place in here if had_words or place in line]
        return passed

    def _on_voices(self, new: NewWords, passed_over: Sequence[WordPlace]) -> Iterator[str]:
        """Name the voices and the bars that get no new words."""
        declared, bars = self._analysis.outline.voices, self._analysis.bars
        unserved, wordless = set(passed_over), []
        for voice, own in self._places.items():
            name, on_la, kept = declared[voice].voice.name, [], []
            sings_la = True
            for place in own:
                if place.piece is None or not place.piece.holds_vowel:
                    sings_la = place.piece is None or place.piece.word == NO_WORDS
                if not place.is_sung or place.is_breath or place in new:
                    continue
                bar = bars.at(place.onset) + 1
                if place in unserved and (sings_la or self._target.hints):
                    on_la.append(bar)
                elif place in unserved or not (
                    sings_la or place.has_models_words or self._target.is_alone
                ):
                    kept.append(bar)
            if on_la:
                where = bar_list(on_la, every=True)
                yield f"No words are left for {where}, where {name} sings `la`."
            if kept:
                yield f"{name} keeps its old words in {bar_list(kept, every=True)}."
            if not (on_la or kept or any(at in new or at.has_models_words for at in own)):
                wordless.append(name)
        if not self._target.is_alone:
            yield from left_out("Voices that stay on `la`", wordless)

    def _with_fillers(self, new: NewWords) -> NewWords:
        """Add a `_` among new words for each note that an exception slurs or leaves out."""
        [hold] = pieces_of_row("_")
        filled = dict(new)
        for own in self._places.values():
            for before, place in (*pairwise(own), *pairwise(reversed(own))):
                is_beside = before in filled and before.turn == place.turn
                is_alike = before.has_models_words == place.has_models_words
                if is_beside and is_alike and place.is_counted and not place.is_sung:
                    filled.setdefault(place, hold._replace(opens_line=False))
        return filled


def _require_same_tunes(
    stanzas: Sequence[tuple[SheetStanza, WordPlace, WordPlace]], line: Sequence[WordPlace]
) -> None:
    """Refuse to sing a stanza again where the tune does not come again."""
    index = {place: at for at, place in enumerate(line)}
    for first, *others in grouped(stanzas, lambda each: each[0].letters).values():
        tunes = [
            [b.pitch - a.pitch for a, b in pairwise(line[index[start] : index[end] + 1])]
            for _, start, end in (first, *others)
        ]
        for tune in tunes[1:]:
            if SequenceMatcher(None, tunes[0], tune, autojunk=False).ratio() < _SAME_TUNE:
                raise FarFromFitting(f"the tune of [{first[0].name}] does not come again")


def _report(underlay: Underlay, passage: _Passage, report: ImportReport) -> None:
    is_timed = any(row.line.start is not None for at in passage.stanzas for row in at.rows)
    if is_timed and underlay.shift is None:
        report.say("The times of the lines suit the tune nowhere, so they are not used.")
    if underlay.hardly_fits:
        advice = "" if is_timed else " Times from an LRC or SRT file would help."
        report.say(
            "Much of this fit is in doubt. See that the words are this tune's, and that no "
            f"stanza or repeat is missing.{advice}"
        )
    for choice, own in grouped(underlay.guesses, lambda guess: guess.choice).items():
        for guess in own if choice is not FitChoice.SILENT else ():
            report.at_beat(choice.value, "", guess.beat, guess.text, "syllable")
