"""Calls the MCP tools in this process, as a client's requests would."""

from pathlib import Path

from descant.host.roots import Roots
from descant.mcp import calls


def _call(name, arguments):
    result = calls.call(calls.all_tools(tutorial=True), Roots([Path()]), name, arguments)
    [content] = result.content
    assert len(content.text) <= 20_000
    return result.is_error, content.text, result.structured_content


def use(name, /, **arguments):
    """The reply's text and data. The working directory is the one root."""
    is_error, text, data = _call(name, arguments)
    assert not is_error, text
    return text, data


def refused(name, /, **arguments):
    """The error's text, once it is seen that no file changed."""
    before = _files()
    is_error, text, _ = _call(name, arguments)
    assert is_error, text
    assert "A fault in Descant" not in text
    assert _files() == before
    return text


def _files():
    found = (path for path in Path("..").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found}
