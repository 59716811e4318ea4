import mido
import pytest

from support.sequences import Result, midi, named, note, tune, words

LINE = ("Un", "der ", "the ", "o", "pen ", "sky ", "we ", "go ")
SUNG = ["Under", "+", "the", "open", "+", "sky", "we", "go"]
PARTS = (
    (72, 74, 76, 77, 76, 74, 71, 72),
    (67, 67, 67, 69, 67, 65, 62, 64),
    (64, 59, 60, 60, 60, 57, 55, 55),
    (48, 55, 48, 53, 48, 50, 43, 48),
)
PIANO = [event for pitch in (48, 55, 64) for event in tune(*[pitch] * 8, channel=8)]


def read(*tracks):
    return Result(midi(*tracks), "song.mid")


def program(number, channel):
    return [(0, mido.Message("program_change", program=number, channel=channel))]


def choir(*names):
    return [named(name) + tune(*PARTS[at], channel=at) for at, name in enumerate(names)]


def sung(song):
    return [
        (tuple(note.pitch for note in voice.notes), [note.lyric for note in voice.notes])
        for voice in song.score.voices
    ]


ALL_FOUR = [(part, SUNG) for part in PARTS]


@pytest.mark.parametrize(
    "names",
    [
        ("Soprano", "Alto", "Tenor", "Bass"),
        ("S.", "A.", "T.", "B."),
        ("Sopran I", "Alt I", "Tenor 2", "Bass II"),
        ("Flute", "Oboe", "Clarinet", "Bassoon"),
        ("Grand Piano",) * 4,
        ("",) * 4,
    ],
)
@pytest.mark.parametrize("has_piano", [False, True])
def test_one_track_of_words_serves_all_parts(names, has_piano):
    piano = [named("Piano") + PIANO] if has_piano else []
    first, *others = choir(*names)
    assert sung(read(first + words(*LINE), *others, *piano)) == ALL_FOUR
    assert sung(read(words(*LINE), first, *others, *piano)) == ALL_FOUR


@pytest.mark.parametrize("names", [("Soprano/Alto", "Tenor/Bass"), ("Women", "Men"), ("", "")])
def test_two_voices_on_a_channel_are_parted(names):
    upper = named(names[0]) + tune(*PARTS[0]) + tune(*PARTS[1]) + words(*LINE)
    lower = named(names[1]) + tune(*PARTS[2], channel=1) + tune(*PARTS[3], channel=1)
    assert sung(read(upper, lower)) == ALL_FOUR


def test_four_voices_on_a_channel_are_parted():
    assert sung(read(words(*LINE) + [each for part in PARTS for each in tune(*part)])) == ALL_FOUR


def test_both_voices_sing_a_unison_and_each_keeps_its_passing_notes():
    alto = tune(67, 67, 67) + tune(69, 68, start=1440, step=240) + tune(67, 65, 62, start=1920)
    song = read(named("S A") + words(*LINE) + tune(*PARTS[0]) + alto)
    voices = sung(song)
    assert "as they meet: 1 note of `S A`, at bar 2 beat 4" in song.remarks
    assert voices[0] == (PARTS[0], SUNG)
    assert voices[1] == ((67, 67, 67, 69, 68, 67, 65, 62, 72), [*SUNG[:4], "-", *SUNG[4:]])


def test_each_staff_has_the_words_of_the_track_after_it():
    other = ("O", "ver ", "a ", "sil", "ver ", "sea ", "they ", "fly ")
    upper, lower = choir("", "")
    song = read(upper, words(*LINE), lower, words(*other))
    assert [lyrics[0] for _, lyrics in sung(song)] == ["Under", "Over"]


def test_a_part_in_another_rhythm_keeps_every_word():
    starts = (0, 720, 960, 1440, 2160, 2400, 3120, 3360, 3840)
    alto = [each for at in range(8) for each in note(starts[at], starts[at + 1], 64, 1)]
    assert sung(read(choir("Soprano")[0] + words(*LINE), named("Alto") + alto))[1][1] == SUNG


def test_a_part_that_answers_takes_the_words_of_its_rhythm():
    starts = (0, 720, 960, 1440, 1680, 1920, 2880, 3360, 3840)

    def part(delay, channel):
        edges = [start + delay for start in starts]
        return [each for at in range(8) for each in note(edges[at], edges[at + 1], 60, channel)]

    text = [each for at, piece in enumerate(LINE) for each in words(piece, start=starts[at])]
    song = read(named("Soprano") + part(0, 0) + text, named("Alto") + part(1920, 1))
    assert sung(song)[1][1] == SUNG
    assert "does not move with the lyrics: 8 notes of `Alto`, in bars 2 and 3" in song.remarks


