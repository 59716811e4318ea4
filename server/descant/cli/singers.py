"""descant singers"""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from descant.actions.config import load_config
from descant.actions.requests import WrongCall
from descant.actions.singer_search import FoundSinger, search_for_singers
from descant.actions.singers import (
    HOW_FOUND,
    LEGEND,
    cells_of,
    describe_singers,
    make_default,
    worth_offering,
)
from descant.cli import output
from descant.source.display import padded, width
from descant.source.wording import listed, sentence


def run_singers(options: Namespace) -> int:
    if options.language and options.use is None:
        raise WrongCall("--language goes with --use")
    config = load_config()
    search = search_for_singers(options.paths)
    for problem in search.passed_over:
        output.remark(sentence(problem))
    if options.use is not None:
        chosen = _use(options.use, options.language, search.found)
        if not options.json:
            output.say(chosen)
            return 0
        config = load_config()
    facts = describe_singers(config, search)
    if options.json:
        output.say_json(facts)
        return 0
    for line in _lines(facts):
        output.say(line)
    listener = output.StatusLine()
    for singer in worth_offering(config, search.found):
        if listener.agrees(f"Make {singer.name} your default for {singer.language.title()}?"):
            output.say(_use(singer.name, None, search.found))
    return 0


def _use(name: str, language: str | None, found: Sequence[FoundSinger]) -> str:
    singer, language, path = make_default(name, language, load_config(), found)
    return f"{singer.name} is now the default for {language.title()}, in {path}"


def _lines(facts: Mapping[str, Any]) -> Iterator[str]:
    yield "In the catalogue:"
    yield from _table(facts["catalogue"])
    yield ""
    yield from LEGEND
    yield ""
    # These come last, where they are still on the screen.
    if facts["found"]:
        yield "Found on this machine:"
        yield from _table(facts["found"])
    elif facts["folders"]:
        yield f"No singer was found in {listed(facts['folders'])}."
    else:
        yield "No singer was found on this machine. You can name Studio's folder, or projects."
    yield ""
    for language, name in facts["defaults"].items():
        yield f"Your default for {language.title()} is {name}."
    yield "To make a singer the default for its language, run this again with --use NAME."


def _table(singers: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    heading = ["Name", "Studio", "Language", "Range", "Vocal modes"]
    rows = [heading, *map(cells_of, singers)]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    for row, singer in zip(rows, [{}, *singers], strict=True):
        yield f"  {'  '.join(map(padded, row, widths))}".rstrip()
        for finding in singer.get("found", ()):
            yield f"      {HOW_FOUND[finding['how']]} {finding['path']}"
        if singer.get("modes_in_projects"):
            yield f"      modes set in projects: {', '.join(singer['modes_in_projects'])}"
