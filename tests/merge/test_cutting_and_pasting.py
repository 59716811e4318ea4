"""Whatever only the project had in some bars goes aside with them, is named, and comes back."""

import pytest

from descant.actions.project import project_file
from descant.host.records import Bound
from descant.merge.apply.pasted_tuning import TuningPaster
from support import tuned as song
from support.projects import BEAT, loaded
from support.sessions import tags
from support.sessions.tags import OWN_TRACK
from support.studio import save
from support.tuned import SONG, WITH_INTRO, build, change, notes, store, tuned, words

pytestmark = pytest.mark.usefixtures("folder")
NO_CHORUS = song.HEAD + song.VERSE + song.END


def test_timing_alone_is_tuning(monkeypatch):
    monkeypatch.setattr(project_file, "_OTHER_CUTS_KEPT", Bound(1, 8))
    build(SONG)
    change("blue", duration=BEAT - BEAT // 16)
    before = [note[:3] for note in notes()]
    assert "The tuning of 1 removed note, from bar 5 of `lead`, is set aside" in build(NO_CHORUS)
    for pitch in ("C4", "D4"):
        build(f"{NO_CHORUS}[Try]\nlead: {pitch}:4=hm |\n")
        assert "tuning kept" in build(NO_CHORUS)
    build(SONG)
    assert [note[:3] for note in notes()] == before


def test_a_curve_over_a_rest_is_not_said_to_be_kept():
    first, middle, last = (
        "[A]\nlead: C4:4=a |\n",
        "[B]\nlead: G4=b r:3 | r:3 G4=c |\n",
        "[C]\nlead: C4=d\n",
    )
    build(first + middle + last)
    project = loaded("a.svp")
    points = [7 * BEAT, 0.0, 8 * BEAT, 5.0, 9 * BEAT, 0.0]
    project["tracks"][0]["mainGroup"]["parameters"]["loudness"]["points"] = points
    store(project)
    assert "some tuning set aside" in build(first + last)
    build(first + middle + last)
    assert loaded("a.svp")["tracks"][0]["mainGroup"]["parameters"]["loudness"]["points"] == points


@pytest.mark.parametrize(("text", "beats"), [(SONG, 0), (WITH_INTRO, 8)])
def test_a_ritardando_returns_with_its_section(text, beats):
    def tempos():
        return [(each["position"] / BEAT, each["bpm"]) for each in loaded("a.svp")["time"]["tempo"]]

    tuned(own_beat=2)
    project, drawn = loaded("a.svp"), [(28, 100), (30, 80), (32, 120)]
    project["time"]["tempo"] += [{"position": at * BEAT, "bpm": bpm} for at, bpm in drawn]
    store(project)
    assert "The tempo changes that were drawn in" in build(NO_CHORUS)
    assert tempos() == [(0, 120)]
    assert "The project's own tempo stays: 120, 100, 80, 120 BPM" in build(text)
    assert tempos() == [(0, 120), *((at + beats, bpm) for at, bpm in drawn)]


def test_the_users_notes_return_with_a_section_in_which_the_text_has_none():
    before = tuned(WITH_INTRO, own_beat=2)
    build(SONG, "--take-text", "all")
    assert not notes(track=OWN_TRACK)
    assert "Notes of your own are back" in build(WITH_INTRO)
    assert song.tuning() == before


def test_the_users_notes_return_to_a_track_that_was_renamed():
    tuned(own_beat=18)
    build(NO_CHORUS, "--take-text", "all")
    project = loaded("a.svp")
    project["tracks"][-1]["name"] = "ad libs"
    store(project)
    build(SONG)
    assert [(note.onset, note.tag) for note in notes(track="ad libs")] == [(18 * BEAT, 1000)]


def test_a_note_that_was_added_to_a_voice_returns_with_its_section():
    tuned(own_beat=2)
    project = loaded("a.svp")
    added = {"onset": 31 * BEAT, "duration": BEAT, "pitch": 70, "lyrics": "oh"}
    project["tracks"][0]["mainGroup"]["notes"].append(added)
    store(project)
    build(NO_CHORUS, "--take-text", "all")
    assert "The text is behind: 1 note" in build(SONG)
    assert words()[-5:] == ["rose", "oh", "good", "night", "all"]
    assert "up to date" in build(SONG)


def test_phonemes_outlast_a_paste_with_another_word():
    tuned(own_beat=2)
    change("blue", phonemes="b l uw uw")
    build(NO_CHORUS)
    assert "Phoneme settings went with the old word" in build(SONG.replace("blue", "cyan"))
    build(SONG)
    assert [n.data["phonemes"] for n in notes(track="lead") if n.word == "blue"] == ["b l uw uw"]


def test_what_comes_back_is_checked(monkeypatch):
    tuned(own_beat=2)
    build(NO_CHORUS)
    assert "not all as it was" not in build(SONG, "--dry-run")
    monkeypatch.setattr(TuningPaster, "lay", lambda _: None)
    assert "that in bars 5-8 is not all as it was" in build(SONG)


def test_a_song_that_replaced_another_gets_none_of_its_cuts():
    tuned(own_beat=2)
    project = loaded("a.svp")
    project["tracks"][1]["mixer"]["mute"] = True
    store(project)
    build(SONG.replace(song.FOLLOW, "").replace("voice alto: english\n", ""))
    other = "title: Other\nlead: G4:3=cat F4=dog | E4:4=bird |\n"
    build(other, "-o", "a.svp", "--force", song="other.song")
    change("cat", detune=5)
    build(other + song.FOLLOW, "-o", "a.svp", song="other.song")
    assert loaded("a.svp")["tracks"][1]["mixer"]["mute"] is False


def test_a_note_of_the_users_that_goes_with_its_bar_is_no_loss():
    before = tuned(own_beat=18)
    assert "some tuning set aside" in build(NO_CHORUS, "--take-text", "all")
    build(SONG)
    assert song.tuning() == before


@pytest.mark.parametrize("cut", [song.VERSE, song.CHORUS, song.END])
def test_notes_that_a_window_hides_keep_their_curves(cut):
    def set_window(begin, end):
        project = loaded("a.svp")
        project["tracks"][0]["groups"][0].update(blickAbsoluteBegin=begin, blickAbsoluteEnd=end)
        store(project)

    opening = "[Opening]\nlead: G4=a A4=b B4=c G4=d |\n"
    closing = "[Closing]\nlead: F4=e A4=f C5=g F4=h |\n"
    middle = song.VERSE + song.CHORUS + song.END
    build(song.HEAD + opening + middle + closing)
    save(loaded("a.svp"), "a.svp", 2, groups=1)
    project = loaded("a.svp")
    tags.tag(project, [(note, at) for at, note in enumerate(tags.notes_in(project), 1)])
    store(project)
    set_window(4 * BEAT, 44 * BEAT)
    rests = song.HEAD + "[Opening]\nbars: 1\n" + middle
    build(rests)
    build(rests.replace(cut, ""))
    set_window(-20 * BEAT, -1)
    hidden = [note for note in notes(track="lead") if note.word in set("abcdefgh")]
    assert len(hidden) == 8
    assert all(note.has_its_bump() and note.has_its_control() for note in hidden)