@pytest.mark.parametrize(
    "others",
    [
        [named("Piano") + PIANO],
        [PIANO],
        [named("Piano RH") + tune(*PARTS[1], channel=1), named("LH") + tune(*PARTS[3], channel=1)],
        [PIANO, tune(*PARTS[3], channel=8)],
        [program(19, 1) + tune(*PARTS[1], channel=1) + tune(*PARTS[2], channel=1)],
        [named("Flute") + tune(*PARTS[0], channel=1)],
        [named("Vocal double") + tune(*[pitch - 12 for pitch in PARTS[0]], channel=1)],
        [tune(*[36] * 8, channel=9), tune(*PARTS[1], channel=1), tune(*PARTS[3], channel=2)],
        [named("Bass") + program(33, 1) + tune(*PARTS[3], channel=1)],
        [named("Choir") + tune(64, step=3840, channel=1)],
    ],
)
def test_instruments_and_doublings_do_not_sing(others):
    assert sung(read(words(*LINE) + tune(*PARTS[0]), *others)) == ALL_FOUR[:1]


def test_a_piano_with_the_words_gives_only_its_tune():
    chords = [each for part in PARTS for each in tune(*part)]
    assert sung(read(named("Piano") + words(*LINE) + chords)) == ALL_FOUR[:1]


def test_a_bands_second_singer_is_taken():
    kit, second = tune(*[36] * 8, channel=9), named("Vocals 2") + tune(*PARTS[1], channel=1)
    assert sung(read(kit, named("Melody") + words(*LINE) + tune(*PARTS[0]), second)) == ALL_FOUR[:2]


def test_a_choir_with_no_words_gives_all_its_parts():
    assert [part for part, _ in sung(read(*choir("", "", "", "")))] == list(PARTS)
    assert len(sung(read(*choir("Violin", "Violin 2", "Viola", "Cello")))) == 1


def test_an_unnamed_piano_is_known_by_the_tune_in_its_right_hand():
    right, left = (
        tune(*PARTS[0], channel=1) + tune(*PARTS[1], channel=1),
        tune(*PARTS[3], channel=2),
    )
    assert sung(read(words(*LINE) + tune(*PARTS[0]), right, left)) == ALL_FOUR[:1]


@pytest.mark.parametrize("below", [[[pitch - 12 for pitch in PARTS[0]]], PARTS[1:]])
def test_a_tune_in_octaves_or_chords_is_one_voice(below):
    notes = [each for part in (PARTS[0], *below) for each in tune(*part)]
    assert sung(read(named("Melody") + words(*LINE) + notes)) == ALL_FOUR[:1]


def test_a_bands_saxophones_do_not_sing():
    lead, *horns = choir("Vocal", "Alto", "Tenor")
    horns = [horn + program(65, at) for at, horn in enumerate(horns, 1)]
    assert sung(read(lead + words(*LINE), *horns, tune(36, channel=9))) == ALL_FOUR[:1]


def test_a_part_with_a_tied_note_keeps_its_notes_and_its_syllables():
    alto = tune(64, 64, channel=1) + tune(65, 67, start=960, step=240, channel=1)
    alto += note(1440, 2400, 65, 1) + tune(64, 62, 64, start=2400, channel=1)
    song = read(choir("Soprano")[0] + words(*LINE), named("Alto") + alto)
    assert sung(song)[1] == ((64, 64, 65, 67, 65, 64, 62, 64), SUNG)


def with_alto(*events):
    return read(choir("Soprano")[0] + words(*LINE), named("Alto") + list(events))


def test_parts_that_move_together_or_have_passing_notes_raise_no_doubt():
    alto = tune(67, 67, 67, channel=1) + tune(69, 68, start=1440, step=240, channel=1)
    assert "Check" not in with_alto(*alto, *tune(67, 65, 62, 64, start=1920, channel=1)).remarks
    assert "Check" not in with_alto(*tune(*PARTS[1], channel=1)).remarks


def test_a_part_that_comes_in_early_starts_its_first_word_there():
    soprano = named("Soprano") + tune(*PARTS[0], start=480) + words(*LINE, start=480)
    song = read(soprano, named("Alto") + tune(65, *PARTS[1], channel=1))
    assert sung(song)[1][1] == ["Under", "-", *SUNG[1:]]
    assert "does not move with the lyrics: 9 notes of `Alto`, in bars 1-3" in song.remarks


def test_a_repeated_note_with_no_syllable_is_reported():
    lead = named("Soprano") + tune(*PARTS[0] * 3) + words(*LINE * 3)
    song = read(lead, named("Alto") + tune(*PARTS[1] * 3, 64, channel=1))
    assert "does not move with the lyrics: 1 note of `Alto`, at bar 7 beat 1" in song.remarks


def test_a_lone_note_among_two_voices_is_reported():
    song = read(named("S A") + words(*LINE) + tune(*PARTS[0]) + tune(*PARTS[1][:4]))
    assert [part for part, _ in sung(song)] == [PARTS[0], PARTS[1][:4]]
    assert "while a lower one rests: 4 notes of `S A`, at bar 2 beat 1," in song.remarks


def test_notes_that_go_on_while_the_words_rest_are_reported():
    song = with_alto(*tune(*PARTS[1], 65, 67, channel=1))
    assert "does not move with the lyrics: 10 notes of `Alto`, in bars 1-3" in song.remarks


def test_a_lower_voice_that_goes_on_alone_on_the_words_channel_is_reported():
    song = read(named("S A") + words(*LINE) + tune(*PARTS[0]) + tune(*PARTS[1], 65, 67))
    assert "does not move with the lyrics: 10 notes of `S A low`, in bars 1-3" in song.remarks
