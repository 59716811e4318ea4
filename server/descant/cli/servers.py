"""descant lsp and descant mcp"""

import gc
import sys
from argparse import Namespace
from importlib import import_module

from descant.actions.requests import WrongCall
from descant.cli import output
from descant.host.process import read_input
from descant.host.roots import Roots


def run_lsp(options: Namespace) -> int:
    from descant.lsp.serving import serve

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


def run_mcp(options: Namespace) -> int:
    roots = Roots(options.root) if options.root else Roots.usual()
    if options.root and (missing := roots.missing()):
        raise WrongCall(f"--root takes a folder that exists, and {missing[0]} is not one")
    from descant.mcp import server

    made = server.make_server(roots, options.tutorial)
    gc.freeze()
    if options.http:
        output.remark(f"Serving at http://127.0.0.1:{options.http}/mcp. Press Ctrl+C to stop.")
        server.serve_http(made, options.http)
    else:
        server.serve_stdio(made)
    return 0
