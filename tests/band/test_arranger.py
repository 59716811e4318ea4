from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from descant.band.choices import TUNINGS
from descant.band.plan import SectionRole, role_of
from descant.band.voicing import guitar_voicing
from descant.score.arrangement import DRUMS
from descant.score.chords import Chord, intervals_of
from descant.source.diagnostics import DescantError
from support.bands import STYLES, beats_of, events_of, hits_of, performance_of

ROCK = "style: rock\nchords: C | G | Am | F | C |\n"
TWO_SECTIONS = "[Verse]\nchords: C | G | Am | F |\n[Chorus]\nchords: F | G | C | Am | C |\n"
TOMS = {DRUMS[name] for name in ("highTom", "midTom", "lowTom")}
each_style = pytest.mark.parametrize("style", STYLES, ids=lambda style: style.name)


def chords_of(events):
    return [[e.pitch for e in group] for _, group in groupby(events, lambda e: round(e.onset * 4))]


@pytest.mark.parametrize(
    ("feel", "snare", "step"),
    [("straight", [1, 3], 0.5), ("halfTime", [2], 1), ("driving16", [1, 3], 0.25)],
)
def test_rocks_feels_change_the_grid(feel, snare, step):
    song = f"feel: {feel}\n{ROCK}"
    assert hits_of(song, "snare") == snare
    for part in ("Drums", "Bass"):
        assert min(b - a for a, b in pairwise(beats_of(events_of(song, part, 0, 8)))) == step


def test_what_is_left_out_is_the_default():
    stated = "feel: straight\nkit: classic\ntuning: standard\npreset: STOCK\nfills: auto\n"
    assert performance_of(stated + ROCK) == performance_of(ROCK)


def test_a_section_picks_its_own_feel():
    song = "style: rock\n[A]\nchords: C\n[B]\nfeel: halfTime\nchords: C\n[C]\nchords: C\n"
    assert hits_of("fills: off\n" + song, "snare", 0, 12) == [1, 3, 6, 9, 11]


@pytest.mark.parametrize(
    ("meter", "snare", "hats"),
    [
        ("3/4", [1], 6),
        ("2/4", [1], 4),
        ("5/4", [1, 4], 10),
        ("6/8", [1.5], 6),
        ("7/8", [1], 7),
        ("12/8", [1.5, 4.5], 12),
    ],
)
def test_the_backbeat_fits_the_meter(meter, snare, hats):
    song = f"meter: {meter}\n{ROCK}"
    assert hits_of(song, "snare", 0, hats / 2) == snare
    assert hits_of(song, "hat", 0, hats / 2) == [eighth / 2 for eighth in range(hats)]


def test_a_stated_fifty_percent_straightens_a_feel_from_there_on():
    assert hits_of(f"feel: shuffle\nswing: 50%\n{ROCK}", "hat", 0, 2) == [0, 0.5, 1, 1.5]
    song = "style: blues\nfills: off\n[A]\nchords: C\n[B]\nswing: 50%\nchords: C\n[C]\nchords: C\n"
    song += "[A]\n[D]\nchords: C | C"
    offbeats = [hits_of(song, "hat", bar + 1.2, bar + 1.9) for bar in (0, 4, 8, 12, 16)]
    assert offbeats == [[1.67], [5.5], [9.5], [13.67], [17.5]]


def test_the_songs_swing_moves_the_band_and_outranks_the_feels():
    assert hits_of(f"swing: 66%\n{ROCK}", "hat", 0, 2) == [0, 0.67, 1, 1.67]
    assert hits_of(f"feel: shuffle\n{ROCK}", "hat", 0, 2) == [0, 0.67, 1, 1.67]
    assert hits_of(f"feel: shuffle\nswing: 75%\n{ROCK}", "hat", 0, 2) == [0, 0.75, 1, 1.75]


