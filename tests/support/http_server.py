"""The real MCP server, in a process of its own and over HTTP."""

import asyncio
import socket
import subprocess
import sys
from contextlib import asynccontextmanager


@asynccontextmanager
async def served_over_http(folder):
    """Gives the address of a server with this root, once it is listening."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "descant", "mcp", "--root", folder, "--http", str(port)]
    with subprocess.Popen(command) as server:
        try:
            while server.poll() is None:
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0:
                        break
                await asyncio.sleep(0.05)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            server.terminate()
