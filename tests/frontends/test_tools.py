"""The tools through `api` and MCP, and the LangGraph and reward examples."""

import json
import os
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from resimind_lean import InputError
from resimind_lean.frontends.rewards import proof_reward
from resimind_lean.frontends.tools import TOOLS
from resimind_lean.frontends.tools.base import LONGEST_REPLY

EXAMPLES = Path(__file__).parents[2] / "examples"


def api(run, *calls, options=()):
    lines = (
        call if isinstance(call, str) else json.dumps({"tool": call[0], "arguments": call[1]})
        for call in calls
    )
    return run("api", "--json", *options, input="\ufeff" + "\r\n\r\n".join(lines))


def test_api_answers_a_line_for_a_line_and_survives_bad_ones(run):
    done = api(
        run,
        ("verify_identity", {"lhs": "(rate + 1)^2", "rhs": "rate^2 + 1", "variables": ["rate"]}),
        "{not json",
        ("nothing", {}),
        ("verify", {"statement": 3}),
        ("check", {"text": "x = x", "verified": True}),
        ("search_library", {}),
        '{"id": 7, "tool": "check", "arguments": {"text": "x/x = 1"}}',
    )
    assert [row["status"] for row in done.rows] == ["refuted", *["invalid"] * 5, "conditional"]
    assert (done.rows[0]["repair"], done.rows[-1]["id"]) == ("rate^2 + 1 + 2*rate", 7)
    assert done.rows[3]["error"].startswith("verify: statement:")
    assert done.returncode == 1


def test_the_five_tools_of_resimind_work_without_a_library(run):
    new = {"expression": "(5*y + 7)^2", "variables": ["y"]}
    done = api(
        run,
        ("recall_polynomial", new),
        ("learn_polynomial", {"expression": "(2*x + 3)^2", "variables": ["x"]}),
        ("recall_polynomial", new),
        ("expand_polynomial", new),
        ("list_rules", {}),
    )
    early, learned, recalled, expanded, listed = done.rows
    assert (early["status"], learned["lasting"]) == ("unknown", False)
    assert recalled["result"] == expanded["result"] == "25*y^2 + 70*y + 49"
    assert recalled["rules"] == learned["learned"] == [rule["name"] for rule in listed["rules"]]


def test_a_long_reply_is_cut_and_says_so(run):
    chains = [f"x + {n} = x" for n in range(1, 400)]
    long = {"expression": "(a + b + c + d)^16"}
    cut, whole, text = api(
        run,
        ("check_many", {"chains": chains}),
        ("check_many", {"chains": chains, "full": True}),
        ("expand_polynomial", long),
    ).rows
    assert cut["counts"] == whole["counts"] == {"refuted": 399}
    assert (len(whole["results"]), "truncated" in whole) == (399, False)
    for reply in (cut, text):
        assert reply["truncated"]
        assert len(json.dumps(reply, separators=(",", ":"), ensure_ascii=False)) <= LONGEST_REPLY
    assert text["result"].endswith("characters in all]")


def test_every_kind_of_tool_through_the_mcp_client(lean, tmp_path):
    arguments = ["-m", "resimind_lean", "mcp", "--library", str(tmp_path)]

    async def converse():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                assert json.loads(result.content[0].text) == result.structured_content
                return result.structured_content

            assert [tool.name for tool in (await client.list_tools()).tools] == list(TOOLS)
            assert (await client.call_tool("check", {"text": "1 +"})).is_error
            (stored,) = (await call("check", text="(a + b)^2 = a^2 + 2ab + b^2"))["records"]
            assert (await call("search_library", goal="(t + 1)^2 = 4"))["records"][0][
                "id"
            ] == stored
            assert (await call("revoke", name=stored, reason="a test"))["records"][0][
                "status"
            ] == "revoked"
            assert (await call("verify", statement="theorem t : 1 < 2 := sorry", proof="sorry"))[
                "status"
            ] == "rejected"
            assert (await call("prove", statement="theorem no (p : Prop) : p"))[
                "status"
            ] == "unknown"
            assert (await call("list_dead_ends"))["records"][0]["statement"] == "p"
            state = (await call("open_goal", statement="∀ a b : Nat, a + b = b + a"))["state"]
            intro, wrong = (await call("try_tactics", state=state, tactics=["intro a b", "rfl"]))[
                "results"
            ]
            assert (intro["goals"], wrong["status"]) == (["a b : Nat\n⊢ a + b = b + a"], "rejected")
            (last,) = (await call("try_tactics", state=intro["state"], tactics=["omega"]))[
                "results"
            ]
            assert (last["status"], last["proof"]) == ("proved", "intro a b\nomega")
            with anyio.move_on_after(0.5):
                await call("try_tactics", state=state, tactics=["sleep 50000"])
            with anyio.fail_after(20):
                assert (await call("try_tactics", state=state, tactics=["omega"]))[
                    "status"
                ] == "proved"

    anyio.run(converse)


@pytest.mark.parametrize(
    ("name", "ending"),
    [("repair_graph.py", "proved after 2 attempts"), ("reward.py", "[1.0, 1.0, 0.0, 0.0]")],
)
def test_the_examples_run(lean, name, ending):
    done = subprocess.run(
        [sys.executable, EXAMPLES / name], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip().endswith(ending)


def test_a_broken_statement_is_not_a_zero_reward(lean):
    with pytest.raises(InputError):
        proof_reward(["rfl"], ["theorem t : nonsense 1 := sorry"], session=lean)
