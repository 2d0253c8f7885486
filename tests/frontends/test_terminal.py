"""Solution rows through the command: the terminal, JSON, JUnit, and the tools."""

import json
from xml.etree import ElementTree

WRONG = {
    "id": "wrong",
    "solution": ["We must solve $6z - 4 = 20$.", "Adding 4 to both sides:\n$6z = 16$."],
}
FINE = {"id": "fine", "solution": "We have $2 + 2 = 4$."}
BROKEN = {"id": "broken", "solution": [1]}


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def test_an_answer_shows_only_its_errors(run, tmp_path):
    done = run("check", "-", "--junit", tmp_path / "a.xml", input=lines(WRONG, FINE, BROKEN))
    assert done.returncode == 1
    assert done.stdout.splitlines()[:3] == [
        "refuted     wrong  first error in step 2, line 2; 1 assumed, 1 refuted",
        "  ✗ step 2, line 2  6z = 16",
        "       from step 1: 6z - 4 = 20",
    ]
    assert "\nunrefuted   fine  1 proved\ninvalid     broken" in done.stdout
    suite = ElementTree.parse(tmp_path / "a.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "step 2" in suite.find("testcase/failure").get("message")


def test_an_answer_is_one_json_object_with_an_exit_status(run):
    done = run("check", "-", "--json", "--strict", input=lines(FINE))
    assert (done.returncode, [row["status"] for row in done.rows]) == (0, ["unrefuted"])
    assert done.rows[0]["formulas"][0]["role"] == "claim"
    assert run("check", "-", input=lines(FINE, BROKEN)).returncode == 2
    assert run("check", "-", "--timeout", "0.0001", input=lines(FINE)).returncode == 3


def test_the_tools_list_only_what_is_wrong(run):
    calls = [
        ("check_solution", {"solution": WRONG["solution"]}),
        ("check_solution", {"solution": WRONG["solution"], "full": True}),
        ("check", FINE),
        ("check_many", {"chains": [FINE, WRONG, "1 = 1"]}),
    ]
    asked = lines(*({"tool": tool, "arguments": arguments} for tool, arguments in calls))
    short, full, fine, many = run("api", "--json", input=asked).rows
    (error,) = short["formulas"]
    assert (short["first_error_step"], error["text"], len(full["formulas"])) == (2, "6z = 16", 2)
    assert error["judged_from"] == [{"step": 1, "line": 1, "text": "6z - 4 = 20"}]
    assert fine == {"id": "fine", "status": "unrefuted", "counts": {"proved": 1}}
    assert many["counts"] == {"unrefuted": 1, "refuted": 1, "proved": 1}
    assert many["results"] == [short | {"id": "wrong"}]
