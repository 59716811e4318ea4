"""Songs and projects that are shared, renamed, restored and branched, with records old or lost."""

import shutil
import subprocess
from pathlib import Path

import pytest

from descant.actions.project import project_file
from descant.host.records import Bound
from support.commands import descant, write
from support.curves import draw
from support.files import shared
from support.projects import BEAT, loaded
from support.sequences import ust
from support.sessions import tags
from support.tuned import (
    CHORUS,
    END,
    HEAD,
    INTRO,
    SONG,
    VERSE,
    WITH_INTRO,
    build,
    change,
    moved,
    notes,
    pitch_of,
    refused,
    store,
    succeeds,
    swapped,
    tuned,
    tuning,
    words,
)

pytestmark = pytest.mark.usefixtures("folder")
STUDIOS = pytest.mark.parametrize("studio", [1, 2])
SWAPPED = HEAD + (VERSE + CHORUS + END).replace("alto: follow lead", "x: follow alto").replace(
    "lead:", "alto:"
).replace("x:", "lead:")
OTHER = "lead: G4:2=far B3=a D4=boat | F#4:3=from A3=here | G3:2=we Bb4=sail F4=on |\n"


def by_a_partner(text):
    """Song and project go out and come back, and the records stay at home."""
    Path("partner").mkdir()
    for name in ("a.song", "a.svp"):
        shutil.copy(name, "partner")
    succeeds("build", "partner/a.song")
    build(text, song="partner/a.song")
    for name in ("a.song", "a.svp"):
        shutil.copy(f"partner/{name}", name)


def builds_untouched(song="a.song"):
    project = Path(song).with_suffix(".svp")
    before = project.read_bytes()
    out = succeeds("build", song)
    assert project.read_bytes() == before
    assert "behind" not in out


@STUDIOS
@pytest.mark.parametrize(
    "text",
    [
        WITH_INTRO,
        HEAD + CHORUS + END,
        HEAD + CHORUS + VERSE + END,
        "transpose: 2\n" + SONG,
        SWAPPED,
    ],
    ids=["intro", "cut", "moved", "transposed", "swapped"],
)
def test_a_partners_change_is_not_applied_again(text, studio):
    tuned(studio=studio)
    by_a_partner(text)
    theirs = tuning()
    builds_untouched()
    assert "2 notes changed, tuning kept" in build(text.replace("night", "day"))
    assert tuning() == theirs


@STUDIOS
def test_an_edit_on_top_of_a_partners_is_applied_alone(studio):
    before = tuned(studio=studio)
    by_a_partner(WITH_INTRO)
    build(WITH_INTRO.replace("[End]", "[Break]\nbars: 1\n[End]"))
    assert tuning() == moved(moved(before, 4, since=32), 8)


@pytest.mark.parametrize("path", shared("svp/*.svp"))
def test_a_real_project_from_a_partner_is_left_as_it_is(path):
    succeeds("import", write("a.svp", path.read_bytes()))
    head, _, sections = Path("a.song").read_text(encoding="utf-8").partition("\n[")
    by_a_partner(f"{head}\n{INTRO}[{sections}")
    builds_untouched()


def test_save_as_and_a_rename_back():
    before = tuned()
    shutil.copy("a.svp", "b.svp")
    build(WITH_INTRO, "-o", "b.svp")
    Path("b.svp").replace("a.svp")
    builds_untouched()
    assert tuning() == moved(before, 8)


def test_restoring_an_older_and_then_a_newer_version():
    before = tuned()
    build(WITH_INTRO)
    succeeds("restore", "a.svp", 1)
    build(SONG)
    succeeds("restore", "a.svp", 2)
    write("a.song", WITH_INTRO)
    builds_untouched()
    assert tuning() == moved(before, 8)


def move_in_studio(beats):
    project = loaded("a.svp")
    for track in project["tracks"]:
        group = track["mainGroup"]
        for note in group["notes"]:
            note["onset"] += beats * BEAT
        points = group["parameters"]["pitchDelta"]["points"]
        points[::2] = [place + beats * BEAT for place in points[::2]]
    store(project)


def test_bars_that_both_sides_put_in_are_put_in_once():
    tuned()
    move_in_studio(8)
    write("a.song", WITH_INTRO)
    builds_untouched()


def test_different_bars_put_in_at_one_place_are_a_conflict():
    before = tuned()
    move_in_studio(4)
    assert "both changed" in refused("build", write("a.song", WITH_INTRO))
    succeeds("build", "a.song", "--force")
    sung = {place: tag for place, tag in moved(before, 8).items() if place[0] != tags.OWN_TRACK}
    assert sung.items() <= tuning().items()