def test_timing_is_human_but_slight():
    # At 120 beats a minute, 0.01 beats are 5 ms.
    strays = [abs(e.onset - round(e.onset * 2) / 2) for e in events_of(ROCK, "Drums")]
    assert 0.002 < max(strays) < 0.01


def test_words_and_tune_do_not_change_the_performance():
    song = "title: {}\nstyle: pop\nchords: C | G\nlead: C4:4 | {}:4 |\nlyrics: {} day"
    assert performance_of(song.format("A", "D4", "one")) == performance_of(
        song.format("B", "G4", "some")
    )


@each_style
def test_the_bass_holds_to_a_slash(style):
    for feel in style.feels:
        song = f"style: {style.name}\nfeel: {feel.name}\nchords: C/E | D/F# G/B | C"
        for start, end, wanted in ((0, 4, 4), (4, 6, 6), (6, 8, 11)):
            assert {e.pitch % 12 for e in events_of(song, "Bass", start, end)} == {wanted}


@each_style
def test_chords_are_played_with_their_own_notes(style):
    for kit in style.kits:
        song = f"style: {style.name}\nkit: {kit.name}\n[Chorus]\nchords: F#m7b5:3 Bb7:1 | Dsus4"
        for start, end, tones in ((0, 3, {6, 9, 0, 4}), (3, 4, {10, 2, 5, 8}), (4, 8, {2, 7, 9})):
            events = events_of(song, "Chords", start, end) + events_of(song, "Layer", start, end)
            assert {event.pitch % 12 for event in events} <= tones
            assert max(event.onset + event.duration for event in events) < end + 0.03


@each_style
def test_every_feel_and_kit_plays_differently(style):
    choices = [f"feel: {feel.name}" for feel in style.feels]
    choices += [f"kit: {kit.name}" for kit in style.kits[1:]]
    played = {repr(performance_of(f"style: {style.name}\n{each}\nchords: C")) for each in choices}
    assert len(played) == len(choices)


def test_voices_lead_by_small_steps():
    song = "style: pop\nchords: C | G | Am | F | Dm | Bb | E | Am | C"
    chords = chords_of(events_of(song, "Chords", 0, 32))
    assert max(abs(a - b) for x, y in pairwise(chords) for a, b in zip(x, y, strict=True)) <= 5
    assert max(map(max, chords)) <= 69


@pytest.mark.parametrize(
    ("root", "quality", "tuning", "notes"),
    [
        (0, "", 0, (48, 52, 55, 60, 64)),
        (4, "m", 0, (40, 47, 52, 55, 59, 64)),
        (2, "", 0, (50, 57, 62, 66)),
        (2, "", 1, (38, 45, 50, 57, 62, 66)),
        (3, "", 2, (39, 46, 51, 55, 58, 63)),
    ],
)
def test_the_guitar_finds_the_shapes_that_guitarists_use(root, quality, tuning, notes):
    chord = Chord(root, quality, intervals_of(quality), root)
    assert guitar_voicing(chord, (), TUNINGS[tuning].strings) == notes


@pytest.mark.parametrize(
    ("tuning", "lowest"), [("standard", 40), ("dropD", 38), ("halfStepDown", 39), ("dropC", 36)]
)
def test_the_tuning_sets_the_lowest_notes(tuning, lowest):
    song = f"style: metal\ntuning: {tuning}\nchords: C | D | Eb | E"
    assert min(event.pitch for event in events_of(song, "Chords")) == lowest
    assert min(event.pitch for event in events_of(song, "Bass")) == lowest - 12


def test_a_fill_leads_into_the_next_section_unless_it_is_off():
    song = f"style: rock\n{TWO_SECTIONS}"
    assert beats_of(e for e in events_of(song, "Drums", 0, 20) if e.pitch in TOMS) == [
        14.5,
        15,
        15.5,
    ]
    assert hits_of(song, "crash", 0, 20) == [16]
    assert not TOMS & {event.pitch for event in events_of(f"fills: off\n{song}", "Drums")}


