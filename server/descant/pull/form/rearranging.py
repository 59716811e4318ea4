"""Puts a text's sections where their music now stands, and checks that each kept its own."""

from collections.abc import Iterator, Sequence

from descant.edit.proof import keeps_comments
from descant.language.analysis import Analysis, analyse
from descant.pull.declaring import voices_restored
from descant.pull.exception_lines import exception_edits, unsound_lines
from descant.pull.form.assembling import Assembler
from descant.pull.form.carried import tempo_text, tempos_between
from descant.pull.form.checking import Move, changes_carried_over, is_faithful, moves_of
from descant.pull.form.pieces import Piece, pieces_of
from descant.pull.layout import Layout
from descant.score.model import Score
from descant.score.time import ZERO, Tempo
from descant.source import limits
from descant.source.diagnostics import DescantError

_MOST_ATTEMPTS = 6


def rearranged(analysis: Analysis, order: Sequence[int | None]) -> str:
    """The text with its bars in another order, or as it is if that can't safely be done.

    For each bar of the project, `order` has the number of the text's bar that now stands there, or
    None for a new one. Bars that it leaves out are removed. Single notes may still differ from the
    project's afterwards, and are left to `rewritten`.
    """
    text, score = analysis.index.text, analysis.score
    if not analysis.ok or not score.sections or len(order) > limits.MAX_BARS:
        return text
    try:
        before = Layout(analysis, score.sections[0].start)
        pieces = pieces_of(before, order)
        is_as_it_was = [
            playing for piece in pieces for playing in piece.playings
        ] == before.playings
        if not pieces or (
            is_as_it_was and all(piece.playings and piece.is_whole for piece in pieces)
        ):
            return text
        return _attempted(analysis, before, pieces) or text
    except (DescantError, limits.LimitExceeded):
        return text


def _attempted(analysis: Analysis, before: Layout, pieces: Sequence[Piece]) -> str | None:
    """Each attempt writes out the pieces that went wrong in the last, or states their tempos."""
    to_write_out: set[int] = set()
    tempos: dict[int, str] = {}
    for _ in range(_MOST_ATTEMPTS):
        text = Assembler(before, pieces, to_write_out, tempos).text()
        result = analyse(text, analysis.score.title)
        score = result.score
        if not score.sections:
            return None
        after = Layout(result, score.sections[0].start)
        if (moves := moves_of(pieces, after)) is None:
            return None
        wrong = _wrong_pieces(moves, pieces, before, after)
        if wrong & to_write_out:
            return None
        missing = {} if wrong else dict(_missing_tempos(moves, pieces, analysis.score, score))
        if not wrong and missing.items() <= tempos.items():
            return _finished(analysis, moves, before, after)
        to_write_out |= wrong
        tempos |= missing
    return None


def _wrong_pieces(
    moves: Sequence[Move], pieces: Sequence[Piece], before: Layout, after: Layout
) -> set[int]:
    """Less the copies of others that are wrong, which may come right with them."""
    wrong = [
        move
        for move in moves
        if move.new.section.length != pieces[move.piece].length
        or not is_faithful(move, before, after)
    ]
    sections = {move.new.section.written for move in wrong}
    return {move.piece for move in wrong if move.new.section.written.source not in sections}


def _missing_tempos(
    moves: Sequence[Move], pieces: Sequence[Piece], old: Score, new: Score
) -> Iterator[tuple[int, str]]:
    """For the pieces that have lost theirs, unless a piece before will bring it back."""
    brought_back: Sequence[Tempo] = ()
    for move in moves:
        if move.new.time > 1 or "tempo" in move.new.section.written.settings:
            brought_back = brought_back if move.new.time > 1 else ()
            continue
        found = tempos_between(new, move.new.start, move.new.end)
        if move.old:
            wanted = tempos_between(old, move.old.start, move.old.end)
            if not pieces[move.piece].is_whole:
                wanted, found = wanted[:1], found[:1]
        elif move.piece == 0:
            wanted = [old.tempos[0]]
        else:
            continue
        if "tempo" in move.new.section.settings:
            brought_back = ()
        if wanted != (brought_back or found):
            yield move.piece, tempo_text(wanted)
            brought_back = [Tempo(ZERO, wanted[-1].bpm)]


def _finished(
    analysis: Analysis, moves: Sequence[Move], before: Layout, after: Layout
) -> str | None:
    changes = changes_carried_over(moves, before, after)
    after = after.edited(exception_edits(after, changes, unsound_lines(before)))
    result = after.edited(voices_restored(after.analysis, analysis.score.voices)).analysis
    return result.index.text if result.ok and keeps_comments(analysis, result) else None
