"""Joins the modules in `web/` into one plain script, which any page can hold inline."""

import posixpath
import re
from functools import cache

from descant.host.installed import data_text

# The only forms of import and export that the modules use.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:(?:async )?function\*?|class|const) (\w+))", re.MULTILINE)


@cache
def plain_script(module: str, name: str) -> str:
    """A script that defines one export of a module, and nothing else."""
    scopes: dict[str, str] = {}
    _add_scope(module, scopes)
    return (
        f'var {name} = (() => {{\n"use strict";\nconst modules = {{}};\n{"".join(scopes.values())}'
        f'return modules["{module}"].{name};\n}})();\n'
    )


def _add_scope(module: str, scopes: dict[str, str]) -> None:
    """Add a module as a function of its own, after those that it imports."""

    def imported(found: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(module), found[2]))
        if other not in scopes:
            _add_scope(other, scopes)
        return f'const {found[1]} = modules["{other}"];'

    source = _IMPORT.sub(imported, data_text(f"pictures/web/{module}"))
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", source)
    scopes[module] = f'modules["{module}"] = (() => {{\n{body}return {{ {names} }};\n}})();\n'
