"""descant doctor"""

from argparse import Namespace

from descant.actions.doctor import checkups, mcp_configuration
from descant.cli import output


def run(options: Namespace) -> int:
    if options.mcp:
        configuration = mcp_configuration(options.mcp)
        if isinstance(configuration, str):
            output.say(configuration)
        else:
            output.say_json(configuration)
        return 0
    found = checkups()
    widest = max(len(each.name) for each in found)
    for name, is_found, detail, is_fault in found:
        state = "error" if is_fault else "yes" if is_found else "no"
        output.say(f"{name:{widest}}  {state:5}  {detail}")
    output.say("")
    output.say("For Claude Desktop or Cursor (see --mcp for other MCP clients):")
    output.say_json(mcp_configuration("claude-desktop"))
    return int(any(each.is_fault for each in found))
