"""What is installed and found on this machine, and how an MCP client starts the server."""

import platform
import sys
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, NamedTuple

from descant.actions.preview import speech as speaking
from descant.host import fonts, installed, paths, piper_voice
from descant.host.config import config_path, load_config
from descant.source.diagnostics import DescantError
from descant.source.display import command_line
from descant.source.wording import listed

_SCRIPTS = {"japanese": "あ", "mandarin": "们", "korean": "한"}


class Finding(NamedTuple):
    name: str
    is_found: bool
    # What was found, or what would bring it.
    detail: str
    # Commands fail until it is mended. Whatever else is missing is optional.
    is_fault: bool = False


def findings() -> list[Finding]:
    python = f"Python {platform.python_version()} on {platform.system()}"
    return [
        Finding("Descant", True, f"{version('descant')}, {python}"),
        _configuration(),
        _studio(),
        _extra("Kanji readings", "japanese", all(map(find_spec, ("fugashi", "unidic_lite")))),
        _extra("More singing formats", "formats", bool(find_spec("libresvip"))),
        *(
            _extra(f"Guide vocal: {engine.title}", engine.extra, speaking.is_installed(name))
            for name, engine in speaking.ENGINES.items()
        ),
        _piper_voice(),
        _cjk_fonts(),
        _loudspeaker(),
    ]


def _extra(name: str, extra: str, is_installed: bool) -> Finding:
    advice = f'in a clone, run: uv tool install --reinstall ".[{extra}]"'
    return Finding(name, is_installed, "installed" if is_installed else advice)


def _configuration() -> Finding:
    path = config_path()
    try:
        load_config()
    except DescantError as problem:
        return Finding("Configuration", False, str(problem), is_fault=True)
    is_there = paths.exists(path)
    return Finding("Configuration", is_there, str(path) if is_there else f"it would be {path}")


def _studio() -> Finding:
    found = installed.studio_places()
    missing = "not in its usual place; Descant builds projects without it"
    return Finding("Synthesizer V", bool(found), listed(found) if found else missing)


def _piper_voice() -> Finding:
    voice = piper_voice.find()
    advice = "run `descant render` once with --download"
    return Finding("Piper's English voice", voice is not None, str(voice or advice))


def _cjk_fonts() -> Finding:
    from descant.pictures.fonts import Typeface

    lacking = []
    for language, character in _SCRIPTS.items():
        typeface = Typeface(fonts.font_files(language), language)
        typeface.runs(character, 12)
        lacking += [language.title()] * bool(typeface.missing)
    detail = f"none for {listed(lacking, 'or')}; install Noto Sans CJK" if lacking else "found"
    return Finding("CJK fonts for pictures", not lacking, detail)


def _loudspeaker() -> Finding:
    from descant.audio.signals import RATE
    from descant.host.loudspeaker import Loudspeaker

    try:
        with Loudspeaker(RATE):
            return Finding("Audio device", True, "found")
    except DescantError:
        return Finding("Audio device", False, "none; `descant render` writes a file instead")


def mcp_configuration(client: str) -> dict[str, Any] | str:
    """By this interpreter's full path, since a desktop client has a PATH of its own."""
    command, arguments = sys.executable, ["-m", "descant", "mcp"]
    if client == "claude-code":
        return command_line("claude", "mcp", "add", "descant", "--", command, *arguments)
    server = {"command": command, "args": arguments}
    if client == "vscode":
        return {"servers": {"descant": {"type": "stdio", **server}}}
    return {"mcpServers": {"descant": server}}
