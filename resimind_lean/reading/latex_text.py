"""Words inside a LaTeX formula. Each is read, is on a closed list of what may be dropped, or is refused."""

import re

from resimind_lean.reading import latex_tables as tex
from resimind_lean.reading.latex_groups import Group, GroupScanner
from resimind_lean.reading.lines import GAP
from resimind_lean.reading.phrases import rounding_in
from resimind_lean.reading.words import (
    APPLIED,
    CONDITIONS,
    FUNCTIONS,
    INFERENCES,
    QUANTIFIERS,
    is_justification,
    is_unit,
)


class TextScanner(GroupScanner):
    """Reads `\\text` and its relatives."""

    def words(self, *, upright: bool) -> None:
        """Reads `\\text`. Only a justification in the margin and a final unit are dropped."""
        group = self.take(tex.FLAT_GROUP) or self.fail("braces are needed round this text")
        remark = re.sub(r"\\[,;: ]|~", " ", group[1])
        words = remark.split()
        opening = words[0].lower().strip("(,") if words else ""
        spaced = remark[:1].isspace() or bool(
            re.search(r"\\[,;: ]\s*$|~$", self.text[max(self.start - 4, 0) : self.start])
        )
        if not words or (
            self.gap and tex.ENDS_LINE.match(self.text, self.at) and is_justification(remark)
        ):
            return
        if remark.strip() in (".", ",", ";") and tex.ENDS_LINE.match(self.text, self.at):
            self.emit(remark.strip())
            return
        if self.phrase(remark):
            return
        if remark.strip() in APPLIED and (self.starts_call() or remark.strip() in ("Re", "Im")):
            self.emit(remark.strip())
        elif len(words) == 1 and opening in ("or", "and", *INFERENCES):
            self.emit("=>" if opening in INFERENCES else opening)
        elif opening in CONDITIONS:
            self.condition(group)
        elif (
            upright and len(words) == 1 and not spaced and re.fullmatch(r"[a-zA-Z]|\\\w+", words[0])
        ):
            self.name(self.letter(words[0]))
        elif (
            self.after_operand()
            and not (upright and self.starts_call())
            and remark.strip() not in FUNCTIONS
        ):
            # A unit after the last member is a label. Units elsewhere may be converted.
            if not (is_unit(words) and (spaced or len(remark) > 1) and self.take(tex.ENDS_TEXT)):
                self.fail(f"`{remark.strip()[:40]}` may change the meaning, and is not read")
        elif all(word.isalnum() for word in words) and (
            upright
            or remark.strip() in FUNCTIONS
            or not tex.STARTS_OPERAND.match(self.text, self.at)
        ):
            self.name("_".join(words))
        else:
            self.fail("words inside a formula are not read")

    def phrase(self, remark: str) -> bool:
        """Emits text that gives a modulus or a kind of number, or says that a number is rounded."""
        tokens = re.findall(r"[a-zA-Z]+|\d+|[<>]=|[^\s$]", remark)
        words = {token for token in tokens if len(token) > 1 and token.isalpha()}
        if rounding := rounding_in(tokens):
            tokens = [rounding]
        elif (
            tex.PHRASE_KEYS.isdisjoint(words)
            or not words <= tex.PHRASE_KEYS | tex.PHRASE_WORDS
            or re.search(r"[\\{}_^]|\d[.,]\d", remark)
        ):
            return False
        if (
            self.gap
            and self.after_operand()
            and tokens[0] not in tex.KEYWORDS | {"is", "are", "divides"}
        ):
            self.done[-1].append((GAP, self.start))
        self.gap = 0
        self.emit(*tokens)
        self.skip()
        self.gap = self.gap if self.last() in (")", rounding) or self.gap > 1 else 0
        return True

    def condition(self, group: re.Match[str]) -> None:
        """Emits `for`, and goes on scanning inside the text, which may hold the condition."""
        lead = re.compile(rf"[\s~\\,]*(\(?)([a-zA-Z]+)(?:\s+(?:{'|'.join(QUANTIFIERS)})\b)*")
        opening = lead.match(self.text, group.start(1)) or self.fail("this text is not read")
        if re.search(
            r"(?<![\\a-zA-Z])(?!and\b)[a-zA-Z]{2}", self.text[opening.end() : group.end(1)]
        ):
            self.fail("a condition in words is not read; write it as a formula")
        self.emit(*opening[1], opening[2].lower())
        self.groups.append(Group(group.start(), lambda: None, len(self.done[-1])))
        self.at = opening.end()
