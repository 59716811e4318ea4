"""Tells the lines of a lyric file that are about the song: its title and its credits."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from descant.formats.lyric_sheet import TITLE, heading_of
from descant.source.text import letters_key

_DONE = "words|music|lyrics|written|composed|arranged|performed|produced|translated|sung|text|tune"
_LABELS = (
    f"{_DONE}|by|title|artist|album|author|composer|lyricist|(?:song)?writers?|writer\\(s\\)"
    "|source|key|capo|tempo|tuning|vocals?|paroles|musique|letra|m[uú]sica|musik|testo|op|sp"
    "|작사|작곡|편곡|노래"
)
# 作词, 編曲, 混音师, 和声编写: a job in the making of a record.
_JOBS = "[词詞曲唄]|歌手?|演唱|原唱|翻唱|专辑|專輯|制作|製作|监制|監製|混音|母带|录音|錄音|和声"
_MORE_JOBS = "吉他|贝斯|鼓|键盘|弦乐|出品|发行|發行|策划|统筹|翻译|翻訳|訳"
_CREDIT = re.compile(
    rf"[(\[]?(?i:(?:{_LABELS})(?:\s*(?:and|&|/|,)\s*(?:{_LABELS}))*(?: by)?)\s*[:：].*"
    rf"|[(\[]?(?i:(?:{_DONE})(?:\s*(?:and|&|/|,)\s*(?:{_DONE}))* by) [A-ZÀ-Þ].*"
    rf"|[^:：,，。]{{0,6}}(?:{_JOBS}|{_MORE_JOBS})[^:：,，。]{{0,16}}[:：].*"
    r"|(?:作[詞词曲]|[編编]曲)[\s・/].*"
    r"|(?i:[©℗].*|.*lyrics ©.*|(?:copyright|\(c\))\W+\d{4}.*|all rights reserved\W*"
    r"|(?:https?://|www\.)\S+)"
)
# What a lyric site sets above, among and below the words, often with no line break before it.
_OF_A_SITE = re.compile(
    r"^(?i:\d+ contributors?)[^\[]*|^Translations[A-Z]\S*.* Lyrics|^.*… ?Read More\s*"
    r"|You might also like|^(?i:you might also like)$|See .{1,60} Live ?Get tickets as low as \S\d+"
    r"|^See .{1,60} Live$|^Get tickets as low as \S\d+$"
    r"|(?:\d[\d.]{0,5}K?|(?<=\S)|^)Embed(?:Share URLCopyEmbedCopy)?$"
    r"|^(?i:embed|submit corrections|thanks to .{1,200} for (?:adding|correcting) these lyrics\.?)$"
)
_AUTHOR = re.compile(r"\(?(?:[Bb]y(?: [A-ZÀ-Þ][\w.'-]*){2,4}|[Tt]rad(?:itional|\.))\)?")
_NAMES_A_SONG = re.compile(r".+ [Ll]yrics|[《『「\"“].+[》』」\"”]")
_MOST_WORDS_IN_A_TITLE = 7


def is_credit(row: str) -> bool:
    return bool(_CREDIT.fullmatch(row))


def apart_from_site(row: str) -> tuple[str, list[str]]:
    """A row without what a lyric site has put in it, and that."""
    return _OF_A_SITE.sub("", row).strip(), [each.strip() for each in _OF_A_SITE.findall(row)]


def names_the_song(row: str, titles: Collection[str]) -> bool:
    """Whether a row is `Artist - Title`, with one of the names that the song is known by."""
    parts = re.split(r"\s[-–—/]\s", row)
    known = set(map(letters_key, titles)) - {""}
    return len(parts) > 1 and not known.isdisjoint(map(letters_key, parts))


def rows_of_title(rows: Sequence[str], titles: Collection[str]) -> int:
    """Count the rows that open a sheet as its title and its author. `titles` are its known names.

    A song often opens with the words of its title, so a title must stand apart from the verse.
    """
    if not rows or heading_of(rows[0]):
        return 0
    if TITLE.fullmatch(rows[0]) or names_the_song(rows[0], titles):
        return 1
    first, second, *others = [*rows, ""]
    if _AUTHOR.fullmatch(second):
        return 2
    if is_credit(second) or heading_of(second):
        return 1
    later = [row for row in others if row]
    # Text copied from a page often has a blank line after every line.
    if second or not any(one and other for one, other in pairwise(others)):
        return 0
    if letters_key(first) in map(letters_key, titles) or _NAMES_A_SONG.fullmatch(first):
        return 1
    is_capitalised = _is_capitalised(first) and 2 * sum(map(_is_capitalised, later)) < len(later)
    return int(is_capitalised or bool(heading_of(later[0])) or is_credit(later[0]))


def _is_capitalised(row: str) -> bool:
    """Whether a row is set as a title is: short, with capitals on all but its slightest words."""
    words = row.split()
    capitals = [word[0].isupper() for word in words if word[0].isalpha()]
    is_set = all(word[0].isupper() for word in words if len(word) > 3 and word[0].isalpha())
    is_short = len(words) <= _MOST_WORDS_IN_A_TITLE and row[-1] not in ",;.!?"
    return is_set and is_short and 2 * sum(capitals) > len(capitals)
