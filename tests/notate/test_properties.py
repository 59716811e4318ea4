from hypothesis import given
from hypothesis import strategies as st

from descant.language.analysis import analyse
from descant.language.formatter import formatted
from descant.lyrics.languages import LANGUAGES
from descant.notate.song import notate
from descant.score.chords import Chord
from descant.score.imported import (
    AudioTrack,
    ChordMark,
    ImportedMusic,
    ImportedTrack,
    PlayedNote,
    SectionMark,
)
from descant.score.options import NoteOptions
from descant.score.time import Meter, Tempo
from descant.svp.blicks import BLICKS_A_BEAT as BEAT
from descant.svp.blicks import to_beats, to_blicks

ODD = [
    "\uf998",
    "",
    " ",
    "br",
    "ー",
    "っ",
    "ゃ",
    "空",
    "'あ",
    "사",
    "que el",
    ".r a",
    "a-",
    "_",
    "|",
    "# x",
    "7",
]
TEXT = st.text(max_size=6) | st.text("aあー\u3099 \"“”\\#[]{}-+'x2", max_size=6)
LYRICS = st.sampled_from(["la", "river", "ka", "+", "+", "-", "-", "か", *ODD]) | TEXT
PLAIN = st.sampled_from([BEAT // 4, BEAT // 3, BEAT // 2, BEAT, BEAT, 2 * BEAT, 5 * BEAT])
WILD = st.integers(2000, 3 * BEAT) | st.builds(int.__add__, PLAIN, st.integers(-2, 2))
GAPS = st.sampled_from([0, 0, 0, 0, 1, 900, 13 * BEAT]) | PLAIN | WILD
OPTIONS = st.just(NoteOptions()) | st.builds(
    # Given the class itself, Hypothesis would fill its other fields with values that no file has.
    lambda **stated: NoteOptions(**stated),
    vibrato=st.none() | st.floats(0, 2, width=32),
    detune=st.none() | st.integers(-50, 50),
    phonemes=st.none() | TEXT,
    language=st.none() | st.sampled_from(list(LANGUAGES)),
    rap=st.none() | st.booleans(),
)
TUNES = st.lists(st.tuples(GAPS, PLAIN | WILD, st.integers(0, 127), LYRICS, OPTIONS), max_size=14)
BEATS = (st.integers(0, 80).map(BEAT.__mul__) | st.integers(0, 4000).map((BEAT // 50).__mul__)).map(
    to_beats
)
METERS = st.builds(Meter, st.integers(1, 7), st.sampled_from([2, 4, 4, 8, 16]))
CHORDS = st.none() | st.builds(
    Chord, st.integers(0, 11), st.just(""), st.just((0, 4, 7)), st.just(0)
)


@st.composite
def performances(draw):
    """Made of a few tunes that return, so that copies and followers arise."""
    tunes = draw(st.lists(TUNES, min_size=1, max_size=2))
    order = draw(st.lists(st.sampled_from(tunes), min_size=1, max_size=4))
    parts = []
    for _ in range(draw(st.integers(1, 3))):
        notes, time = [], draw(st.sampled_from([0, 0, 3 * BEAT]))
        start = time
        for tune in order:
            shift, other = draw(st.sampled_from([0, 0, 0, 1])), draw(st.none() | LYRICS)
            for index, (gap, length, pitch, lyric, options) in enumerate(tune):
                onset = time + gap if time + gap >= 2000 else 0
                time = onset + length
                lyric = other if other is not None and index == 1 else lyric
                edges = to_beats(onset), to_beats(time)
                notes.append(PlayedNote(*edges, (pitch + shift) % 128, lyric, options))
            time += -(time - start) % (16 * BEAT)
        notes = [note._replace(origin=note) for note in notes]
        language = draw(st.sampled_from(["", *LANGUAGES]))
        parts.append(ImportedTrack(draw(TEXT), notes, draw(st.none() | TEXT), language))
    return ImportedMusic(
        draw(TEXT),
        parts,
        draw(st.lists(st.builds(Tempo, BEATS, st.floats(10, 1000, width=32)), max_size=3)),
        draw(st.lists(st.tuples(st.integers(0, 12), METERS), max_size=3)),
        chords=draw(st.lists(st.builds(ChordMark, BEATS, CHORDS), max_size=3)),
        sections=draw(
            st.lists(
                st.builds(SectionMark, TEXT, st.integers(0, 12), st.none(), st.none()), max_size=3
            )
        ),
        audio=draw(st.lists(st.tuples(TEXT, BEATS).map(lambda row: AudioTrack(*row)), max_size=1)),
    )


@given(performances(), st.booleans())
def test_no_note_is_lost_or_changed(performance, exact):
    notated = notate(performance, exact=exact)
    analysis = analyse(notated.text)
    assert analysis.ok
    assert formatted(analysis) == notated.text
    for voice, part in zip(analysis.score.voices, performance.parts, strict=True):
        assert notated.voices[voice.name].origins == [note.origin for note in part.notes]
        for note, played in zip(voice.notes, part.notes, strict=True):
            assert (note.pitch, note.lyric) == (played.pitch, played.lyric)
            if exact:
                assert [*map(to_blicks, (note.onset, note.end))] == [*map(to_blicks, played[:2])]
            else:
                assert abs(note.onset - played.onset) < 1


@given(st.data())
def test_verses_with_pickups_of_their_own_come_back(data):
    syllables = st.sampled_from(["river", "+", "-", "la", "か", "br", *ODD])
    language = data.draw(st.sampled_from(list(LANGUAGES)))
    upbeats = st.lists(st.sampled_from([-6, -4, -3, -2, -1]), max_size=2, unique=True).map(sorted)
    verses = data.draw(st.lists(st.tuples(upbeats, syllables, syllables), min_size=2, max_size=3))
    parts = []
    for track in range(data.draw(st.integers(1, 3))):
        notes, has_words = [], data.draw(st.booleans())
        shift = data.draw(st.sampled_from([0, 12, track]))
        for number, (upbeat, first, second) in enumerate(verses, 1):
            onsets = [*upbeat * data.draw(st.integers(0, 1)), *range(0, 24, 4)]
            stop = 24 if number < len(verses) and verses[number][0] else 48
            lyrics = [first, second, *["sea"] * 6] if has_words else ["la"] * 8
            for onset, end, lyric in zip(onsets, [*onsets[1:], stop], lyrics, strict=False):
                edges = (to_beats(BEAT * (48 * number + each) // 4) for each in (onset, end))
                notes.append(PlayedNote(*edges, 60 + shift + onset % 5, lyric))
        parts.append(ImportedTrack(f"v{track}", notes, language=language))
    marks = [SectionMark(f"V{number}", 3 * number) for number in range(1, len(verses) + 1)]
    score = analyse(notate(ImportedMusic("", parts, sections=marks)).text).score
    for voice, part in zip(score.voices, parts, strict=True):
        assert [(n.onset, n.end, n.pitch, n.lyric) for n in voice.notes] == [
            n[:4] for n in part.notes
        ]
