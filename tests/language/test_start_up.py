"""A plain song is built without the modules of the forms that it does not use."""

import subprocess
import sys

from support.commands import SCALE

_UNUSED = """
    breaths copied_bars dynamics exceptions extra_syllables fermatas item_errors
    japanese_checks line_errors lyrics_count new_words pitches pronunciation range_checks reuse
    sections song_fixes whole_song word_marks
"""


def test_a_build_loads_only_what_the_song_uses(tmp_path):
    (tmp_path / "a.song").write_text(f"[Verse]\nchords: C\n{SCALE}")
    code = "import sys, descant.cli.main as m; m.run(['build', 'a.song']); print(*sys.modules)"
    ran = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    loaded = [name for name in ran.stdout.split() if name.startswith("descant.language.")]
    assert "descant.language.unfold.song" in loaded
    assert {name.rpartition(".")[2] for name in loaded} & set(_UNUSED.split()) == set()
