"""The adapters: the reference problems, independent methods, and answers that must be rejected."""

import hashlib
import json
import random
import shutil
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
import sympy
from scipy.optimize import linprog, minimize

from resimind_lean import InputError, Session
from resimind_lean.domains.problems import DOMAINS, EXAMPLES, read_data


def example(domain, **changes):
    fields = read_data(EXAMPLES / f"{domain}.toml") | changes
    return {name: value for name, value in fields.items() if value is not None}


def mutations(value):
    """Each way of changing one number in an answer."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for changed in mutations(value[key]):
                yield (
                    {**value, key: changed}
                    if isinstance(value, dict)
                    else [*value[:key], changed, *value[key + 1 :]]
                )
    elif isinstance(value, bool):
        yield not value
    elif value.lstrip("-")[0].isdigit():
        yield str(Fraction(value) + Fraction(1, 10**9))


def assert_mutations_are_rejected(lean, domain, problem, solution, questions):
    for question in questions:
        for changed in mutations(solution.route[question]):
            judged = lean.solve(
                domain,
                problem | {"proposal": solution.route | {question: changed}},
                earlier=solution,
            )
            assert (judged.status, question in judged.open) == ("rejected", True), changed


@pytest.mark.parametrize("domain", DOMAINS)
def test_each_demo_rejects_a_flawed_proposal_and_ends_proved(run, domain):
    done = run("demo", domain)
    assert done.returncode == 0
    assert (
        done.stdout.index("reject: ") < done.stdout.index("accept: ") < done.stdout.index("proved")
    )


def test_the_reference_programme(lean, run, tmp_path):
    done = run(
        "solve",
        "optimization",
        EXAMPLES / "optimization.toml",
        "--json",
        "--emit",
        tmp_path / "out",
    )
    assert done.rows[0]["result"] == {
        "outcome": "optimal",
        "point": {"x1": "1", "x2": "3/4", "x3": "5/4"},
        "value": "-73/8",
    }
    assert not lean.run((tmp_path / "out/Solution/Part1.lean").read_text()).errors
    lower = {"point": {"x1": "26/15", "x2": "1/5", "x3": "16/15"}, "value": "-152/15"}
    judged = lean.solve("optimization", example("optimization", proposal={"optimum": lower}))
    assert (judged.status, judged.open) == (
        "rejected",
        {"optimum": "x1 <= 1: 1.733333333… <= 1 is false, by 0.7333333333…"},
    )
    feasible = {"optimum": {"point": {"x1": 1, "x2": 1, "x3": 1}}}
    assert (
        "no feasible point is better"
        in lean.solve("optimization", example("optimization", proposal=feasible)).open["optimum"]
    )


def test_random_programmes_agree_with_scipy(lean):
    chance, outcomes = np.random.default_rng(1), set()
    for trial in range(60):
        size = int(chance.integers(1, 5))
        root = chance.integers(-2, 3, (chance.integers(1, size + 1), size)) * (trial % 2)
        q, c = root.T @ root, chance.integers(-3, 4, size)
        a = chance.integers(-2, 3, (chance.integers(1, 7), size))
        b = chance.integers(-2, 4, len(a))
        problem = {"Q": q.tolist(), "c": c.tolist(), "A": a.tolist(), "b": b.tolist()}
        solution = lean.solve("optimization", problem)
        start = linprog(0 * c, a, b, bounds=(None, None))
        falling = linprog(c, a, 0 * b, q, 0 * c, bounds=(-1, 1))
        expected = (
            "infeasible" if start.status == 2 else "unbounded" if falling.fun < -1e-9 else "optimal"
        )
        assert solution.result["outcome"] == expected, (problem, solution.open)
        outcomes.add(expected)
        for wrong in {"infeasible", "unbounded", "optimal"} - {expected}:
            claimed = solution.route["optimum"] | {"outcome": wrong}
            assert not lean.solve("optimization", problem | {"proposal": {"optimum": claimed}})
        if expected == "optimal":
            rules = {"type": "ineq", "fun": lambda x, a=a, b=b: b - a @ x}
            best = minimize(
                lambda x, q=q, c=c: x @ q @ x / 2 + c @ x, start.x, constraints=rules, tol=1e-12
            )
            assert float(Fraction(solution.result["value"])) == pytest.approx(best.fun, abs=1e-5)
            wrong = solution.route["optimum"] | {
                "value": str(Fraction(solution.result["value"]) - Fraction(1, 10**9))
            }
            assert (
                lean.solve("optimization", problem | {"proposal": {"optimum": wrong}}).status
                == "rejected"
            )
    assert len(outcomes) == 3


def test_a_programme_in_words(lean):
    problem = {
        "maximize": "3*wheat + 5*corn - corn^2/10",
        "constraints": ["0 <= wheat <= 4", "3*wheat + 2*corn <= 18"],
    }
    solution = lean.solve("optimization", problem)
    assert solution.result == {
        "outcome": "optimal",
        "point": {"wheat": "0", "corn": "9"},
        "value": "369/10",
    }
    assert_mutations_are_rejected(lean, "optimization", problem, solution, ["optimum"])


def test_the_reference_bridge(lean, run, tmp_path):
    done = run(
        "solve", "bridge", EXAMPLES / "bridge.toml", "--json", "--svg", tmp_path / "envelope.svg"
    )
    result = done.rows[0]["result"]
    left, right = result["span AB"], result["span BC"]
    assert (left["least"]["value"], left["least"]["case"]) == (
        "-902961/124",
        "combination 2, live on AB and BC",
    )
    assert (left["largest"]["value"], left["largest"]["case"]) == (
        "11094662907/3259712",
        "combination 2, live on AB",
    )
    assert (right["largest"]["value"], right["largest"]["case"]) == (
        "508666069323/81492800",
        "combination 2, live on BC",
    )
    assert [round(float(Fraction(span["deflection_mm"])), 3) for span in (left, right)] == [
        4.299,
        10.568,
    ]
    assert "not a design-code check" in done.rows[0]["caveat"]
    assert {"-7,281.94", "3,403.57", "6,241.85"} <= {
        *ElementTree.parse(tmp_path / "envelope.svg").getroot().itertext()
    }

    route = done.rows[0]["route"]
    first = lean.solve("bridge", example("bridge", proposal=route))
    del route["combination 1, live on BC"]
    partial = lean.solve("bridge", example("bridge", proposal=route))
    assert (partial.status, list(partial.open)) == ("unknown", ["combination 1, live on BC"])
    assert lean.solve("bridge", example("bridge"), earlier=partial).reused == partial.checked > 0
    strict = lean.solve("bridge", example("bridge", moment_limit_kNm=7000), earlier=first)
    assert (strict.status, strict.result["moment limit"]) == ("proved", "exceeded")
    assert strict.checked <= 3
    lighter = lean.solve(
        "bridge",
        example(
            "bridge", combinations=[{"dead": 1, "live": "0.9"}, {"dead": "1.2", "live": "1.5"}]
        ),
        earlier=first,
    )
    redone = {a.proposal.obligation for a in lighter.attempts if a.proposal.proposer == "search"}
    assert redone == {f"combination 1, live on {spans}" for spans in ("AB", "BC", "AB and BC")}
    assert lean.solve("bridge", example("bridge", live_kN_m=None)).open == {
        "live_kN_m": "no evidence of live_kN_m"
    }


def pier_moments_by_stiffness(lengths, stiffnesses, loads):
    """Slope and deflection: the unknowns are the rotations at the supports."""
    size = len(lengths) + 1
    matrix, fixed = sympy.zeros(size), sympy.zeros(size, 1)
    for i, (length, stiffness, load) in enumerate(zip(lengths, stiffnesses, loads, strict=True)):
        matrix[i : i + 2, i : i + 2] += sympy.Matrix([[4, 2], [2, 4]]) * stiffness / length
        fixed[i : i + 2, 0] += sympy.Matrix([-1, 1]) * load * length**2 / 12
    turns = matrix.LUsolve(-fixed)
    return [
        -(
            stiffnesses[i] * (2 * turns[i] + 4 * turns[i + 1]) / lengths[i]
            + sympy.Rational(loads[i] * lengths[i] ** 2, 12)
        )
        for i in range(size - 2)
    ]


@pytest.mark.parametrize("count", [3, 4, 5])
def test_random_beams_agree_with_the_stiffness_method(lean, count):
    chance = random.Random(count)
    lengths, stiffnesses = ([chance.randint(5, 40) for _ in range(count)] for _ in range(2))
    spans = [
        {"name": "ABCDE"[i], "length_m": lengths[i], "EI_Nm2": stiffnesses[i] * 10**9}
        for i in range(count)
    ]
    problem = {
        "spans": spans,
        "dead_kN_m": 20,
        "live_kN_m": 30,
        "combinations": [{"dead": 1, "live": 1}],
        "moment_limit_kNm": 5000,
    }
    solution = lean.solve("bridge", problem)
    sampled = []
    for name in (name for name in solution.route if name.startswith("combination")):
        loads = [20 + 30 * (span["name"] in name) for span in spans]
        piers = pier_moments_by_stiffness(lengths, stiffnesses, loads)
        assert solution.route[name]["pier_moments"] == [*map(str, piers)]
        share = np.linspace(0, 1, 2001)
        sampled.append(
            float(piers[0]) * (1 - share)
            + float(piers[1]) * share
            + loads[1] * lengths[1] ** 2 * share * (1 - share) / 2
        )
    found = [
        float(Fraction(solution.result["span B"][end]["value"])) for end in ("least", "largest")
    ]
    assert found == pytest.approx([np.min(sampled), np.max(sampled)], rel=1e-5)
    few = problem | {"patterns": [["A", "C"], ["B"]]}
    assert_mutations_are_rejected(
        lean,
        "bridge",
        few,
        lean.solve("bridge", few),
        ["combination 1, live on B", "span B", "moment limit"],
    )


def test_the_reference_refund(lean, run, tmp_path):
    assert lean.solve("refund", example("refund")).result == {
        "decision": "recommend",
        "amount": "249.00",
    }
    proposal = {"window": {"decision": "recommend"}, "amount": {"amount": "259.00"}}
    assert lean.solve("refund", example("refund", proposal=proposal)).status == "rejected"
    for delivered, decision in (
        ("2026-09-01", "refer"),
        ("2026-09-23", "refer"),
        ("2026-09-24", "recommend"),
        ("2026-10-09", "refer"),
    ):
        tools = {"delivery": lambda order, day=delivered: {"delivered": day}}
        assert lean.solve("refund", example("refund"), tools=tools).result["decision"] == decision
    for earlier, due in (([0.1, 0.2], "248.70"), ([300], "0.00")):
        tools = {"refunds": lambda order, amounts=earlier: {"amounts": amounts}}
        assert lean.solve("refund", example("refund"), tools=tools).result["amount"] == due
    undated = tmp_path / "undated.toml"
    undated.write_text((EXAMPLES / "refund.toml").read_text().replace("delivered = 2026-10-01", ""))
    done = run("solve", "refund", undated)
    assert (done.returncode, "no evidence of the delivery date" in done.stdout) == (3, True)


def itinerary(stops, back_by):
    fields = ("venue", "by", "start", "end")
    return {
        "itinerary": {
            "stops": [dict(zip(fields, stop.split(), strict=True)) for stop in stops],
            "back_by": back_by,
        }
    }


def test_the_reference_plans(lean):
    def judge(plan, **changes):
        return lean.solve("planning", example("planning", proposal=plan, **changes))

    def figures(solution):
        return [solution.result[name] for name in ("cost", "minutes_on_foot", "back")]

    later = ["noodles foot 11:30 12:15", "library foot 12:30 13:30"]
    assert judge(itinerary(["gallery foot 10:00 11:00", *later], "foot")).open == {
        "itinerary": "minutes on foot: 50 <= 45 is false, by 5"
    }
    mixed = itinerary(["gallery transit 10:00 11:00", *later], "transit")
    assert figures(judge(mixed)) == [61, 22, "13:38"]
    ridden = itinerary(
        ["cafe transit 10:00 10:45", "workshop transit 11:00 12:30", "library transit 12:50 13:35"],
        "transit",
    )
    assert figures(judge(ridden, rain=True)) == [95, 8, "13:43"]
    revised = lean.solve(
        "planning", example("planning", kinds=["art", "meal", "coffee"]), earlier=judge(mixed)
    )
    assert revised.attempts[0].residual.reason.startswith("stops for coffee")
    assert any("cafe" in stop for stop in revised.result["stops"])
    links = [
        link for link in example("planning")["links"] if link["between"] != ["station", "library"]
    ]
    assert (judge(mixed, links=links).status, judge(mixed, links=links, budget=1).status) == (
        "unknown",
        "rejected",
    )
    assert (
        lean.solve("planning", example("planning", rain=True, kinds=["nature"])).status == "unknown"
    )


def test_linear_equations_and_bars(lean):
    for equation, result in (
        ("2x + 3 = 8", {"solutions": "one", "value": Fraction(5, 2)}),
        ("x + 1 = x", {"solutions": "none"}),
        ("2(x + 1) = 2x + 2", {"solutions": "every number"}),
    ):
        assert lean.solve("linear", {"equation": equation}).result == result
        for other in {"none", "every number"} - {result["solutions"]}:
            assert (
                lean.solve(
                    "linear",
                    {"equation": equation, "proposal": {"solutions": {"solutions": other}}},
                ).status
                == "rejected"
            )
    assert lean.solve("linear", {"equation": "k*x = 1"}).status == "unknown"
    compressed = example("bar", force="-130 kN", area="800 mm²")
    solution = lean.solve("bar", compressed)
    assert solution.result == {"stress": Fraction(-325, 2), "within": False, "unit": "MPa"}
    assert_mutations_are_rejected(lean, "bar", compressed, solution, ["stress", "limit"])
    assert list(lean.solve("bar", example("bar", limit=None)).open) == ["limit"]


@pytest.mark.parametrize(
    ("domain", "changes", "cause"),
    [
        ("bar", {"force": "12 kg"}, "force: kg cannot be converted to N"),
        ("bar", {"area": "1,5 cm^2"}, "area: "),
        ("bar", {"area": "1 m^9^9^9"}, "is not a unit"),
        ("linear", {"unit": "kg"}, "it adds or equates"),
        ("linear", {"equation": "t*t = 1"}, "not linear"),
        ("linear", {"equation": "1/2t = 1"}, "ambiguous"),
        ("optimization", {"Q": [[1, 0, 0], [0, -1, 0], [0, 0, 1]]}, "not convex"),
        ("optimization", {"constraints": ["x4 <= 1"]}, "x4 is none of"),
        ("optimization", {"constraints": ["x1 <= 1 or x1 >= 3"]}, "constraints[0]"),
        ("optimization", {"constraints": ["given: x2 = 0\nx1 <= 1"]}, "constraints[0]"),
        ("optimization", {"Q": None, "c": None, "minimize": "f = x1^2"}, "one expression"),
        ("optimization", {"c": ["1e99999999", 0, 0]}, "c[0]: "),
        (
            "bridge",
            {"spans": [{"name": "A", "length_m": 0}]},
            "spans[0].length_m: it must be above zero",
        ),
        ("bridge", {"live_kn": 1}, "live_kn"),
        ("refund", {"requested": "08/10/2026"}, "requested: "),
        ("planning", {"end": "6 pm"}, "end: "),
        ("choice", {"verified": True}, "vouch"),
    ],
)
def test_a_bad_problem_names_its_field(lean, domain, changes, cause):
    with pytest.raises(InputError) as error:
        lean.solve(domain, example(domain, **changes))
    assert cause in str(error.value)


def test_a_model_gets_feedback_and_a_route_is_checked_anew(lean, run, tmp_path):
    prompts = []

    def scripted(prompt):
        prompts.append(prompt)
        return 'Perhaps:\n```json\n{"value": %s}\n```' % ("22.5" if "is false" in prompt else "1")

    solution = lean.solve("linear", example("linear"), model=scripted)
    assert [(a.proposal.proposer, a.verdict) for a in solution.attempts] == [
        ("model", "reject"),
        ("model", "accept"),
    ]
    route, problem = tmp_path / "route.json", tmp_path / "problem.json"
    assert run("solve", "bar", EXAMPLES / "bar.toml", "--save-route", route).returncode == 0
    problem.write_text(json.dumps(example("bar", force="130 kN")), "utf-8-sig")
    assert (
        run("solve", "bar", problem, "--route", route, "--json").rows[0]["result"]["stress"]
        == "325/2"
    )


def test_a_choice_stands_and_falls_with_its_records(tmp_path):
    for name in ("choice.toml", "choice.md"):
        shutil.copy(EXAMPLES / name, tmp_path)
    problem, source = tmp_path / "choice.toml", tmp_path / "choice.md"
    original = source.read_text()
    with Session(library=tmp_path / "library") as lean:
        *records, conclusion = lean.solve("choice", problem).records
        assert set(lean.library.get(conclusion).parents) == set(records)
        source.write_text(original.replace("420", "490"))
        solution = lean.solve("choice", problem)
        assert (solution.status, solution.result["answer"]) == ("unknown", None)
        assert solution.result["records"]["crate"].startswith("candidate")
        assert lean.library.get(conclusion).status == "suspect"
        source.write_text(original, newline="\r\n")
        assert lean.solve("choice", problem).result["answer"] == "yes"
        assert lean.library.get(conclusion).status == "proved"
        lean.library.revoke(records[0], "the label was wrong")
        assert lean.solve("choice", problem).result["abstained"]

        source.write_text("x > 1\nx < 0\n")
        digest = hashlib.sha256(source.read_bytes()).hexdigest()
        for claims in (["x > 1", "x < 0"], ["x > 5"]):
            cited = {
                f"r{n}": {"claim": c, "source": str(source), "line": n, "sha256": digest}
                for n, c in enumerate(claims, 1)
            }
            assert not lean.solve(
                "choice", {"question": "?", "options": {"large": "x > 4"}, "records": cited}
            )


@pytest.mark.parametrize("record", ["x^2 < 2", "sqrt(x) < 1", "x = 0 or x = 1"])
def test_a_choice_about_real_numbers_cites_its_records(tmp_path, record):
    source = tmp_path / "facts.md"
    source.write_text(f"{record}\n")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    cited = {"r": {"claim": record, "source": str(source), "line": 1, "sha256": digest}}
    problem = {"question": "?", "options": {"small": "x < sqrt(2)"}, "records": cited}
    with Session(library=tmp_path / "library") as lean:
        *records, conclusion = lean.solve("choice", problem).records
        assert records
        assert set(lean.library.get(conclusion).parents) == set(records)
        source.write_text("x > 5\n")
        assert lean.solve("choice", problem).result["abstained"]
        assert lean.library.get(conclusion).status == "suspect"
