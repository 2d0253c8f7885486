"""Independent judges of terms and certificates, in SymPy and `Fraction`, and random inputs."""

import operator
from fractions import Fraction

import sympy
from hypothesis import strategies as st

from resimind_lean.reading.draft import read_claims
from resimind_lean.search.certificate import encode
from resimind_lean.terms.term import Claim

BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


def claim(text):
    (only,), _ = read_claims({"text": text})
    return only


def claims(*texts):
    return [claim(text) for text in texts]


def term(text):
    return claim(f"{text} = 0").lhs


def _fold(tokens, number, variable):
    stack = []
    for token in tokens:
        if token in BINARY:
            stack[-2:] = [BINARY[token](*stack[-2:])]
        elif token == "~":
            stack[-1] = -stack[-1]
        elif token[0] == "^":
            stack[-1] **= int(token[1:])
        elif token[0] == "@":
            count, name = token[1:].split(":")
            first = len(stack) - int(count)
            stack[first:] = [sympy.Function(name)(*stack[first:])]
        else:
            stack.append(variable(token[1:]) if token[0] == "$" else number(token))
    (result,) = stack
    return result


def symbolic(tokens):
    return _fold(tokens, sympy.Integer, sympy.Symbol)


def value(tokens, point):
    return _fold(tokens, Fraction, lambda name: Fraction(str(point[name])))


def is_zero(expression):
    return sympy.cancel(expression) == 0


def holds(stated, point):
    gap = value(stated.lhs, point) - value(stated.rhs, point)
    return (gap > 0) - (gap < 0) in SIGNS[stated.relation]


def _witness(witness, facts):
    """Its value, and the signs that its shape allows it to have."""
    kind, *parts = witness
    if kind == "fact":
        relation, lhs, rhs = facts[parts[0]]
        if "<" in relation:
            relation, lhs, rhs = relation.replace("<", ">"), rhs, lhs
        return symbolic(lhs) - symbolic(rhs), SIGNS[relation]
    if kind == "any":
        return symbolic(parts[0]), {-1, 0, 1}
    if kind in ("num", "inverse"):
        number = sympy.Integer(parts[0]) ** (1 if kind == "num" else -1)
        return number, {int(sympy.sign(number))}
    (result, signs), *others = (_witness(part, facts) for part in parts)
    if kind == "neg":
        return -result, {-sign for sign in signs}
    if kind == "square":
        return result**2, {sign**2 for sign in signs}
    for other, theirs in others:
        pairs = [(a, b) for a in signs for b in theirs]
        if kind == "mul":
            result, signs = result * other, {a * b for a, b in pairs}
        else:
            result += other
            signs = {s for a, b in pairs for s in ((-1, 0, 1) if a * b < 0 else (a or b,))}
    return result, signs


def encoded_refutes(proof, facts):
    """Whether in every case the witness cannot be zero by its shape, and yet is zero."""
    if "witness" in proof:
        result, signs = _witness(proof["witness"], facts)
        return 0 not in signs and is_zero(result)
    case = proof["claim"]
    (opposite,) = (r for r, signs in SIGNS.items() if signs == {-1, 0, 1} - SIGNS[case.relation])
    return encoded_refutes(proof["holds"], [*facts, case]) and encoded_refutes(
        proof["fails"], [*facts, Claim(opposite, case.lhs, case.rhs)]
    )


def refutes(proof, facts):
    return proof is not None and encoded_refutes(encode(proof, facts), facts)


def terms(operators="+-*", leaves=6):
    def larger(smaller):
        binary = st.tuples(smaller, smaller, st.sampled_from(operators))
        unary = st.tuples(smaller, st.sampled_from(["~", "^2"]))
        return binary.map(lambda p: (*p[0], *p[1], p[2])) | unary.map(lambda p: (*p[0], p[1]))

    atoms = st.sampled_from(["$x", "$y", "$z", "1", "2", "3"]).map(lambda token: (token,))
    return st.recursive(atoms, larger, max_leaves=leaves)


points = st.fixed_dictionaries({name: st.integers(-4, 4) for name in "xyz"})
