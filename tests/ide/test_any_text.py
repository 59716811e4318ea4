"""No feature raises, or points outside the text, anywhere in a damaged song."""

import random
from contextlib import suppress
from itertools import pairwise

import pytest

from descant.ide import structure
from descant.ide.completion import completions, signature
from descant.ide.formatting import format_edits
from descant.ide.highlighting import highlights, tokens_of
from descant.ide.hover import hover
from descant.ide.inlay_hints import inlay_hints
from descant.ide.names import rename
from descant.ide.structure import lenses
from descant.source.diagnostics import DescantError
from descant.source.text import Span, apply_edits
from support.ide import view

SONG = """\
key: D dorian
swing: 60%
voice a: "Teto" japanese {pan=1}
phrase p: (1 b3) -
[サビ]
chords: i | C/E:3 N.C.
a: ... A3 | $p F4:2=ら{rap} |
lyrics: 空(そら) riv-
alto: follow a 3rd below
a.tension: 0:2 1
[B] like サビ x2
transpose: 2
a@2: r (x G4):2 # end
except a@1.2+.5 2nd time: x =ら -> :.25 G4=ね @1.2+.75
except alto@2.4: r -> (1=あ 2=い)
"""
DAMAGE = [
    *'[](){}|:"$@=.-#,\\ \n\r\t\u2028\ufeff😀…：ｶﾞ0',
    "\r\n",
    "...",
    " like ",
    "99999",
    "meter: 7/8\n",
]


def damaged(dice, text):
    for _ in range(dice.randrange(8)):
        at = dice.randrange(len(text))
        text = text[:at] + dice.choice(["", *DAMAGE]) + text[at + dice.choice((0, 0, 1, 2, 9)) :]
    return text


def exercise(text):
    song = view(text)
    whole = Span(0, len(text))
    spans = [token.span for line in song.lines for token in tokens_of(line)]
    assert all(one.end <= other.start for one, other in pairwise(spans))
    spans += [each.span for each in (*lenses(song), *structure.folds(song))]
    spans += [Span(hint.offset, hint.offset) for hint in inlay_hints(song, whole)]
    for symbol in (*structure.document_symbols(song), *structure.definitions_in(song.index)):
        for each in (symbol, *symbol.children):
            assert each.name.strip()
            assert each.span.through(each.name_span) == each.span
    apply_edits(text, format_edits(song))
    for offset in range(len(text) + 1):
        for each in completions(song, offset):
            assert each.span.start <= offset <= each.span.end + text.endswith("\r", 0, offset)
            assert not {"\r", "\n"} & set(song.text_of(each.span))
        spans += [found.span] if (found := hover(song, offset)) else []
        spans += highlights(song, offset) + structure.selections(song, offset)
        signature(song, offset)
        with suppress(DescantError):
            apply_edits(text, rename(song, offset, "other"))
    assert all(0 <= start <= end <= len(text) for start, end in spans)


@pytest.mark.parametrize("seed", range(20))
def test_every_offset_of_a_damaged_song(seed):
    exercise(damaged(random.Random(seed), SONG))


@pytest.mark.parametrize("text", ["", "\n", "lead: ", "[", "[A] x99999999999", "phrase a: $a"])
def test_hardly_a_song(text):
    exercise(text)
