"""The last step of the VS Code extension's set-up, which the new environment runs.

It fails unless the language server loads. Its argument, if any, is the extra that the user has just
asked for. It prints the Python that the environment stands on, as JSON.
"""

import json
import sys
from importlib import import_module

from descant.host import piper_voice
from descant.source.diagnostics import DescantError

if __name__ == "__main__":
    import_module("descant.lsp.serving")
    try:
        if sys.argv[1:] == ["sing"] and not piper_voice.find():
            print("Downloading the English voice", file=sys.stderr, flush=True)
            piper_voice.download()
    except DescantError as problem:
        raise SystemExit(f"error: {problem}") from None
    print(json.dumps(sys._base_executable))
