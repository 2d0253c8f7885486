"""What a model wrote, as a whole Lean file."""

import re
from inspect import cleandoc
from textwrap import dedent, indent

_FENCED = re.compile(
    r"^[ \t]*```[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE
)
_COMMAND = re.compile(
    r"^[ \t]*(?:(?:@\[.*?\]\s*)?(?:\w+[ \t]+){0,3}(?:theorem|lemma)|import|axiom|def|instance)\s",
    re.MULTILINE,
)
_COMMENT = re.compile(r"--[^\n]*|/-.*?-/", re.DOTALL)
_SORRY = re.compile(r"(:=\s*(?:by\s+)?)?\bsorry\b")
_TERM = re.compile(r"by\b|fun\b|λ|⟨|[A-Z@]")


def readings(statement: str, proof: str) -> tuple[str, ...]:
    """The likeliest first. A bare proof takes the place of the statement's last `sorry`."""
    proof = _unfenced(proof)
    holes = list(_SORRY.finditer(_uncommented(statement)))
    if not holes or not proof.strip() or _COMMAND.search(_uncommented(proof)):
        return (proof,)
    before, after = statement[: holes[-1].start()], statement[holes[-1].end() :]
    body = dedent(proof).strip().removeprefix(":=").lstrip(" ")
    # Stripping a reply leaves its first line to the left of the others.
    tactics = [f"\n{indent(text, '  ')}" for text in (body, cleandoc(body))]
    if not holes[-1][1]:
        margin = " " * (len(before) - before.rfind("\n"))
        inner = [
            f"({opening}{indent(text, margin)}\n{margin})"
            for opening in ("", "by")
            for text in tactics
        ]
    elif _TERM.match(body):
        inner = [f":= {body}"]
    else:
        inner = [f":= by{text}" for text in tactics] + [f":= {body}"] * ("\n" not in body)
    return tuple(dict.fromkeys(f"{before}{text}\n{after}" for text in inner))


def _uncommented(source: str) -> str:
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), source)


def _unfenced(reply: str) -> str:
    # A Lean file may quote code in a comment.
    if not re.search(r"^[ \t]*```", _uncommented(reply), re.MULTILINE):
        return reply
    blocks: list[str] = [
        block
        for language, block in _FENCED.findall(reply)
        if language.lower() in ("", "lean", "lean4")
    ]
    return ([reply, *blocks, *filter(_COMMAND.search, blocks)])[-1]
