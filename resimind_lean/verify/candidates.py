"""What a model wrote, as a whole Lean file."""

import re
from collections.abc import Sequence
from inspect import cleandoc
from textwrap import dedent, indent

from resimind_lean.errors import NoAnswerError
from resimind_lean.lean.outline import DEFINITIONS, Outline, outlines
from resimind_lean.lean.worker import Worker

_FENCE = re.compile(r"^[ \t]*```", re.MULTILINE)
_FENCED = re.compile(
    r"^[ \t]*```[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE
)
_DECLARING = ("theorem", "lemma", "axiom", *DEFINITIONS)
_OPENS_TERM = ("by", "fun", "λ", "⟨", "@")

Passages = tuple[str, ...]


def passages(reply: str) -> Passages:
    """The pieces of a reply that may be its proof: its fenced blocks of Lean, or else all of it.

    A Lean file may quote code in a comment. If the reply could be such a file, it comes first.
    """
    blocks = [
        block
        for language, block in _FENCED.findall(reply)
        if language.lower() in ("", "lean", "lean4")
    ]
    fence = _FENCE.search(reply)
    if not (blocks and fence) or "/-" in reply[: fence.start()]:
        return (reply, *blocks)
    return tuple(blocks)


def readings(
    worker: Worker, statement: str, replies: Sequence[Passages], timeout: float
) -> list[tuple[str, ...] | NoAnswerError]:
    """For each reply, the whole files that it may stand for, likeliest first, or why that is unknown.

    `worker` is shown the replies, so it must not be a judge.
    """
    try:
        return [*_readings(worker, statement, replies, timeout)]
    except NoAnswerError as error:
        if len(replies) == 1:
            return [error]
    # One of them is too much for the worker; alone, each answers for itself.
    return [readings(worker, statement, [reply], timeout)[0] for reply in replies]


def _readings(
    worker: Worker, statement: str, replies: Sequence[Passages], timeout: float
) -> list[tuple[str, ...]]:
    texts = list(dict.fromkeys([statement, *(text for reply in replies for text in reply)]))
    outlined = dict(zip(texts, outlines(worker, texts, timeout, brief=True), strict=True))

    def proof_in(reply: Passages) -> Outline:
        if len(reply) > 1 and _FENCE.search(reply[0]):
            (whole,) = outlines(worker, reply[:1], timeout)
            if not _has_bare_fence(whole):
                return whole
            reply = reply[1:]
        blocks = [outlined[text] for text in reply]
        return [*blocks, *filter(_is_file, blocks)][-1]

    return [_filled(outlined[statement], proof_in(reply)) for reply in replies]


def _has_bare_fence(reply: Outline) -> bool:
    """Whether some fence is outside Lean's comments."""
    fences = sum(len(_FENCE.findall(reply.text(each))) for each in reply.found.comments)
    return len(_FENCE.findall(reply.source)) > fences


def _is_file(proof: Outline) -> bool:
    return bool(proof.imports) or any(part.keyword in _DECLARING for part in proof.found.parts)


def _filled(statement: Outline, proof: Outline) -> tuple[str, ...]:
    """A bare proof takes the place of the statement's last `sorry`."""
    # To the tokenizer, a variable that is called `admit` looks like a hole.
    holes = sorted(statement.found.holes, key=lambda hole: hole.text == "sorry")
    if not holes or not proof.source.strip() or _is_file(proof):
        return (proof.source,)
    hole = holes[-1]
    before = statement.source[: statement.offset(hole.assigned_at or hole.start)]
    after = statement.source[statement.offset(hole.end) :]
    body = dedent(proof.source).strip().removeprefix(":=").lstrip(" ")
    first = next((token for token in proof.found.opening if token != ":="), "")
    # Lean wants a proof to the right of its command.
    command = [p for p in statement.found.parts if statement.offset(p.start) <= len(before)][-1]
    shift = " " * command.start.column
    # Stripping a reply leaves its first line to the left of the others.
    tactics = [f"\n{indent(text, shift + '  ')}" for text in (body, cleandoc(body))]
    if not hole.assigned_at:
        margin = " " * (len(before) - before.rfind("\n"))
        inner = [
            f"({opening}{indent(text, margin)}\n{margin})"
            for opening in ("", "by")
            for text in tactics
        ]
    elif first in _OPENS_TERM or "A" <= first[:1] <= "Z":
        inner = [f":= {body}".replace("\n", f"\n{shift}")]
    else:
        inner = [f":= by{text}" for text in tactics]
        if "\n" not in body:
            inner.append(f":= {body}")
    return tuple(dict.fromkeys(f"{before}{text}\n{after}" for text in inner))
