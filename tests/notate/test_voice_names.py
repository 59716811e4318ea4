import pytest

from descant.language.analysis import analyse
from descant.notate.song import notate
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote
from descant.score.time import Fraction


def tune(shift=0, start=0, length=12):
    return [
        PlayedNote(Fraction(start + n), Fraction(start + n + 1), 67 + n % 5 + shift)
        for n in range(length)
    ]


def names(*tracks):
    notated = notate(ImportedMusic("", tracks))
    built = [voice.track for voice in analyse(notated.text).score.voices]
    assert built == [each.track for each in tracks]
    return list(notated.voices)


@pytest.mark.parametrize(
    "track",
    [
        *("Unnamed Track", "Track 1", "未命名音轨", "音轨1", "トラック", "2", "", "tempo", "P1"),
        *("ピアノ, Some Synth 1", "Electric Piano", "Lead 1 (square)", "Alto Sax", "Choir Aahs"),
        *("KAITO_V3", "初音ミク", "Kasane Teto", "Singstimme", "Lead Vocal", "Down by the quay"),
    ],
)
def test_a_name_that_says_nothing_gives_way_to_the_role(track):
    assert names(ImportedTrack(track, tune()), ImportedTrack("alto", tune(-4))) == ["lead", "alto"]


@pytest.mark.parametrize(
    ("track", "name"),
    [
        ("Alto", "Alto"),
        ("Mezzo-Soprano", "Mezzo-Soprano"),
        ("ハモリ 上", "ハモリ-上"),
        ("Marta", "Marta"),
        ("Harmony 2", "harmony-2"),
        ("Marta - backing vocals (new)", "backing"),
        ("Lead", "lead2"),
    ],
)
def test_a_short_name_that_means_something_is_kept(track, name):
    assert names(ImportedTrack("lead", tune()), ImportedTrack(track, tune(3))) == ["lead", name]


def test_a_track_named_after_its_singer_is_named_by_role():
    assert names(ImportedTrack("lead", tune()), ImportedTrack("Zed", tune(), "Zed AI")) == [
        "lead",
        "double",
    ]


@pytest.mark.parametrize(
    ("voices", "roles"),
    [
        ([tune(4, length=4), tune()], ["harmony", "lead"]),
        ([tune(), tune(-4), tune(3)], ["lead", "low", "high"]),
        ([tune(), tune(start=12, length=3), []], ["lead", "backing", "part3"]),
        ([tune(), tune(start=12)], ["lead", "second"]),
        ([tune(), tune(-5), tune(-9), tune(-19)], ["soprano", "alto", "tenor", "bass"]),
    ],
)
def test_roles(voices, roles):
    assert names(*(ImportedTrack(f"Track {n}", notes) for n, notes in enumerate(voices))) == roles


def test_a_choirs_initials_name_its_parts():
    tracks = [ImportedTrack(name, tune(-3 * at)) for at, name in enumerate(["S", "A.", "T 2", "B"])]
    assert names(*tracks) == ["soprano", "alto", "tenor2", "bass"]
    assert names(ImportedTrack("A", tune()), ImportedTrack("B", tune(-4))) == ["lead", "harmony"]


def test_a_name_with_an_accent_keeps_its_capital():
    assert names(ImportedTrack("Zoë", tune()), ImportedTrack("Tom", tune(-4))) == ["Zoë", "Tom"]
