"""A song's file under a live page: what is saved, what is refused, and the way back."""

import asyncio
import codecs

import pytest

from descant.actions.config import Config
from descant.actions.followed_song import FollowedSong
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span

TEXT = "# 朝の歌、ゆっくりと\nlead: C4 D4 E4 F4 |\nlyrics: あ さ だ よ\n"


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "朝 の歌.song"
    path.write_bytes(TEXT.encode())
    return path


def text_of(song):
    return song.now().source.decoded.text


def replace(song, old, new, before=None):
    before = before or text_of(song)
    start = before.index(old)
    song.save(before, [Edit(Span(start, start + len(old)), new)])


@pytest.mark.parametrize(
    ("mark", "codec", "line_end"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (b"", "cp932", "\r\n"),
    ],
)
def test_a_change_and_its_undoing_keep_the_way_the_file_is_saved(path, mark, codec, line_end):
    def saved(text):
        return mark + text.replace("\n", line_end).encode(codec)

    path.write_bytes(saved(TEXT))
    song = FollowedSong(path, Config())
    replace(song, "D4", "A4")
    assert path.read_bytes() == saved(TEXT.replace("D4", "A4"))
    song.retrace(redo=False)
    assert path.read_bytes() == saved(TEXT)
    assert list(path.parent.iterdir()) == [path]


def test_a_word_that_the_encoding_lacks_is_refused(path):
    path.write_bytes(TEXT.encode("cp932"))
    with pytest.raises(DescantError, match=r"Shift-JIS, which has no .ñ."):
        replace(FollowedSong(path, Config()), "よ", "ño")
    assert path.read_bytes() == TEXT.encode("cp932")


def test_steps_are_undone_and_redone_in_order(path):
    song = FollowedSong(path, Config())
    texts = [TEXT]
    for old, new in [("C4", "G4"), ("D4", "A4"), ("E4", "B4")]:
        replace(song, old, new)
        texts.append(text_of(song))
    for redo, expected in [(False, 2), (False, 1), (True, 2), (False, 1), (False, 0)]:
        song.retrace(redo)
        assert path.read_bytes().decode() == text_of(song) == texts[expected]
    with pytest.raises(DescantError, match="nothing to undo"):
        song.retrace(redo=False)
    replace(song, "F4", "G4")
    with pytest.raises(DescantError, match="nothing to redo"):
        song.retrace(redo=True)


def test_nothing_is_saved_over_another_programs_change(path):
    song = FollowedSong(path, Config())
    replace(song, "C4", "G4")
    drawn = text_of(song)
    theirs = f"{drawn}# mine\n".encode()
    path.write_bytes(theirs)
    with pytest.raises(DescantError, match="changed meanwhile"):
        replace(song, "D4", "A4", before=drawn)
    with pytest.raises(DescantError, match="changed by another program"):
        song.retrace(redo=False)
    assert path.read_bytes() == theirs
    replace(song, "D4", "A4")
    song.retrace(redo=False)
    assert path.read_bytes() == theirs


def test_a_save_that_fails_is_no_step(path):
    song = FollowedSong(path, Config())
    path.chmod(0o444)
    with pytest.raises(DescantError, match="read-only"):
        replace(song, "C4", "G4")
    assert text_of(song) == TEXT
    with pytest.raises(DescantError, match="nothing to undo"):
        song.retrace(redo=False)


async def test_it_follows_saves_in_place_by_renaming_and_after_a_removal(path):
    song = FollowedSong(path, Config())
    changes = song.changes()

    async def noticed():
        await asyncio.wait_for(anext(changes), 60)

    await noticed()
    path.write_bytes(b"lead: C4\n")
    await noticed()
    assert text_of(song) == "lead: C4\n"
    draft = path.with_name("draft")
    draft.write_bytes(b"lead: D4\n")
    draft.replace(path)
    await noticed()
    assert text_of(song) == "lead: D4\n"
    path.unlink()
    await noticed()
    with pytest.raises(DescantError, match="there is no file"):
        song.now()
    path.write_bytes(b"lead: E4\n")
    await noticed()
    assert text_of(song) == "lead: E4\n"
    await changes.aclose()
