import base64
import hashlib
import io
import json
import re
from html.parser import HTMLParser
from itertools import combinations
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

from descant.actions.config import Config
from descant.actions.preview import picture as picturing
from descant.actions.preview.excerpt import load_preview, select
from descant.actions.preview.picture import draw_png, picture_of
from descant.actions.read import SongInput
from descant.host.fonts import font_files
from descant.language.analysis import analyse
from descant.pictures.lettering import text_width
from descant.pictures.page import Recording, as_page
from descant.pictures.palette import DARK, LIGHT, VOICE_INKS
from descant.pictures.shapes import Box, Text
from descant.pictures.svg import as_svg
from descant.source.diagnostics import DescantError
from support.files import EXAMPLES, shared

HOSTILE = '</text></title><script>alert("&")</script>\x00\x1b\u202e\ud800\uffff]]>'


def roll(text, **part):
    score = analyse(text).score
    return picture_of(score, select(score, **part), text=text)


def note_boxes(picture):
    boxes = [each for each in picture.shapes if isinstance(each, Box) and each.note is not None]
    return sorted(boxes, key=lambda box: box.note)


def texts(picture, *inks):
    found = [each for each in picture.shapes if isinstance(each, Text)]
    return [each.text for each in found if each.ink.startswith(inks or "")]


def test_notes_lie_by_time_and_pitch():
    first, second, third = note_boxes(roll("lead: C4 E4:2 C5 |"))
    beat = second.x - first.x
    assert third.x - second.x == pytest.approx(2 * beat)
    assert second.width - first.width == pytest.approx(beat)
    assert (first.y - second.y, first.y - third.y) == (4 * 7, 12 * 7)


def test_syllables_are_shown_and_holds_and_breaths_are_not():
    picture = roll("lead: C4 D4 E4 F4 | G4:4 |\nlyrics: win- _ dow br pane")
    assert texts(picture, "lyric") == ["win-", "dow", "pane"]


def test_a_long_lyric_goes_beside_its_note():
    picture = roll("lead: C4:.25=strength D4:3.75=la |")
    assert (texts(picture, "lyric"), texts(picture, "voice0")) == (["la"], ["strength"])


def test_a_chord_keeps_the_letter_that_was_typed():
    assert texts(roll("chords: Gb #IV | iv/b6 |"), "text")[1:4] == ["Gb", "F#", "Fm/Ab"]


def test_chords_are_spelled_in_the_key_and_changes_are_marked():
    song = "key: Db\n[A]\nchords: Db Gb | Ab/C |\n[B]\nkey: E\nmeter: 3/4\ntempo: 90\nchords: G#m |"
    picture = roll(song)
    assert texts(picture, "text")[1:] == ["Db", "Gb", "Ab/C", "G#m", "3/4", "90 BPM"]
    assert texts(picture, "section") == ["A", "B · E major"]


def test_sections_start_rows_and_an_opening_pickup_joins_the_first():
    bar = "C4:4 | "
    picture = roll(f"[A]\nlead: ... G3 | {bar * 8}\n[B]\nlead: {bar * 3}\n[C]\nlead: {bar * 9}")
    starts = [row.stops[0][0] for row in picture.rows]
    assert starts == [1.5, 18, 24, 40]


def test_the_cursor_has_a_stop_at_each_change_of_tempo():
    [row] = roll("[A]\nlead: C4:4 |\n[B]\ntempo: 60\nlead: D4:4 |").rows
    assert row.stops == [(0, 60), (2, 656), (6, 1252)]


def test_a_note_that_crosses_rows_is_in_both_with_one_lyric():
    picture = roll("lead: r:30 C4:4=long")
    assert [box.note for box in note_boxes(picture)] == [0, 0]
    assert texts(picture, "lyric") == ["long"]


def test_a_chosen_voice_keeps_its_colour_and_a_unison_stays_visible():
    song = "lead: C4:4 |\nalto: C4:4 |"
    assert [box.ink for box in note_boxes(roll(song, voices=["alto"]))] == ["voice1"]
    lead, alto = note_boxes(roll(song))
    assert alto.y - lead.y == 3


def test_huge_songs_are_refused_but_their_parts_are_drawn():
    song = "[A] x1001\nlead: C4:4 |"
    with pytest.raises(DescantError, match="1,000 bars at most, and this would have 1,001"):
        roll(song)
    assert len(roll(song, bars=(999, 1001)).notes) == 3
    with pytest.raises(DescantError, match="20,000 notes at most, and this would have 20,032"):
        roll("[A] x313\nlead: " + "C4:1/16 " * 64)
    with pytest.raises(DescantError, match="32,000 pixels high at most"):
        draw_png(roll("[A] x999\nlead: C1:2 C8:2 |"))


