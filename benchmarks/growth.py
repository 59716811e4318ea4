"""Jobs whose cost must grow no faster than the song: four times the input, in one process."""

import gc
import re
import sys
import time
from collections.abc import Callable
from functools import partial

import tunes
from measure import Cost, medians, meets, show_costs

from descant.compose.drafting import draft_song
from descant.compose.idioms import idiom_of
from descant.compose.sections import Taste
from descant.ide.inlay_hints import inlay_hints
from descant.language.analysis import AnalysisCache, analyse
from descant.source.text import Span

_MOST_FOR_FOUR_TIMES = 5


def _timed(job: Callable[[], object]) -> Cost:
    # As in the commands and servers, the collector rarely runs. Its cost grows with the heap.
    gc.collect()
    gc.disable()
    started = time.process_time()
    job()
    return Cost(time.process_time() - started)


def _hints(notes: int) -> Cost:
    """For the whole of a song that is one section, analysed as the language server does."""
    text = re.sub(r"\n\[.*\]\n", "", tunes.as_song(tunes.tune(notes)))
    song = analyse(text, cache=AnalysisCache())
    return _timed(partial(inlay_hints, song, Span(0, len(text))))


def _draft(stanzas: int) -> Cost:
    """Chords and a melody for stanzas of four lines."""
    lines = re.findall(r"(?m)^lyrics: (?:\S+ ){7}", tunes.as_song(tunes.tune(100 * stanzas)))
    text = "".join(
        f"[Verse {number + 1}]\n" + "\n".join(lines[4 * number : 4 * number + 4]) + "\n"
        for number in range(stanzas)
    )
    return _timed(partial(draft_song, text, Taste(idiom_of(None), 1, {})))


def main() -> int:
    results = []
    for job, unit, size in (
        (_hints, "notes, inlay hints", 5_000),
        (_draft, "stanzas, drafted", 25),
    ):
        costs = medians({f"{each:,} {unit}": partial(job, each) for each in (size, 4 * size)}, 3)
        show_costs(costs)
        small, large = (cost.seconds for cost in costs.values())
        results.append(meets("four times as many", large / small, _MOST_FOR_FOUR_TIMES))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
