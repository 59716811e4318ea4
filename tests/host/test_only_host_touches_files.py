"""Holds file and process access to `host`, where ruff's banned-api can't see it: in methods."""

import ast
from pathlib import Path

import pytest

import descant

PACKAGE = Path(descant.__file__).parent
# Every method of Path that asks the system, but for the two that are told by their arguments.
PATH_METHODS = {
    *("open", "read_text", "read_bytes", "write_text", "write_bytes", "touch", "mkdir", "rmdir"),
    *("unlink", "rename", "chmod", "lchmod", "symlink_to", "hardlink_to", "readlink", "samefile"),
    *("exists", "is_file", "is_dir", "is_symlink", "is_mount", "is_fifo", "is_socket", "stat"),
    *("lstat", "iterdir", "glob", "rglob", "walk", "absolute", "expanduser", "home", "cwd"),
}
OS_NAMES_THAT_TOUCH_NOTHING = {"PathLike", "urandom"}
# Each of these opens bytes that are in memory.
IN_MEMORY = {"wave.open", "self._zip.open"}


def accesses_in(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Name("open" | "__file__"):
                found.append(node.id)
            case ast.Attribute(ast.Name("os"), name) if name not in OS_NAMES_THAT_TOUCH_NOTHING:
                found.append(f"os.{name}")
            case ast.ImportFrom("os", names):
                found += {each.name for each in names} - OS_NAMES_THAT_TOUCH_NOTHING
            # A module of `host`.
            case ast.Call(ast.Attribute(ast.Name("paths"))):
                pass
            case ast.Call(ast.Attribute(_, name)) if name in PATH_METHODS:
                found.append(ast.unparse(node.func))
            case ast.Attribute(ast.Name("Path"), name) if name in PATH_METHODS:
                found.append(f"Path.{name}")
            # A string's `replace` takes two arguments, and other things' `resolve` at least one.
            case ast.Call(ast.Attribute(_, "replace"), [_], []):
                found.append(ast.unparse(node.func))
            case ast.Call(ast.Attribute(_, "resolve"), []):
                found.append(ast.unparse(node.func))
    return [each for each in found if each not in IN_MEMORY]


def test_only_host_touches_files_and_processes():
    modules = [path for path in PACKAGE.rglob("*.py") if PACKAGE / "host" not in path.parents]
    assert len(modules) > 100
    found = {path: accesses_in(path.read_text(encoding="utf-8")) for path in modules}
    assert {path.relative_to(PACKAGE): each for path, each in found.items() if each} == {}


@pytest.mark.parametrize(
    "source",
    [
        "open(name)",
        "io.open(name)",
        "song.path.read_text()",
        "(folder / name).write_bytes(data)",
        "filter(Path.exists, songs)",
        "draft.replace(target)",
        "path.resolve()",
        "os.system(command)",
        "os.environ['HOME']",
        "from os import remove",
        "Path(__file__).parent",
    ],
)
def test_each_way_round_host_is_seen(source):
    assert accesses_in(source)


def test_what_only_looks_like_access_is_not():
    assert not accesses_in("paths.exists(a); text.replace(a, b); roots.resolve(a, b); options.open")
