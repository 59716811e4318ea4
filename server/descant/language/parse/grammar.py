"""Loads grammar/song.lark, keeping its parse tables between runs."""

from lark import Lark

from descant.host import installed

_STARTS = ["line", "line_of_a_voice", "notes", "syllables", "chart", "points", "pieces"]


def grammar_text() -> str:
    return installed.data_text("language/parse/song.lark")


def load(builder: object) -> Lark:
    """Make the parser. It calls the method of `builder` that is named after each rule."""
    tables = installed.parse_tables_path()
    return Lark(
        grammar_text(),
        parser="lalr",
        start=_STARTS,
        transformer=builder,
        maybe_placeholders=False,
        cache=str(tables) if tables else False,
    )
