"""Two tools that only show that the connection works."""

from typing import Annotated

from pydantic import Field

from descant.mcp.tool import Arguments, Reply, ShortText, Workspace, tool


class Hello(Arguments):
    name: ShortText


@tool("hello", "reads", "Check the connection with a greeting.")
def _hello(_workspace: Workspace, given: Hello) -> Reply:
    greeting = f"Hello, {given.name}!"
    return Reply(greeting, {"result": greeting})


class Add(Arguments):
    a: Annotated[float, Field(ge=-1e15, le=1e15)]
    b: Annotated[float, Field(ge=-1e15, le=1e15)]


@tool("add", "reads", "Check the connection with a sum.")
def _add(_workspace: Workspace, given: Add) -> Reply:
    total = given.a + given.b
    result = int(total) if total.is_integer() else total
    return Reply(str(result), {"result": result})


TOOLS = (_hello, _add)