def test_music_that_was_moved_is_pulled_under_its_own_heading():
    tuned()
    move_in_studio(8)
    succeeds("pull", "a.song")
    text = Path("a.song").read_text()
    for section in (VERSE, CHORUS, END):
        assert section in text
    builds_untouched()
    succeeds("build", "a.song", "-o", "new.svp")
    assert [note[:5] for note in notes("new.svp")] == [note[:5] for note in notes()]


def git(*arguments, check=True):
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "core.autocrlf=false"]
    done = subprocess.run(
        ["git", *settings, *arguments], capture_output=True, check=check, text=True
    )
    return done.stdout


def commit():
    git("add", "--all")
    git("commit", "--message", "work")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("project", ["--ours", "--theirs"])
def test_two_branches_merge_with_their_records(project, monkeypatch):
    # At its bound, each branch also removes the same old record.
    monkeypatch.setattr(project_file, "BUILDS_KEPT", Bound(3, 64))
    before = tuned()
    for word in ("dusk", "dawn", "night"):
        build(SONG.replace("night", word), "-o", "a.mid")
        build(SONG.replace("night", word))
    git("init", "--initial-branch", "main")
    commit()
    git("checkout", "-b", "word")
    build(SONG.replace("night", "light"))
    succeeds("build", "a.song", "-o", "a.mid")
    commit()
    git("checkout", "main")
    build(WITH_INTRO)
    succeeds("build", "a.song", "-o", "a.mid")
    commit()
    git("merge", "word", check=False)
    assert git("diff", "--name-only", "--diff-filter=U").split() == ["a.mid", "a.svp"]
    git("checkout", project, "a.svp", "a.mid")
    succeeds("build", "a.song")
    assert (tuning(), words()[-2]) == (moved(before, 8), "light")
    succeeds("build", "a.song", "-o", "a.mid")


@pytest.mark.parametrize("way", ["save as", "switch branches"])
def test_edits_of_different_bars_merge_wherever_the_project_came_from(way):
    before = tuned()
    build(SONG)
    project = "b.svp" if way == "save as" else "a.svp"
    data = Path("a.svp").read_bytes()
    if way == "switch branches":
        build(HEAD + INTRO + CHORUS + END)
    write(project, data)
    change("two", path=project, pitch=50)
    build(SONG.replace("night", "day"), "-o", project)
    assert (pitch_of("two", path=project), words(path=project)[-2]) == (50, "day")
    assert tuning(project) == before


def test_a_second_import_is_another_songs_record():
    before = tuned()
    change("two", pitch=50)
    succeeds("import", "a.svp", "-o", "look.song")
    assert "The text is behind: 1 note" in succeeds("build", "a.song")
    assert (pitch_of("two"), tuning()) == (50, before)
    look = Path("look.song")
    build(look.read_text().replace("night", "day"), "-o", "a.svp", song=look)
    assert (pitch_of("two"), words()[-2], tuning()) == (50, "day", before)


@pytest.mark.parametrize("name", ["other.song", "other.mid", "mine.mid", "elsewhere/mine.song"])
def test_another_song_is_refused(name):
    tuned()
    Path("a.svp").rename("mine.svp")
    succeeds("import", "mine.svp")
    if name.endswith(".mid"):
        build(OTHER, "-o", name, song="source.song")
    else:
        write(name, OTHER)
    error = refused("build", name, "-o", "mine.svp")
    assert "holds another song" in error
    assert "replaces all of it" in error
    assert "nothing of it was kept" in succeeds("build", name, "-o", "mine.svp", "--force")
    assert words(loaded("mine.svp")["tracks"][0]["name"], "mine.svp")[:2] == ["far", "a"]


@pytest.mark.parametrize("name", ["other.song", "other.ust", "a.ust", "a.txt"])
@pytest.mark.parametrize("is_imported", [False, True])
def test_another_song_is_refused_by_a_project_without_tuning_too(name, is_imported):
    build(SONG)
    if is_imported:
        shutil.rmtree(".descant")
        succeeds("import", "a.svp", "--force")
    before = Path("a.svp").read_bytes()
    contents = {".song": OTHER, ".ust": ust("あ", "め"), ".txt": "Rain on the window\n"}
    write(name, contents[Path(name).suffix])
    assert "holds another song" in refused("build", name, "-o", "a.svp", "--no-band")
    assert Path("a.svp").read_bytes() == before
    forced = succeeds("build", name, "-o", "a.svp", "--no-band", "--force")
    assert "the old project is in" in forced


