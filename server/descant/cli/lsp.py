"""descant lsp"""

import gc
import sys
from argparse import Namespace
from importlib import import_module

from descant.host.process import read_input
from descant.lsp.serving import serve


def run(options: Namespace) -> int:
    outgoing = sys.stdout.buffer
    # A stray print would corrupt the protocol.
    sys.stdout = sys.stderr
    if sys.platform == "win32":
        # There, loading numpy can hang while another thread waits on standard input.
        import_module("numpy")
    # A server lives long, so it collects cycles sooner than a command does, but never
    # searches the many types that the protocol's library has just made.
    gc.freeze()
    gc.set_threshold(50_000, 2, 2)
    return serve(read_input, outgoing)
