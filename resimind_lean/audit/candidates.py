"""What a model wrote, as a whole Lean file."""

import re
from textwrap import dedent, indent

_FENCED = re.compile(
    r"^[ \t]*```[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE
)
_COMMAND = re.compile(
    r"^[ \t]*(?:(?:@\[.*?\]\s*)?(?:\w+[ \t]+){0,3}(?:theorem|lemma)|import|axiom|def|instance)\s",
    re.MULTILINE,
)
_LAST_SORRY = re.compile(r":=\s*(?:by\s+)?sorry\b(?!.*:=\s*(?:by\s+)?sorry\b)", re.DOTALL)
_TERM = re.compile(r"by\b|fun\b|λ|⟨|[A-Z@]")


def as_file(statement: str, proof: str) -> str:
    """A bare proof takes the place of the statement's last `sorry`."""
    # A Lean file may quote code in a comment, so a fence counts only in what is not already one.
    outside = _FENCED.sub("", proof)
    blocks = [
        block
        for language, block in _FENCED.findall(proof)
        if language.lower() in ("", "lean", "lean4")
    ]
    if blocks and not (_COMMAND.search(outside) and ":=" in outside):
        proof = next((block for block in reversed(blocks) if _COMMAND.search(block)), blocks[-1])
    hole = _LAST_SORRY.search(statement)
    if not hole or not proof.strip() or _COMMAND.search(proof):
        return proof
    body = dedent(proof).strip().removeprefix(":=").lstrip(" ")
    body = f" {body}" if _TERM.match(body) else f" by\n{indent(body, '  ')}"
    return f"{statement[: hole.start()]}:={body}\n{statement[hole.end() :]}"