def test_a_copy_of_a_song_may_be_built_into_its_project():
    build(SONG)
    assert "Wrote a.svp" in build(WITH_INTRO, "-o", "a.svp", song="copy.song")


def test_another_programs_file_is_another_song_if_its_music_is_under_the_same_name():
    succeeds("build", write("a.ust", ust(*"さくらのはなびら")))
    draw("tension", [(0, 0.1), (2, 0.5)])
    assert "tuning kept" in succeeds("build", write("a.ust", ust(*"さくらのはなたば")))
    notes = zip("あめふるまち", (70, 62, 69, 61, 75, 60), strict=True)
    write("a.ust", ust(*({"Lyric": lyric, "NoteNum": pitch} for lyric, pitch in notes)))
    assert "holds another song" in refused("build", "a.ust")


def test_another_project_under_the_old_name_is_refused():
    tuned()
    build(OTHER * 3, song="other.song")
    store(loaded("other.svp"))
    assert "holds another song" in refused("build", write("a.song", WITH_INTRO))
    assert "holds another song" in refused("pull", "a.song")


@pytest.mark.parametrize("name", ["a", "renamed"])
def test_a_projects_own_song_is_never_another(name):
    before = tuned(own_beat=0)
    Path("a.svp").rename(f"{name}.svp")
    Path("a.song").unlink()
    assert "set aside" in build(HEAD + "[Verse]\n" + OTHER, song=f"{name}.song")
    build(SONG, song=f"{name}.song")
    assert tuning(f"{name}.svp") == before


@pytest.mark.parametrize("has_record", [True, False])
def test_a_song_that_is_renamed_and_edited_keeps_its_tuning(has_record):
    before = tuned()
    Path("a.svp").rename("b.svp")
    Path("a.song").unlink()
    text = "transpose: 2\ntempo: 90\n" + WITH_INTRO.replace(
        "lead: english", "lead: english {gain=-3}"
    )
    if not has_record:
        shutil.rmtree(".descant")
        assert "would keep all other tuning" in refused("build", write("b.song", text))
    build(text, *["--force"] * (not has_record), song="b.song")
    project = loaded("b.svp")
    assert (tuning("b.svp"), pitch_of("one", path="b.svp")) == (moved(before, 8), 62)
    assert (project["time"]["tempo"][0]["bpm"], project["tracks"][0]["mixer"]["gainDecibel"]) == (
        90,
        -3,
    )


def test_a_rename_alone_touches_nothing():
    tuned(SONG.replace("title: Lanterns\n", ""))
    Path("a.svp").rename("b.svp")
    Path("a.song").rename("b.song")
    builds_untouched("b.song")


def test_with_no_record_a_differing_setting_is_named_until_it_is_settled():
    tuned()
    project = loaded("a.svp")
    project["tracks"][0]["mixer"]["pan"] = 0.5
    store(project)
    shutil.rmtree(".descant")
    text = SONG.replace("lead: english", "lead: english {gain=-3}")
    for _ in range(2):
        assert "keeps the project's gain" in build(text)
    build(text, "--force")
    mixer = loaded("a.svp")["tracks"][0]["mixer"]
    assert (mixer["gainDecibel"], mixer["pan"]) == (-3, 0.5)


@pytest.mark.parametrize("path", shared("svp/*.svp"))
def test_an_import_builds_untouched_without_its_record(path):
    succeeds("import", write("a.svp", path.read_bytes()))
    shutil.rmtree(".descant")
    assert succeeds("build", "a.song").split("\n")[1:] == [
        "  There was no record of this project. It is recorded as it is.",
        "",
    ]
    assert Path("a.svp").read_bytes() == path.read_bytes()

    shutil.rmtree(".descant")
    text = "transpose: 2\n" + Path("a.song").read_text(encoding="utf-8")
    assert "tuning kept" in build(text, "--force")
    assert [(n.onset, n.end, n.pitch - 2) for n in notes()] == [n[1:4] for n in notes(path)]


