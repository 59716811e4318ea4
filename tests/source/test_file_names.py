import pytest

from descant.source.file_names import as_file_name


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("No. 9 (live)", "No. 9 (live)"),
        ("../AC/DC: live?", "AC DC live"),
        ("-rf\n\ud83c", "rf"),
        ("con.1", "_con.1"),
        ("..", "Untitled"),
        ("歌" * 80, "歌" * 50),
    ],
)
def test_a_title_as_a_file_name(title, name):
    assert as_file_name(title) == name
