"""The tools as a Model Context Protocol server on standard input and output."""

from functools import partial
from inspect import cleandoc
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic_core import to_json

from resimind_lean import __version__
from resimind_lean.async_session import awaited
from resimind_lean.frontends.tools import TOOLS
from resimind_lean.frontends.tools.base import Workbench
from resimind_lean.frontends.tools.calling import call

_INSTRUCTIONS = (
    "Only `proved` and `conditional` mean that the Lean kernel accepted a claim; `unknown` is never a yes, "
    "and `unrefuted` means only that no formula of an answer was found wrong. "
    "Use the residual, counterexample or repair in any other reply for your next attempt."
)


async def _list_tools(_context: object, _parameters: object) -> types.ListToolsResult:
    tools = (
        types.Tool(
            name=name,
            description=cleandoc(tool.__doc__ or ""),
            input_schema=tool.model_json_schema(),
            annotations=types.ToolAnnotations(
                destructive_hint=tool.withdraws, open_world_hint=False
            ),
        )
        for name, tool in TOOLS.items()
    )
    return types.ListToolsResult(tools=list(tools))


def serve(bench: Workbench) -> None:
    """Answers one client on standard input and output, until it closes them."""

    async def call_tool(
        _context: object, asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        reply = await awaited(
            bench.session.scheduler, partial(call, bench, asked.name, asked.arguments)
        )
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=to_json(reply).decode())],
            structured_content=reply,
            is_error=reply.get("status") == "invalid",
        )

    server: Server[Any] = Server(
        "resimind-lean",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