def test_a_rounded_import_builds_without_its_record_but_an_edited_length_does_not():
    build("lead: C4=a D4=b E4=c:2".replace("=c:2", ":2=c"))
    change("b", duration=BEAT * 86 // 100)
    succeeds("import", "a.svp", "--force")
    assert "D4 E4" in Path("a.song").read_text()
    shutil.rmtree(".descant")
    builds_untouched()
    shutil.rmtree(".descant")
    assert "no record" in refused("build", write("a.song", "lead: C4=a D4=b E4:1.5=c"))


def test_the_text_from_before_a_pull_does_not_undo_it():
    tuned()
    change("night", pitch=50)
    succeeds("pull", "a.song")
    succeeds("restore", "a.song", 1)
    assert "The text is behind" in succeeds("build", "a.song")
    assert pitch_of("night") == 50


def test_backups_from_two_machines_each_keep_a_number():
    for made in ("2026-01-01_10-00-00", "2026-01-02_10-00-00"):
        write(f".descant/backups/a.1.{made}.svp", made)
    descant("restore", "a.svp", 1)
    assert Path("a.svp").read_text() == "2026-01-01_10-00-00"
    descant("restore", "a.svp", 2)
    assert Path("a.svp").read_text() == "2026-01-02_10-00-00"


def test_a_bands_file_is_known_after_a_rename():
    text = "style: pop\nchords: C\nlead: C4:4\n"
    build(text)
    for ending in (".song", ".svp", ".band.wav"):
        Path(f"a{ending}").rename(f"b{ending}")
    assert "wrote b.band.wav" in build("transpose: 2\n" + text, song="b.song")


FRAME = "tempo: 120\nmeter: 4/4\nkey: C\n" + HEAD + INTRO + "[Verse]\n{}" + "[Chorus]\n{}"


def test_a_song_from_the_same_template_is_another():
    tuned(FRAME.format(*(each.partition("\n")[2] for each in (VERSE, CHORUS))))
    other = FRAME.format("lead: G4:3=cat F4=dog |\n", "lead: D4:2=sun B3:2=moon |\n")
    assert "another song" in refused("build", write("other.song", other), "-o", "a.svp")


def test_an_unrelated_song_does_not_inherit_a_project_that_was_given_its_name():
    tuned()
    Path("a.song").unlink()
    Path("a.svp").rename("b.svp")
    other = "title: Else\n[A]\nlead: G4:3 F4 | E4:4 |\nlyrics: cat dog bird\n"
    assert "another song" in refused("build", write("b.song", other))


def test_a_newer_record_stops_only_its_own_projects_build():
    tuned()
    write(".descant/other.svp.builds/000009-abcd.json", '{"format": 3}')
    assert "tuning kept" in build(WITH_INTRO)
    write(".descant/a.svp.builds/000009-abcd.json", '{"format": 3}')
    assert "from a newer Descant" in refused("build", write("a.song", SONG))


CODA = "[Coda]\nlead: G4=far A4=off B4=we C5=go |\nalto: E4=far F4=off G4=we A4=go |\n"


def tuned_by_a_partner(text):
    by_a_partner(text)
    project = loaded("a.svp")
    new = [note for note in tags.notes_in(project) if note.tag is None]
    tags.tag(project, [(note, number) for number, note in enumerate(new, 500)])
    store(project)
    return tuning()


def test_a_partners_last_section_moves_on_when_another_is_put_before_it():
    tuned()
    before = tuned_by_a_partner(SONG + CODA)
    build(f"{SONG}[Link]\nlead: D4:2=and F4:2=so |\n{CODA}")
    assert tuning().items() >= moved(before, 4, since=40).items()


def test_a_partners_section_keeps_its_tuning_when_its_voices_are_swapped():
    tuned()
    before = tuned_by_a_partner(SONG + CODA)
    build(SONG + swapped(CODA))
    after = tuning()
    for beat in range(40, 44):
        assert after["alto", beat] == before["lead", beat]
        assert after["lead", beat] == before["alto", beat]


def test_voices_that_a_partner_swapped_return_from_a_cut_with_their_own_tuning():
    tuned(SONG + CODA)
    by_a_partner(SONG + swapped(CODA))
    before = tuning()
    build(SONG, "--force")
    build(SONG + swapped(CODA))
    assert tuning() == before


def test_an_edit_of_a_text_from_before_a_pull_does_not_undo_the_projects_notes():
    tuned()
    change("blue", pitch=50)
    succeeds("pull", "a.song")
    assert "The text is behind" in build(WITH_INTRO)
    assert pitch_of("blue") == 50


def test_a_section_returns_with_its_own_tuning_after_a_transposition():
    again = VERSE.replace("[Verse]", "[Again]")
    tuned(SONG + again)
    own = {place: tag for place, tag in tuning().items() if place[1] >= 40}
    build(SONG)
    build(f"transpose: 2\n{SONG}")
    build(f"transpose: 2\n{SONG}{again.replace('Again', 'Last')}")
    assert tuning().items() >= own.items()
