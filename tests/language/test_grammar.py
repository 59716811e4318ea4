"""What must follow grammar/song.lark: the vocabulary, and the samples that the editors colour."""

import re
import runpy

import pytest

from descant.language.parse import vocabulary
from descant.language.parse.parser import grammar_text, with_terminals
from support.files import ROOT

samples = runpy.run_path(str(ROOT / "editors" / "samples.py"))["samples"]


def tokens_of(terminal, grammar):
    return {sample.token for sample in samples(grammar) if sample.terminal == terminal}


def test_the_vocabulary_has_the_grammars_keywords():
    keywords = set(re.findall(r'"([a-z]+)"i', grammar_text()))
    assert keywords == {*vocabulary.KEYWORDS, *vocabulary.OTHER_KEYWORDS}
    settings = re.search(r"^!setting:.*?\n\n", grammar_text(), re.M | re.S).group()
    assert set(re.findall(r'"([a-z]+)"i', settings)) == set(vocabulary.SETTINGS)


def test_the_vocabulary_has_the_grammars_intervals():
    spelled = {token.lower() for token in tokens_of("INTERVAL", grammar_text())}
    assert spelled == set(vocabulary.ALL_INTERVALS)


def test_a_pattern_can_be_made_of_terminals():
    pattern = with_terminals("(?P<side><DIRECTION>+)!")
    assert pattern.fullmatch("aboveBelow!")["side"] == "aboveBelow"
    assert not pattern.fullmatch("above")


def test_a_widened_terminal_gives_the_editors_a_new_sample():
    assert "z" not in tokens_of("NOTE", grammar_text())
    assert "z" in tokens_of("NOTE", grammar_text().replace("/[rR0]/", "/[rR0z]/"))


def test_a_new_keyword_must_be_given_a_colour():
    grammar = grammar_text().replace('| "kit"i', '| "capo"i ":" NUMBER | "kit"i')
    with pytest.raises(LookupError, match="colour capo in both editors"):
        list(samples(grammar))
