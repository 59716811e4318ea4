"""Finds phrases that leave no room to breathe."""

from collections.abc import Iterator

from descant.advice.passage import Finding, Passage
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note

# In seconds. A singer steals a breath from the end of a long note, but not for ever.
_QUICK_BREATH = 0.08
_LONG_NOTE = 0.75
_ONE_BREATH = 9.0
_WITHOUT_A_REST = 24.0


def review_breath(passage: Passage) -> Iterator[Finding]:
    sung = [note for note in passage.notes if note.lyric != BREATH]
    for phrase in passage.phrases(sung, _QUICK_BREATH):
        runs: list[list[Note]] = [[]]
        for note in phrase:
            runs[-1].append(note)
            if passage.length(note) >= _LONG_NOTE:
                runs.append([])
        # A run's last, long note can be cut short, so it does not count.
        too_long = [
            run
            for run in runs
            if run and passage.seconds(run[0].onset, run[-1].onset) > _ONE_BREATH
        ]
        if not too_long and passage.seconds(phrase[0].onset, phrase[-1].onset) > _WITHOUT_A_REST:
            too_long = [phrase]
        yield from (_no_breath(passage, run) for run in too_long)


def _no_breath(passage: Passage, run: list[Note]) -> Finding:
    """Report a run of notes, and suggest a long word-ending note near its middle to shorten."""
    start, end = run[0].onset, run[-1].end
    quarter = len(run) // 4
    middle = range(quarter, len(run) - max(quarter, 1))
    word_ends = [at for at in middle if run[at + 1].lyric not in (HOLD_VOWEL, NEXT_SYLLABLE)]
    best = max(word_ends or middle, key=lambda at: (run[at].duration, -abs(2 * at + 2 - len(run))))
    bars = passage.bar(run[-1].onset) - passage.bar(start) + 1
    problem = (
        f"A phrase runs for {passage.seconds(start, end):.0f} s, over {bars} bars, with no rest."
    )
    remedy = (
        f"Shorten {passage.described(run[best])} in bar {passage.bar(run[best].onset)} "
        "and put a rest after it."
    )
    return passage.finding("breath", start, problem, remedy)
