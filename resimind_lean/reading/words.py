"""The closed lists of words that the readers know. A word on none of them is never dropped."""

import re

OTHER_NAMES = {
    "cosec": "csc",
    "cosech": "csch",
    "tg": "tan",
    "ctg": "cot",
    "cotan": "cot",
    "arctg": "arctan",
    "arcctg": "arccot",
    "arccosec": "arccsc",
    **{
        name.title(): name
        for name in "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan ln log sqrt".split()
    },
    "Cosec": "csc",
}
"""What other countries, and other keyboards, call the functions."""
FUNCTIONS = frozenset(
    """sin cos tan cot sec csc arcsin arccos arctan arccot arcsec arccsc asin acos atan sinh cosh
    tanh coth sech csch exp log ln lg log2 log10 sqrt cbrt abs floor ceil sgn""".split()
).union(OTHER_NAMES)
CONSTANTS = frozenset({"pi", "π"})
GREEK = frozenset(
    spelling
    for letter in """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho
    sigma tau upsilon phi chi psi omega""".split()
    for spelling in (letter, letter.title())
)
APPLIED = frozenset(
    """min max Min Max gcd GCD gcf GCF hcf HCF lcm LCM binom binomial nCr nPr pow Mod sign Abs ceiling
    factorial Re Im re im conj conjugate sum Sum prod product Product diff Derivative""".split()
)
"""Words that are functions in a row that applies them, and otherwise names."""
SYNONYMS = {
    spelling: name
    for name, spellings in {
        "arcsin": "asin",
        "arccos": "acos",
        "arctan": "atan",
        "log10": "lg",
        "overline": "overline_",
        "abs": "Abs",
        "sgn": "sign",
        "ceil": "ceiling",
        "min": "Min",
        "max": "Max",
        "gcd": "GCD gcf GCF hcf HCF",
        "lcm": "LCM",
        "binom": "binomial nCr",
        "mod": "Mod",
        "re": "Re",
        "im": "Im",
        "conj": "conjugate",
        "sum": "Sum",
        "product": "prod Product",
        "diff": "Derivative",
    }.items()
    for spelling in spellings.split()
}
FOLDED = ("min", "max", "gcd", "lcm")
"""Functions of two or more arguments."""
CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
LOGARITHMS = ("ln", "lg", "log", "log_", "log2", "log10")
CONDITIONS = frozenset("for if when whenever where provided assuming since because given".split())
"""Words that put a condition after a formula."""
REASONS = ("since", "because")
"""Those of them that may bring an argument instead, which must not be assumed."""
QUANTIFIERS = frozenset("all any every that real".split())
"""Words that may follow those, and add nothing."""
INFERENCES = frozenset("so then hence thus therefore".split())
PROSE = INFERENCES | frozenset(
    """is are not of the let with otherwise unless equals plus minus times mod modulo lim
    integer integers natural divide odd even percent hundred thousand million billion trillion dozen""".split()
)
"""Words that are no variable's name, unless the row declares them."""
NO_VALUE = frozenset("nan null nil none dne tbd undefined inf infinity oo zoo true false".split())
UNITS = frozenset(
    """mm cm dm m km in inch inches ft foot feet yd yard yards mi mile miles meter meters metre
    metres mg g kg gram grams lb lbs oz ml mL l L liter liters litre litres s sec ms min h hr hrs
    second seconds minute minutes hour hours day days week weeks month months year years mph km/h
    m/s m/s^2 N kN J kJ W kW V A K Pa kPa Hz mol dollar dollars euro euros USD EUR unit units
    square sq cubic people children""".split()
)
_PLURAL = re.compile(r"[a-z]{3,}s")
_AMOUNT = re.compile(
    r"(ten|hundred|thousand|\w+illion|lakh|crore|dozen|score|pair|halve|third|quarter|[\w-]+th"
    r"|(per)?cent|degree|radian|time|les|plu|minu)s"
)
_JUSTIFICATION = re.compile(
    r"by|using|use|from|apply|applying|definition|qed|q\.e\.d|foil|am-gm|cauchy|difference|common"
    r"|(expan|distribut|simplif|factor|combin|collect|cancel|add|subtract|multipl|divid|substitut"
    r"|rearrang|regroup|group|commut|associat|reduc|rewrit|evaluat|complet|squar(?=e\b|ing))\w*"
)


def is_unit(words: list[str]) -> bool:
    """Whether the words only say what a number counts, as `square cm` and `apples` do."""
    return all(
        word in UNITS or (_PLURAL.fullmatch(word) and not _AMOUNT.fullmatch(word)) for word in words
    )


def is_justification(remark: str) -> bool:
    """Whether a remark only numbers a step or says how it was taken, as `by (1)` does."""
    words = re.findall(r"[a-z]+(?:[-.][a-z]+)*", remark.lower())
    if re.search(r"[=<>≠≤≥\\]", remark) or CONDITIONS.intersection(words):
        return False
    if any(
        re.match(r"mod$|modulo|round|nearest|approx|d\.?p$|s\.?f$|places", word) for word in words
    ):
        return False
    if not words or re.fullmatch(r"\W*(?:[a-z]|[ivx]+)\W*", remark):
        return bool(re.fullmatch(r"\s*\(\s*[\w.*']+\s*\)\s*", remark))
    return bool(_JUSTIFICATION.fullmatch(words[0]))
