"""The words that tell a formula's role. They are data: every rule that reads prose looks here.

A wrong guess from these may cost a missed error, and must not cause a false alarm. So the lists
that excuse a formula are wide, and the one that accuses it, `REWRITES`, is narrow.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _any(alternatives: str) -> re.Pattern[str]:
    """Matches from the start of a word. A space in an alternative is written `_`."""
    return re.compile(
        rf"(?<![a-z])(?:{'|'.join(alternatives.split()).replace('_', ' ')})", re.IGNORECASE
    )


LINKING = _words(
    """and or so for if when where since because which then thus hence therefore but gives is are was
    were be with while as that implies given otherwise whenever i we yields means becomes equals get
    let from by using substituting solving"""
)
"""Words that end a formula."""
PREPOSITIONS = _words("of to in on at it an he up no do my us")
NO_UNIT = _words(
    "times plus minus divided multiplied over squared cubed factorial choose mod modulo remainder r than to from"
)
"""Words after a number that change it, and so are never dropped as its unit."""
JOINS_NUMBERS = NO_UNIT - {"to", "from"} | _words("of by half twice double triple less more out")
"""Words beside arithmetic that may make it part of something longer."""

SCALES = _words(
    """hundred hundreds thousand thousands million millions billion billions trillion dozen dozens
    percent cent cents half halves third thirds quarter quarters fourths fifths tenths tens pair pairs
    k radian radians rad base binary ordinal am pm"""
)
"""Units that may multiply their number."""
MEASURES = tuple(
    map(
        _words,
        (
            "second sec minute min hour hr h day week month year decade",
            "mm cm m km millimeter centimeter meter metre kilometer in inch inche ft foot feet yd yard mi mile",
            "mg g kg gram kilogram lb pound oz ounce ton",
            "ml l milliliter liter litre cup pint quart gallon tablespoon teaspoon oz ounce",
            "dollar nickel dime penny pennie",
            "degree turn revolution rotation",
        ),
    )
)
"""Units that convert into each other, without a final s."""
CONVERSIONS = (12, 24, 60, 100, 1000, 3600)

OPENS_SCOPE = _any(
    r"""(?:sub)?cases?\b suppos assum if\b when\b try tri(?:es|al) test check verif option scenario
    possibilit alternativ another either otherwise example instance similarly likewise again instead
    re-?(?:evaluat|examin|calculat|check|consider|visit|assess) correct wlog without_loss take\b taking_§
    choos(?:e|ing)_§ consider for_§ for_the\b for_(?:first|second|third|other|next|point|root|solution|each) at_§ with_§
    all_(?:the_)?(?:other|solutions|roots|values) solving_the_(?:first|second|third|other) summar conclusion
    (?:set|setting|substitute|put|putting|letting|plug|plugging|substitut\w+|using|use)_(?:in_|back_)?§"""
)
"""Before a formula, where `§` stands for it or for another: what was supposed so far no longer holds."""
SETS = _any(
    r"""let\b denot defin set(?:ting)?\b given need want must should requir such_that so_that where\b whether
    roots?_of ignor to_(?:find|show|prove|solve|get|have|make|satisfy) satisf condition constraint equat(?:e|ing) know
    recall formula original problem have_to for_which intersect"""
)
"""Before a formula in its sentence: it is stated, and need not follow from anything."""
MODELS = _any(r"(?:set(?:ting)?_up|write|form)_(?:an?|the|two|another)_(?:following_)?equation")
"""Anywhere since the last formula: the next one is a new statement about the problem."""
DENIES = _any(
    r"""contradict absurd impossib false untrue not\b no\b cannot can't doesn't don't isn't won't never invalid
    incorrect wrong mistake error inconsisten fail reject discard extraneous however but\b too\b violat unless
    discrepan instead wait oops typo revisit re-?(?:evaluat|examin|calculat|check|consider|assess) \? ✗ ❌"""
)
"""Near a formula: the text may itself say that it is false."""
CONTRADICTS = _any(
    r"""contradict absurd impossib false untrue inconsisten incorrect wrong mistake \? ✗ ❌ no_solution (?<=\n)no\b
    (?:not|n't|never|cannot)_(?:a_|be_|the_)?(?:true|equal|possible|valid|correct|hold|satisf|work|match|case)"""
)
"""After an equation: the text says that it is false, and not just that its value is unwanted."""
INFERS = _any(
    r"""so\b then\b thus hence therefore gives? get\b obtain yield find\b leads? impl(?:y|ies) means becomes results? follows
    (?:long)?(?:left)?rightarrow iff\b => ⇒ ⟹ ∴ simplif solv substitut expand factor combin rearrang distribut rewrit
    (?:add|subtract|multiply|divid)(?:e|ing)?\b both_sides squar(?:e|ing)\b calculat comput evaluat plug"""
)
"""Before a formula: it has been worked out from others."""
EXPANDS = _any(
    r"expand factor(?:ing|ed|s|i[sz]|\b) simplif distribut rewrit identity combine_like complet(?:e|ing)_the_square"
)
"""Before an equation: its sides may be two forms of one expression."""
NAMES_A_LAW = _any(r"identity partial_fraction expansion property")
"""Directly before an equation: it is meant to hold for all values."""
DIVIDES = _any("divid synthetic quotient")
QUOTES_A_MISTAKE = _any(
    r"(?:mistake|error|wrong|incorrect|tempting)_(?:is_|would_be_)?to thinks?_that mistakenly not_true_that"
)
"""Before a formula in its sentence: somebody else would write it."""
DISCARDS = re.compile(r"\b(?:discard|reject|exclude|rule out)\W*$")
"""Directly before a value: it does not come into force."""
RESTRICTS = _any(r"if\b when\b since\b odd\b even\b otherwise")
"""Before `f(n) = …` in its sentence: that may hold for some `n` only."""
SIMPLIFIES = _any("simplif")
ARROW = _any(r"(?:long)?(?:left)?rightarrow implies\s*$ iff\b => ⇒ ⟹")
IS_A_ROOT = re.compile(r"\s*(?:is (?:a|one|the)|are(?: the)?) (?:root|solution)")
"""After a value: it is said to solve the equation."""
ROOTS_ARE = re.compile(r"(?:^|(?:roots|solutions)\b[^.]*) are\W*$")
"""Before a value, likewise."""
EQUALS = re.compile(
    r"[\s,.]*(?:(?:which|this|that|it) )?(?:(?:further )?(?:simplifies|evaluates|reduces)(?: further)? to"
    r"|equals|is equal to)[\s:]*",
    re.IGNORECASE,
)
"""All that stands between two expressions that are said to be equal."""
SOLVES = _any(r"equation solv both_sides each_side")
"""Before an equation: it is no identity, even if it has been simplified."""
REWRITES = _any(
    r"""simplif expand factor(?:ing|ed|s|i[sz]|_(?:the|out|it|this|both)) combin rearrang distribut rewrit isolat
    both_sides each_side cross-?_?multipl complet(?:e|ing)_the_square reduces becomes"""
)
"""Before a formula: it is offered as another form of the one before."""
ROUNDS = _any(
    r"""round nearest approx about\b roughly estimat whole integer floor ceil remainder quotient truncat
    full\b complete at_least at_most left\b leftover remain multiples divisible"""
)
"""Near a division: its result may be a whole number on purpose."""
MODULAR = _any(
    r"""mod\b modul remainder residue congruen
    (?:last|units?|ones|tens)_(?:\w+_)?digit
    base[-_]?(?:\d|§|two|three|four|five|six|seven|eight|nine|b\b) binary octal hexadec carry"""
)
"""In a step: its numbers may be residues or digits."""
ALTERNATIVE = re.compile(r"\W*(?:\([^()]*\))?\W*or\b\W*")
"""All that stands between two alternatives."""
CONDITION = re.compile(
    r"[\s,(~]*(?:for|if|when|whenever|provided)(?: all| any| every| that)?[\s~]*"
)
"""All that stands between a formula and its condition."""
FOR_ALL = re.compile(r"[\s,(~]*(?:holds |is true )?for (?:all|any|every)\b")
"""After an equation: it is meant to hold for all values."""
QUALIFIES = re.compile(r"[\s,(~]*(?:for|if|when|whenever|provided|unless|only)\b", re.IGNORECASE)
"""After a formula: it holds only under a condition."""
