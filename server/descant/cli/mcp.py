"""descant mcp"""

import gc
from argparse import Namespace

from descant.actions.requests import WrongCall
from descant.cli import output
from descant.host.roots import Roots


def run(options: Namespace) -> int:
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
