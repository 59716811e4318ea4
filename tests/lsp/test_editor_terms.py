import ast
import re
from pathlib import Path

import descant
from descant.lsp.editor_terms import in_editor_terms

_TERMINAL = re.compile(r"--[a-z]|`descant ")


def messages_in(path):
    source = path.read_text(encoding="utf-8")
    tree = ast.parse(source if _TERMINAL.search(source) else "")
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    texts = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [node.value for node in texts if isinstance(node.value, str) and node not in docstrings]


def test_nothing_that_a_build_or_a_pull_says_sends_an_editors_user_to_a_terminal():
    source = Path(descant.__file__).parent
    patterns = ("merge/**/*.py", "pull/**/*.py", "actions/project/*.py", "actions/pull*.py")
    paths = [path for pattern in patterns for path in source.glob(pattern)]
    said = [text for path in paths for text in messages_in(path) if _TERMINAL.search(text)]
    assert said
    assert [text for text in said if _TERMINAL.search(in_editor_terms(text))] == []
