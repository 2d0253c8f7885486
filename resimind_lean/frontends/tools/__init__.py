"""The tools that `api`, `mcp` and `serve` offer. Each is defined once, as a model of its arguments."""

from resimind_lean.frontends.tools import checking, library, polynomials, proving
from resimind_lean.frontends.tools.base import Tool

TOOLS: dict[str, type[Tool]] = {
    "check": checking.Check,
    "check_many": checking.CheckMany,
    "check_solution": checking.CheckSolution,
    "verify": checking.Verify,
    "verify_many": checking.VerifyMany,
    "prove": proving.Prove,
    "open_goal": proving.OpenGoal,
    "try_tactics": proving.TryTactics,
    "search_library": library.SearchLibrary,
    "show_lemma": library.ShowLemma,
    "list_dead_ends": library.ListDeadEnds,
    "revoke": library.Revoke,
    "verify_identity": polynomials.VerifyIdentity,
    "expand_polynomial": polynomials.ExpandPolynomial,
    "learn_polynomial": polynomials.LearnPolynomial,
    "recall_polynomial": polynomials.RecallPolynomial,
    "list_rules": polynomials.ListRules,
}
