"""Valid certificates with random changes. The kernel refuses them cleanly, or they prove something true."""

import json
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.evaluation import Evaluator, Truth
from deltaphi.proofs.kernel import certificate, rules
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.certificate import RULES, check
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.terms import COMPARISONS, FUNCTIONS, SIGNATURES

STORED = sorted(Path(__file__).with_name("version-1").glob("*.json"))
TEXTS = [path.read_text(encoding="utf-8") for path in STORED]
KINDS = [
    COMPARISONS,
    ("neg", *FUNCTIONS),
    ("+", "*", "/", "^", "min", "max"),
    ("and", "or", "implies"),
    ("forall", "exists"),
    ("real", "integer"),
    ("x", "y", "n", "k"),
    ("0", "1", "-1", "2", "1/2"),
    tuple(AXIOMS),
    tuple(RULES),
]


def places(node):
    for position, item in enumerate(node):
        yield node, position
        if isinstance(item, list):
            yield from places(item)


def tampered(text, random):
    """The certificate with a few items dropped, or changed to others of their kind."""
    data = json.loads(text)
    for _ in range(random.choice([1, 1, 2])):
        key = random.choice(["terms"] * 5 + ["inferences", "inferences", "given", "claims"])
        holder, position = random.choice(list(places(data[key])) or [([0], 0)])
        item = holder[position]
        if isinstance(item, str):
            holder[position] = random.choice(next((kind for kind in KINDS if item in kind), [item]))
        elif isinstance(item, int) and random.random() < 0.8:
            holder[position] = random.randrange(item + 2)
        elif holder is not data["terms"]:
            del holder[position]
    return json.dumps(data)


def falsehoods(text, random):
    """The statements that the kernel accepts although they fail at a sampled point."""
    try:
        statements = check(text)
    except Rejected:
        return
    for statement in statements:
        assumed = (*statement.given, *statement.trusted)
        symbols = sorted(statement.claim.symbols.union(*[formula.symbols for formula in assumed]))
        for _ in range(20):
            point = {s.name: Fraction(random.randint(-4, 4), 1 if s.integer else 2) for s in symbols}
            at = Evaluator(point | {s.name: lambda *_: 1 for s in symbols if s.arity}, steps=1000)
            if all(at.truth(formula) is Truth.TRUE for formula in assumed) and not at.allows(statement.claim):
                yield statement


@settings(max_examples=150)
@given(st.integers(0, 2**32))
def test_whatever_is_accepted_after_tampering_is_true(seed):
    random = Random(seed)
    for text in TEXTS * 2:
        assert not list(falsehoods(tampered(text, random), random))


@pytest.mark.parametrize(("module", "guard"), [(certificate, "establish"), (rules, "require")])
def test_tampering_finds_a_falsehood_once_the_kernel_is_careless(module, guard, monkeypatch):
    monkeypatch.setattr(module, guard, lambda *_: None)
    random = Random(0)

    def found(text):
        # Without its guards, the kernel may also trip over an ill-formed argument.
        with suppress(LookupError, ValueError, TypeError):
            return any(falsehoods(tampered(text, random), random))

    assert any(map(found, TEXTS * 300))


words = st.sampled_from([*SIGNATURES, *RULES, *AXIOMS, "real", "integer", "x", "1"])
scalars = st.integers(-1, 12) | words | st.none() | st.booleans() | st.floats() | st.text(max_size=3)
junk = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=2)
)


@settings(max_examples=300)
@given(st.sampled_from(TEXTS), st.sampled_from(["terms", "inferences", "claims"]), st.integers(0), junk)
def test_junk_anywhere_raises_nothing_but_a_refusal(text, key, place, item):
    data = json.loads(text)
    listed = [(data, key), *places(data[key])]
    holder, position = listed[place % len(listed)]
    holder[position] = item
    assert not list(falsehoods(json.dumps(data), Random(0)))


@settings(max_examples=100)
@given(st.sampled_from(TEXTS), st.integers(0, 2**32))
def test_any_rule_on_any_arguments_raises_nothing_but_a_refusal(text, seed):
    random, reader = Random(seed), certificate.Reader()
    reader.statements(json.loads(text))

    def argument(shape):
        if isinstance(shape, str):
            return random.randrange(len(reader.tables[shape]))
        if isinstance(shape, type):
            return random.randrange(3) if shape is int else random.choice(list(AXIOMS))
        return [
            argument(inner) for inner in (shape * random.randrange(3) if isinstance(shape, list) else shape)
        ]

    for name, (_, shape) in [*RULES.items()] * 5:
        with suppress(Rejected):
            theorem = reader.theorem([name, *argument(shape)])
            assert theorem.conclusion.formula and not theorem.conclusion.loose
            reader.tables[certificate.THEOREM].append(theorem)
