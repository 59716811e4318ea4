"""The command line: arguments in, one action, and lines of text out.

`arguments` describes every command. `main` imports only the module of the one that was named, and
calls its `run_NAME`. `output` prints for them all.
"""
