"""Notes, tempos and meters in the words of a message."""

from descant.merge.state import NoteState, Points, State, distinct_tempos
from descant.score.pitch import pitch_name
from descant.source.wording import quoted
from descant.svp.blicks import to_beats

_MOST_NAMED = 6


def note_in_bar(note: NoteState | None, state: State, bar: int | None = None) -> str:
    """Describe a note by pitch, word, beat and length, and by its bar if that is not `bar`."""
    if note is None:
        return "no note"
    own_bar, beat = state.bar_of(note.onset), state.beat_of(note.onset) + 1
    length = round(float(to_beats(note.length)), 3)
    elsewhere = "" if bar in (None, own_bar) else f" of bar {own_bar}"
    timing = f"on beat {round(float(beat), 3):g}{elsewhere}, {length:g} long"
    return f"{pitch_name(note.pitch)} {quoted(note.lyric)} {timing}"


def meters_in_words(state: State) -> str:
    return ", ".join(
        f"{meter} from bar {bar + 1}" if bar else str(meter)
        for bar, meter in state.meters[:_MOST_NAMED]
    )


def tempos_in_words(tempos: Points) -> str:
    values = [f"{bpm:g}" for _, bpm in distinct_tempos(tempos)]
    if len(values) > _MOST_NAMED:
        values[_MOST_NAMED:] = ["…"]
    return f"{', '.join(values)} BPM"
