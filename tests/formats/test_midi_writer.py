import io
from itertools import accumulate

import mido

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.output_formats import format_for

SONG = """\
title: 夕立
key: Dm
tempo: 100:4 75
meter: 4/4 | 6/8
style: rock
voice alto: {gain=-6 pan=-1}
[Verse]
chords: Dm | A/C# |
lead: D4:1/3 E4:2/3 r F4:2 | A4:3 |
lyrics: riv-er そ ら
alto: A3:4
lyrics: ah
"""


def tracks_of(text, **options):
    """Each track's messages with their ticks, by its name."""
    data = format_for(".mid").translate(check(Source.of_text(text), Config(), **options)).data
    file = mido.MidiFile(file=io.BytesIO(data), charset="utf-8")
    assert (file.type, file.ticks_per_beat) == (1, 480)
    return {t.name: list(zip(accumulate(m.time for m in t), t, strict=True)) for t in file.tracks}


def values(track, kind, *fields):
    return [(tick, *(getattr(m, f) for f in fields)) for tick, m in track if m.type == kind]


def test_the_first_track_holds_tempo_meter_key_and_sections():
    track = tracks_of(SONG)["夕立"]
    assert values(track, "set_tempo", "tempo") == [(0, 600_000), (1920, 800_000)]
    assert values(track, "time_signature", "numerator", "denominator") == [(0, 4, 4), (1920, 6, 8)]
    assert values(track, "key_signature", "key") == [(0, "Dm")]
    assert values(track, "marker", "text") == [(0, "Verse")]


def test_a_mode_and_a_key_change_get_their_signatures():
    track = tracks_of("key: E dorian\n[A]\nchords: Em\n[B]\nkey: Gb\nchords: Gb")["untitled"]
    assert values(track, "key_signature", "key") == [(0, "D"), (1920, "Gb")]


def test_a_voice_has_its_notes_lyrics_and_mix():
    tracks = {name.lower(): track for name, track in tracks_of(SONG).items()}
    lead = tracks["lead"]
    assert values(lead, "note_on", "note") == [(0, 62), (160, 64), (960, 65), (1920, 69)]
    assert values(lead, "note_off") == [(160,), (480,), (1920,), (3360,)]
    assert values(lead, "lyrics", "text")[2:] == [(960, "そ"), (1920, "ら")]
    assert values(tracks["alto"], "control_change", "control", "value") == [(0, 7, 71), (0, 10, 0)]


def test_the_band_is_general_midi():
    tracks = tracks_of(SONG)
    names = ("Drums", "Bass", "Chords")
    programs = [values(tracks[name], "program_change", "channel", "program") for name in names]
    assert programs == [[(0, 9, 16)], [(0, 15, 34)], [(0, 14, 29)]]
    assert {note for _, note in values(tracks["Bass"], "note_on", "note")} == {38, 37}
    assert not set(names) & set(tracks_of(SONG, band=False))


def test_no_note_starts_while_it_still_sounds():
    for track in tracks_of("style: ballad\nswing: 60%\n[Chorus]\nchords: C G | F | C | C").values():
        sounding = set()
        for _, message in track:
            if message.type in ("note_on", "note_off"):
                assert (message.note in sounding) == (message.type == "note_off")
                sounding ^= {message.note}
        assert not sounding


def test_many_voices_keep_off_the_bands_channels():
    voices = "".join(f"voice v{number}:\nv{number}: C4\n" for number in range(20))
    tracks = tracks_of(f"style: pop\nchords: C\n{voices}")
    sung = [track for name, track in tracks.items() if name.lower().startswith("v")]
    channels = {values(track, "note_on", "channel")[0][1] for track in sung}
    assert channels == set(range(14)) - {9}
