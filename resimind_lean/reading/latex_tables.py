"""The patterns and the lists of commands that the LaTeX scanner knows."""

import re

from resimind_lean.reading.words import CONDITIONS, FUNCTIONS, GREEK, NO_VALUE, PROSE, QUANTIFIERS

SEPARATOR = r"(?:,\\! ?|\{,\}|,|\\,|\\ )"
NUMBER = re.compile(
    rf"(?P<whole>[1-9][0-9]{{0,2}}(?:{SEPARATOR}[0-9]{{3}})+(?![0-9])|[0-9]+|(?=\.[0-9]))"
    r"(?:\.(?P<decimals>[0-9]*)\\(?:overline|bar)\s*(?:\{(?P<period>[0-9]+)\}|(?P<digit>[0-9]))|(?P<tail>\.[0-9]+))?"
)
PROPER_FRACTION = re.compile(
    r"(?:\s|\\[,!]|\{(?=\\[dt]?frac\{\d+\}\{\d+\}\}))*\\[dt]?frac\s*(?:\{\s*([0-9]{1,99})\s*\}|([0-9]))\s*(?:\{\s*([0-9]{1,99})\s*\}|([0-9]))"
)
IGNORED = re.compile(
    r"(?:\s|[$~]|\{\}|\\[][(),;:! $]|\\(?:label|hspace\*?|phantom|color|textcolor)\{[^{}]*\}"
    # After an operand, % is a comment only if words or a command follow it.
    r"|(?:^|(?<=\n)|(?<=\\\\))[ \t]*%.*|(?<=\s)%(?=[ \t]*(?:[a-zA-Z]{2}|%)).*|(?<=[^\d\s])%\n"
    r"|\\(?:left|right)\.|\\(?:left|right)(?![a-zA-Z]|\s*(?:\||\\vert))"
    r"|\\(?:[Bb]igg?[lrm]?|displaystyle|textstyle|nonumber|notag|limits|nolimits)(?![a-zA-Z]))+"
)
PRICES = re.compile(r"\s*(?:\$\.?\d[^$]*+)+")
WIDE = re.compile(r"(?<!\\)\$|\\[])]|\\hspace|(?:(?:\\[;: ]|~)\s*){2}")
ENVIRONMENT = re.compile(r"\\(begin|end)\{(\w+)\*?\}")
LAYOUTS = frozenset(
    "align aligned alignat alignedat array displaymath eqnarray equation flalign gather gathered math multline split".split()
)
COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
FLAT_GROUP = re.compile(r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
ENDS_LINE = re.compile(r"[\s.,;$}]*(?:\\\\|\\end|\\\]|\\\)|$)")
ENDS_TEXT = re.compile(r"(?:\^\{?[23]\}?)?(?=[\s.,;$}]*(?:\\end|\\\]|\\\)|$))")
WORD = re.compile(r"[A-Z](?: ?[A-Z])+(?![a-zA-Z_'])|[a-zA-Z]{2,}")
_PREFIXES = (name for name in FUNCTIONS if name.islower() and name not in ("tg", "ctg"))
BARE_FUNCTION = re.compile("|".join(sorted(_PREFIXES, key=len, reverse=True)))
LONE_LETTER = re.compile(r"\s*(?:\{\s*([a-zA-Z]|\\[a-zA-Z]+)\s*\}|([a-zA-Z]|\\[a-zA-Z]+))")
BASE_IN_BRACES = re.compile(r"\{\s*([a-zA-Z]|\\[a-zA-Z]+)\s*\}(?=\s*_)")
NAME_SUFFIX = re.compile(r"\s*(?:_|'|\^\s*(?:\\prime|\{\s*\\prime\s*\}))")
POWER_BEFORE_INDEX = re.compile(r"\s*\^\s*(?:[0-9]|\{\s*-?[0-9]+\s*\})(?=\s*_)")
STARTS_OPERAND = re.compile(r"[\s$]*(?:\w|\\(?:[dt]?frac|sqrt)\b)")
AFTER_SUMMAND = re.compile(
    r"\s*(?:[-+=<>)\]},.;&$]|\\\\|\\(?:[lgn]eq?|[lg]t|right|end|q?quad|[])])|$)"
)
SYMBOLS = {
    name: token
    for token, names in {
        "*": "cdot times ast",
        "÷": "div",
        "<=": "le leq leqslant leqq",
        ">=": "ge geq geqslant geqq",
        "!=": "ne neq",
        "<": "lt",
        ">": "gt",
        "=>": "Rightarrow Longrightarrow implies rightarrow longrightarrow therefore",
        "<=>": "Leftrightarrow Longleftrightarrow iff",
        "|": "vert",
        "⟦": "lvert",
        "⟧": "rvert",
        "∣": "mid",
        "∤": "nmid",
        "≡": "equiv",
        "∈": "in",
        "∞": "infty",
        "°": "degree",
        "...": "ldots dots cdots",
        "not": "neg lnot",
        "mod": "mod bmod",
        "Re": "Re",
        "Im": "Im",
        "[": "lbrack {",
        "]": "rbrack }",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "⌈": "lceil",
        "⌉": "rceil",
        "±": "pm",
        "∓": "mp",
        "for": "forall",
        "≈": "approx",
        "%": "%",
        "or": "lor vee",
        "and": "land wedge",
        "pi": "pi",
    }.items()
    for name in names.split()
}
STARTS_CALL = re.compile(r"\s*(?:\\(?:left|[Bb]igg?l?|[,!])\s*)*(?:[(\[]|\\\{|\{\\left\()")
HAS_BOUNDS = re.compile(r"\s*(?:\\limits\s*)?_\s*\{[^{}=]*=")
SERIES = {"sum": "∑", "Sigma": "∑", "Σ": "∑", "∑": "∑", "prod": "∏", "Π": "∏", "∏": "∏"}
SET = re.compile(
    r"\s*(?:\{\s*([ZNRC])\s*\}|([ZNRCℤℕℝℂ]))(?:\s*(?P<positive>[\^_]\s*(?:\+|\{\s*(?:\+|>\s*0)\s*\})|⁺)"
    r"|\s*(?P<zero>_\s*(?:0|\{\s*(?:\\geq?\s*)?0\s*\})))?"
)
CHOICE = re.compile(
    r"\s*(?:\{\s*(\w+)\s*\}|(\d+|\w))\s*(?:\\\w+\{([CP])\}|([CP]))\s*_\s*(?:\{\s*(\w+)\s*\}|(\w)(?!\d))"
)
NEGATED = {"\\equiv": "≢", "\\mid": "∤", "|": "∤", "=": "!="}
PHRASE_WORDS = (
    CONDITIONS
    | QUANTIFIERS
    | frozenset(
        "is are an both and number numbers positive non negative nonnegative does not".split()
    )
)
PHRASE_KEYS = frozenset(
    "integer integers natural even odd mod modulo divides divide is are not".split()
)
"""Words that the vocabulary refuses, unless they turn out to be part of a phrase."""
TEXT = frozenset({"text", "textrm", "textbf", "textit", "mbox", "mathrm", "operatorname"})
BOLD = frozenset({"mathbf", "boldsymbol", "bm"})
VISIBLE = frozenset({"boxed", "fbox", "cancel", "underline"})
WRAPPERS = BOLD | VISIBLE | {"mathit"}
ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
WHOLE_WORDS = GREEK | FUNCTIONS | CONDITIONS | NO_VALUE | PROSE | {"pi", "or", "and"}
OPERAND_ENDS = (")", "]", "}", "|", "⟧", "⌋", "⌉", "!", "%", "°")
KEYWORDS = CONDITIONS | QUANTIFIERS | {"or", "and", "not", "mod"}
