"""The command line: arguments in, one action, and lines of text out.

`arguments` describes every command, and `main` runs the module of the one that was named, so that
no other's imports are paid for. `inputs` and `output` hold what the commands share.
"""
