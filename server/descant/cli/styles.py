"""descant styles"""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from descant.actions.config import load_config
from descant.actions.styles import describe_styles
from descant.cli import output
from descant.source.display import padded, width


def run(options: Namespace) -> int:
    facts = describe_styles(load_config(), options.style)
    if options.json:
        output.say_json(facts)
    else:
        for line in _lines(facts):
            output.say(line)
    for problem in facts["problems"]:
        output.complain(problem)
    return 1 if facts["problems"] else 0


def _lines(facts: Mapping[str, Any]) -> Iterator[str]:
    for style in facts["styles"]:
        yield f"{style['name']}: {style['description']} Usual tempo {style['tempo']}."
        yield from _options("  feel", style["feels"])
        yield from _options("  kit", style["kits"])
        yield ""
    yield "With every style:"
    yield from _options("  tuning", facts["tunings"])
    yield from _options("  preset", facts["presets"])
    yield ""
    yield "The first of each is the default."


def _options(setting: str, options: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for place, option in enumerate(options):
        name = padded(option["name"], max(width(option["name"]), 14))
        yield f"{'' if place else setting:10}{name} {option['description']}"
