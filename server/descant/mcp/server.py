"""The server and its two transports. It keeps no state between calls."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import anyio
import anyio.from_thread
import anyio.to_thread
import mcp_types as types
from mcp.server.apps import EXTENSION_ID
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from descant.host.roots import Roots
from descant.mcp import apps, teaching
from descant.mcp.apps_clients import has_apps, marking_apps_clients
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

_LOOPBACK = "127.0.0.1"


def _progress_of(context: Any) -> Callable[[float], None]:
    """A function with which a tool's thread reports its progress, and learns of a cancellation."""
    told = -1

    def progress(done: float) -> None:
        nonlocal told
        anyio.from_thread.check_cancelled()
        # The protocol asks that each report be higher than the last.
        if (percent := int(100 * done)) > told:
            told = percent
            anyio.from_thread.run(context.session.report_progress, percent, 100)

    return progress


async def _list_resources(context: Any, _params: Any) -> types.ListResourcesResult:
    pages = [
        types.Resource(uri=uri, name=page.name, description=page.about, mime_type=page.kind)
        for uri, page in teaching.pages().items()
    ]
    views = [apps.view_listing()] if has_apps(context) else []
    return types.ListResourcesResult(resources=pages + views)


async def _list_templates(_context: Any, _params: Any) -> types.ListResourceTemplatesResult:
    return types.ListResourceTemplatesResult(resource_templates=[])


def _contents_at(uri: str, roots: Roots) -> types.TextResourceContents | types.BlobResourceContents:
    if page := teaching.pages().get(uri):
        return types.TextResourceContents(uri=uri, mime_type=page.kind, text=page.text())
    if contents := apps.contents_at(uri, roots):
        return contents
    raise MCPError(types.INVALID_PARAMS, "There is no such resource. List them to see which.")


async def _list_prompts(_context: Any, _params: Any) -> types.ListPromptsResult:
    return types.ListPromptsResult(
        prompts=[
            types.Prompt(
                name=name,
                description=prompt.about,
                arguments=[
                    types.PromptArgument(name=key, description=about, required=index == 0)
                    for index, (key, about) in enumerate(prompt.arguments.items())
                ],
            )
            for name, prompt in teaching.PROMPTS.items()
        ]
    )


async def _get_prompt(_: Any, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    try:
        text = teaching.prompt_text(params.name, params.arguments or {})
    except DescantError as problem:
        raise MCPError(types.INVALID_PARAMS, sentence(str(problem))) from None
    content = types.TextContent(type="text", text=text)
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])


def make_server(roots: Roots, tutorial: bool = False) -> Server[Any]:
    # The tools are imported on first use, so that `initialize` does not wait.
    async def list_tools(context: Any, _params: Any) -> types.ListToolsResult:
        from descant.mcp.calls import all_tools
        from descant.mcp.listing import listing

        tools = [*map(listing, all_tools(tutorial))]
        if has_apps(context):
            tools = [*map(apps.with_view, tools)]
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        from descant.mcp.calls import all_tools, call

        tools, arguments = all_tools(tutorial), params.arguments or {}
        progress = _progress_of(context)
        return await anyio.to_thread.run_sync(
            call, tools, roots, params.name, arguments, progress, has_apps(context)
        )

    async def read_resource(
        _: Any, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        return types.ReadResourceResult(contents=[_contents_at(params.uri, roots)])

    server: Server[Any] = Server(
        "descant",
        version=version("descant"),
        instructions=f"{teaching.INSTRUCTIONS} Relative paths start at {roots.folders[0]}",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=_list_resources,
        on_list_resource_templates=_list_templates,
        on_read_resource=read_resource,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )
    server.extensions[EXTENSION_ID] = {}
    return server


def serve_stdio(server: Server[Any]) -> None:
    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


def serve_http(server: Server[Any], port: int) -> None:
    """Serve on loopback, where the SDK also checks Host and Origin and so keeps web pages out."""
    import socket

    import uvicorn

    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise DescantError(f"can't listen on port {port}: {error.strerror}") from error
    app = marking_apps_clients(server.streamable_http_app(host=_LOOPBACK, stateless_http=True))
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
