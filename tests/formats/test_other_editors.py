"""Changes of tempo and meter in files that LibreSVIP writes, judged by the files' own ticks."""

import pytest

from descant.formats.other_editors_worker import _converter
from support.sequences import Result

model = pytest.importorskip("libresvip.model.base")


def written(plugin, tempo_tick, folder):
    """A note at the start of bar 4, where the file has a change of tempo and one of meter."""
    project = model.Project(
        song_tempo_list=[
            model.SongTempo(position=tick, bpm=bpm) for tick, bpm in ((0, 120), (tempo_tick, 80))
        ],
        time_signature_list=[
            model.TimeSignature(bar_index=bar, numerator=beats, denominator=4)
            for bar, beats in ((0, 4), (3, 3))
        ],
        track_list=[
            model.SingingTrack(
                note_list=[model.Note(start_pos=5760, length=480, key_number=60, lyric="a")]
            )
        ],
    )
    path = folder / f"song.{plugin}"
    _converter(plugin).dump(path, project, {})
    return Result(path.read_bytes(), path.name)


@pytest.mark.parametrize(("plugin", "tempo_tick"), [("aisp", 5760), ("dv", 7680)])
def test_changes_stay_with_their_note(plugin, tempo_tick, tmp_path):
    song = written(plugin, tempo_tick, tmp_path)
    assert song.score.voices[0].notes[0].onset == 12
    assert (song.tempos, song.meters) == ([(0, 120), (12, 80)], [(0, "4/4"), (3, "3/4")])
