"""edit_song's `save_as`."""

import wave
from pathlib import Path

import pytest

from support import tuned
from support.assistant import refused, use
from support.commands import write
from support.faults import songs_not_saved
from support.projects import loaded
from support.tuned import END, HEAD, SONG, VERSE

pytestmark = pytest.mark.usefixtures("folder")


def save_as(output, path="a.song"):
    return use("edit_song", path=path, action="save_as", output=output)


def originals():
    found = [*Path().glob("a.*"), *Path(".descant").glob("a.*/*")]
    return {path: path.read_bytes() for path in found}


def recordings(project):
    references = [track["mainRef"] for track in loaded(project)["tracks"]]
    named = [each["audio"]["filename"] for each in references if "audio" in each]
    return [(Path(project).parent / name).resolve() for name in named]


@pytest.mark.parametrize("name", ["in D", "variants/in D"])
@pytest.mark.parametrize("studio", [1, 2])
def test_a_variant_has_the_tuning_and_the_original_is_untouched(name, studio):
    tuning = tuned.tuned(studio=studio)
    before = originals()
    _, told = save_as(f"{name}.song")
    assert told["project"] == str(Path(f"{name}.svp").resolve())
    use("edit_song", path=f"{name}.song", action="transpose", semitones=2)
    use("compile_song", path=f"{name}.song")
    assert tuned.pitch_of("one", path=f"{name}.svp") == 62
    assert tuned.tuning(f"{name}.svp") == tuning
    assert originals() == before
    use("edit_song", path="a.song", action="transpose", semitones=-1)
    use("compile_song", path="a.song")
    assert (tuned.pitch_of("one"), tuned.tuning()) == (59, tuning)


def test_unbuilt_edits_and_tuning_that_was_set_aside_come_along():
    tuning = tuned.tuned()
    tuned.build(HEAD + VERSE + END)
    write("a.song", SONG)
    save_as("b")
    use("compile_song", path="b.song")
    assert tuned.tuning("b.svp") == tuning


def test_the_project_of_an_imported_song_is_found_under_another_name():
    tuning = tuned.tuned()
    use("import_song", path="a.svp", output="mine.song")
    save_as("b.song", path="mine.song")
    use("edit_song", path="b.song", action="transpose", semitones=2)
    use("compile_song", path="b.song")
    assert (tuned.pitch_of("one", path="b.svp"), tuned.tuning("b.svp")) == (62, tuning)


def test_recordings_are_the_same_files_from_another_folder():
    with wave.open("piano.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    tuned.tuned('audio: "piano.wav" {gain=-3}\n' + SONG)
    save_as("sub/b.song")
    assert Path("sub/b.song").read_text() == 'audio: "../piano.wav" {gain=-3}\n' + SONG
    assert recordings("sub/b.svp") == [Path("piano.wav").resolve()]
    use("compile_song", path="sub/b.song")
    assert recordings("sub/b.svp") == [Path("piano.wav").resolve()]


def test_a_song_with_no_project_is_copied_byte_for_byte():
    data = SONG.replace("\n", "\r\n").encode("utf-16")
    Path("a.song").write_bytes(data)
    text, told = save_as("b.song")
    assert (Path("b.song").read_bytes(), told["project"]) == (data, None)
    assert "No project was copied" in text


def test_a_damaged_project_is_named_and_not_copied():
    write("a.song", SONG)
    write("a.svp", "{")
    assert "can't be read" in save_as("b.song")[0]
    assert not Path("b.svp").exists()


@pytest.mark.parametrize(("there", "output"), [("b.song", "b"), ("b.svp", "b"), ("c.txt", "a")])
def test_nothing_is_overwritten(there, output):
    write("a.song", SONG)
    write(there, "mine")
    text = refused("edit_song", path="a.song", action="save_as", output=f"{output}.song")
    assert f'{output} 2.song")' in text


def test_a_dot_names_the_folder_and_no_hidden_song():
    Path("drafts").mkdir()
    Path("drafts/b.song").write_text("lead: C4:4=la\n")
    _, told = use("edit_song", path="drafts/b.song", action="save_as", output=".")
    assert Path(told["path"]) == Path("b.song").resolve()


def test_a_copy_whose_song_is_not_saved_leaves_its_name_free():
    use("compile_song", text="lead: C4:4=la\n", output="one.svp")
    with songs_not_saved(), pytest.raises(AssertionError, match="disk is full"):
        save_as("two.song", "one.song")
    save_as("two.song", "one.song")
    assert Path("two.svp").read_bytes() == Path("one.svp").read_bytes()
