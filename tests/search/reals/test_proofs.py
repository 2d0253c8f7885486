"""The laws that the searches cite by name are theorems."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
PLACE_OF_NAME = {"law": 0, "cite": 0, "by_law": 3}


def patterns(node):
    """What the expression may spell. A name that is held in a variable is left to the kernel."""
    match node:
        case ast.Constant(str(name)):
            yield name
        case ast.JoinedStr(parts):
            yield "".join(each.value if isinstance(each, ast.Constant) else ".+" for each in parts)
        case ast.IfExp(_, first, second):
            yield from (*patterns(first), *patterns(second))


def cited():
    for path in (ROOT / "resimind_lean" / "search" / "reals").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name(name), arguments) if name in PLACE_OF_NAME:
                    yield from patterns(arguments[PLACE_OF_NAME[name]])


def test_every_cited_law_exists():
    files = (ROOT / "lean_project" / "ResiMind" / "Laws").glob("*.lean")
    source = "\n".join(path.read_text(encoding="utf-8") for path in files)
    laws = re.findall(r"^theorem (\S+)", source, re.MULTILINE)
    names = set(cited())
    assert len(names) > 50
    assert not {name for name in names if not any(re.fullmatch(name, law) for law in laws)}