def hostile():
    score = analyse("[A]\nlead: C4:4 |").score
    [voice], [section] = score.voices, score.sections
    voice = voice._replace(name=HOSTILE, notes=[voice.notes[0]._replace(lyric=HOSTILE)])
    score = score._replace(title=HOSTILE, voices=[voice], sections=[section._replace(name=HOSTILE)])
    return picture_of(score, select(score))


def test_any_text_stays_text_in_svg():
    root = ElementTree.fromstring(as_svg(hostile()).encode())
    assert {each.tag.partition("}")[2] for each in root} == {"title", "rect", "text"}
    safe = '</text></title><script>alert("&")</script>' + "\ufffd" * 5 + "]]>"
    assert [each.text for each in root].count(safe) == 4
    assert draw_png(hostile()).data.startswith(b"\x89PNG")


def test_the_page_holds_everything_and_allows_only_its_own_script():
    page = as_page([hostile()], Recording(b"sound", "audio/mpeg", 1.5))
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page.encode().decode())
    assert [tag for tag, _ in tags].count("script") == 1
    assert [each["src"] for _, each in tags if "src" in each] == ["data:audio/mpeg;base64,c291bmQ="]
    main = dict(tags)["main"]
    assert json.loads(main["data-rows"])[0]["stops"] == [[0, 60], [2, 656]]
    assert main["data-start"] == "1.500"
    [policy] = [each["content"] for _, each in tags if "http-equiv" in each]
    for kind in ("script", "style"):
        [source] = re.findall(f"<{kind}>(.*)</{kind}>", page, re.DOTALL)
        digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
        assert f"{kind}-src 'sha256-{digest}'" in policy


def pixels(picture):
    drawn = draw_png(picture, scale=1)
    return Image.open(io.BytesIO(drawn.data)), drawn.warnings


def test_the_png_has_each_voice_where_the_layout_puts_it():
    picture = roll("lead: G4:4 |\nalto: C4:4 |")
    image, warnings = pixels(picture)
    assert (image.size, warnings) == ((picture.width, picture.height), [])
    for box in note_boxes(picture):
        assert image.getpixel((box.x + box.width / 2, box.y + 8)) == ImageColor.getrgb(
            LIGHT[box.ink]
        )


@pytest.mark.parametrize("pair", ["あい", "春风", "첫눈"])
def test_cjk_lyrics_are_drawn(pair):
    if not any("cjk" in path.name.lower() for path in font_files("japanese")):
        pytest.skip("Noto Sans CJK is not installed")
    (one, warnings), (other, _) = (pixels(roll(f'lead: C4:4="{char}" |')) for char in pair)
    assert warnings == []
    assert one.tobytes() != other.tobytes()


def test_without_a_font_the_picture_is_drawn_and_the_lack_is_explained(monkeypatch, tmp_path):
    (damaged := tmp_path / "arial.ttf").write_bytes(b"no font")
    monkeypatch.setattr(picturing, "font_files", lambda *_, **__: [damaged])
    _, [warning] = pixels(roll("lead: C4=あ D4=さ"))
    assert "`あさ`" in warning
    assert "fonts-noto-cjk" in warning


def luminance(colour):
    parts = [value / 255 for value in ImageColor.getrgb(colour)]
    linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_lyrics_have_enough_contrast_on_every_voice(palette):
    for number in range(VOICE_INKS):
        low, high = sorted(luminance(palette[ink]) for ink in ("lyric", f"voice{number}"))
        assert high / low >= 4.5


@pytest.mark.parametrize("path", [*EXAMPLES, *shared("songs/*.song"), *shared("svp/*poppy.svp")])
@pytest.mark.parametrize("width", [480, 1280])
def test_real_songs_have_every_note_and_no_text_out_of_place(path, width):
    score = load_preview(SongInput(path, Config())).score
    picture = picture_of(score, select(score), width)
    total = sum(len(voice.notes) for voice in score.voices)
    assert {box.note for box in note_boxes(picture)} == set(range(total))
    lines = {}
    for text in picture.shapes:
        if isinstance(text, Text) and text.anchor == "start":
            end = text.x + text_width(text.text, text.size, text.bold)
            assert end <= width
            assert 0 < text.y < picture.height
            lines.setdefault(text.y, []).extend([(text.x, end)] * (text.ink != "lyric"))
    for line in lines.values():
        assert all(a[1] <= b[0] or b[1] <= a[0] for a, b in combinations(line, 2))


def test_words_are_cut_at_the_writers_own_hyphens():
    picture = roll("lead: C4 D4 E4 F4 |\nlyrics: shep-herds window +")
    assert texts(picture, "lyric") == ["shep-", "herds", "win-", "dow"]


def test_a_copy_has_the_colour_of_its_source():
    picture = roll("[A]\nlead: C4:4 |\n[B]\nlead: D4:4 |\n[C] like B\n[D] like C")
    names = [each for each in picture.shapes if isinstance(each, Text) and "section" in each.ink]
    assert [name.ink for name in names] == ["section0", "section1", "section1", "section1"]