def test_an_intro_builds_up_with_a_tune_that_makes_way_for_the_voice():
    song = "style: pop\n[Intro]\nchords: C | G | F | G\n[Verse]\nchords: C | G\nlead: C4:4 | D4:4"
    assert hits_of(song, "kick", 0, 16)[0] == 8
    assert events_of(song, "Tune", 0, 16) == events_of(song, "Tune") != []


def test_a_pickup_bar_is_counted_in():
    song = "style: pop\nchords: C\nlead: ... G4 | C4:4"
    assert hits_of(song, "rim") == [0, 1, 2, 3]
    assert events_of(song, "Bass", 0, 4) == []


def test_the_band_ends_together_on_a_held_chord():
    for part in ("Drums", "Bass", "Chords"):
        assert beats_of(events_of(ROCK, part, 16)) == [16]
    assert events_of(ROCK, "Bass")[-1].duration > 4


def test_no_chord_stops_the_band_and_missing_chords_leave_the_drums():
    stopped = performance_of("style: pop\nchords: C | N.C. | C")
    assert not [e for part in stopped.parts for e in part.events if 3.9 < e.onset < 7.9]
    assert [part.name for part in performance_of("style: pop\nlead: C4:4").parts] == ["Drums"]


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Pre-Chorus 2", SectionRole.BUILD),
        ("Last chorus", SectionRole.CHORUS),
        ("大サビ", SectionRole.CHORUS),
        ("Bメロ", SectionRole.BUILD),
        ("Estribillo", SectionRole.CHORUS),
        ("前奏", SectionRole.INTRO),
        ("Prelude", SectionRole.VERSE),
    ],
)
def test_a_name_gives_a_role(name, role):
    assert role_of(name) is role


@pytest.mark.parametrize(
    ("settings", "says"),
    [("bars: 1000", "30 minutes"), ("tempo: 1000\nbars: 3000", "8,000 beats")],
)
def test_a_very_long_song_is_refused(settings, says):
    with pytest.raises(DescantError, match=f"more than {says}, the limit for a band"):
        performance_of(f"style: pop\n{settings}\nchords: C")


@given(
    style=st.sampled_from(STYLES),
    choice=st.integers(0, 83),
    meters=st.lists(
        st.tuples(st.integers(1, 13), st.sampled_from([2, 4, 8, 16, 32])), min_size=1, max_size=3
    ),
    bars=st.lists(
        st.lists(
            st.sampled_from(["C", "F#13", "Ab/D", "E5", "Bdim7", "N.C.", "Gm11"]),
            min_size=1,
            max_size=5,
        ),
        min_size=1,
        max_size=4,
    ),
    swing=st.sampled_from([10, 50, 66, 90]),
    tempo=st.sampled_from([30, 120, 1000]),
)
def test_any_chart_gives_playable_events(style, choice, meters, bars, swing, tempo):
    feel, kit, tuning = (
        each[choice % len(each)].name for each in (style.feels, style.kits, TUNINGS)
    )
    performance = performance_of(
        f"style: {style.name}\nfeel: {feel}\nkit: {kit}\ntuning: {tuning}\n"
        f"swing: {swing}%\ntempo: {tempo}\nmeter: {' | '.join(f'{n}/{d}' for n, d in meters)}\n"
        f"[Intro]\nchords: {' | '.join(map(' '.join, bars))} |\n[Chorus] like Intro\n"
    )
    for part in performance.parts:
        assert list(part.events) == sorted(part.events, key=lambda event: event.onset)
        free = {}
        for onset, duration, pitch, velocity, _ in part.events:
            assert free.get(pitch, 0) - 1e-9 <= onset < performance.end + 0.5
            assert (duration > 0, 24 <= pitch <= 100, 0 < velocity < 128) == (True, True, True)
            free[pitch] = onset + duration
