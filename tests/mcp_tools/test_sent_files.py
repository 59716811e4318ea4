"""A file of the wrong kind, or a missing one, is refused with a call that works."""

import pytest

from support.assistant import refused, use
from support.commands import SCALE, write

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("tool", ["compile_song", "check_song"])
def test_a_project_leads_to_its_song(tool):
    use("compile_song", text=SCALE, output="a.svp")
    assert 'Send its song, path="a.song"' in refused(tool, path="a.svp")
    use(tool, path="a.song")


@pytest.mark.parametrize("tool", ["compile_song", "check_song"])
@pytest.mark.parametrize("name", ["b.svp", "b.mid"])
def test_a_file_with_no_song_leads_to_an_import(folder, tool, name):
    write("a.song", SCALE)
    use("export_song", path="a.song", output=name)
    (folder / "a.song").unlink()
    assert f'import_song(path="{name}") makes a .song' in refused(tool, path=name)
    use("import_song", path=name)
    use(tool, path="b.song")


def test_a_song_is_not_imported():
    write("a.song", SCALE)
    assert 'compile_song(path="a.song") builds' in refused("import_song", path="a.song")


def test_another_format_leads_to_an_export():
    write("a.song", SCALE)
    said = refused("compile_song", path="a.song", output="a.mid")
    assert 'export_song(path="a.song", output="a.mid")' in said


@pytest.mark.parametrize(
    ("tool", "path"),
    [
        ("compile_song", "tunes.song"),
        ("check_song", "tunes.song"),
        ("preview_song", "tunes.song"),
        ("read_file", "tunes.song"),
        ("import_song", "tunes.svp"),
    ],
)
def test_a_missing_file_leads_to_a_near_name_and_to_the_list(tool, path):
    use("compile_song", text=SCALE, output="tune.svp")
    said = refused(tool, path=path)
    assert f"Did you mean `{path.replace('tunes', 'tune')}`? list_songs() shows" in said
