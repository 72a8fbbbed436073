"""The head of a quantifier or a sum: its variables, their ranges, and the conditions on them.

`i in 1..n, j in 1..n if i != j`, `1 <= i < j <= n`, `real x, y` and `x > 0` are heads.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

from lark import Token, Tree

from deltaphi.proofs.kernel.terms import TRUE, Term, between, bind, make, number, symbol
from deltaphi.proofs.language.domains import INDEX_LETTERS, Domain, joined, read_domain
from deltaphi.proofs.language.names import Local, Scope, require_name
from deltaphi.proofs.language.trees import flattened, index_names, is_name, is_rule, names_in

if TYPE_CHECKING:
    from deltaphi.proofs.language.formulas import Builder


class Binder(NamedTuple):
    """A variable of a quantifier or a sum, and the ends of its range if it has one."""

    name: Token
    variable: Term
    ends: tuple[Term, ...]


class Head:
    """The parsed head of a quantifier or a sum: its `binders`, its `conditions`, and the `scope` inside it.

    `body` is used to tell integer variables from real ones. With `counts`, as for a sum, every variable needs
    a range of integers.
    """

    def __init__(self, builder: "Builder", scope: Scope, tree: Any, body: Any, counts: bool) -> None:
        self.builder, self.scope, self.body, self.counts = builder, dict(scope), body, counts
        self.binders: list[Binder] = []
        self.conditions: list[Term] = []
        self._bare: list[Token] = []  # Each shares the sort before it, or else the range after it.
        self._sort: Token | None = None
        for item in tree.children:
            tests: list[Any] = []
            while is_rule(item, "restricted"):
                item, tests = item.children[0], [item.children[1], *tests]
            if is_rule(item, "conjunction") and is_rule(flattened(item)[0], "membership"):
                item, *tests = *flattened(item), *tests
            self._item(item)
            if tests:
                self._flush()
            self.conditions += [builder.formula(test, self.scope) for test in tests]
        self._flush()
        if not self.binders:
            raise builder.error(tree, "expected a variable and its range, as in 'i in 1..n'")

    @property
    def condition(self) -> Term:
        """All the conditions, beyond the ranges."""
        return joined("and", self.conditions)

    def quantified(self, word: str, body: Term) -> Term:
        """`forall` or `exists` over the head."""
        joint = "implies" if word == "forall" else "and"
        formula = make(joint, self.condition, body) if self.conditions else body
        for _, variable, ends in reversed(self.binders):
            if ends:
                formula = make(joint, between(ends[0], variable, ends[1]), formula)
            formula = bind(word, variable, formula)
        return formula

    def summed(self, body: Term) -> Term:
        """The sum over the head. Where the condition fails, the body needs no value."""
        term = body if self.condition is TRUE else make("if", self.condition, body, 0)
        for _, variable, ends in reversed(self.binders):
            term = bind("sum", variable, *ends, term)
        return term

    def _item(self, item: Any) -> None:
        if is_name(item):
            self._bare.append(item)
        elif is_rule(item, "sorted"):
            self._flush()
            self._sort, self._bare = item.children[0], [item.children[1]]
        elif is_rule(item, "membership", "ranging") and is_name(name := item.children[0]):
            if self._sort is not None:
                cause = f"'{self._sort}' and this range may be meant for both names; write two quantifiers"
                raise self.builder.error(name, cause)
            if item.children[1] not in ("in", "=="):
                raise self.builder.error(item.children[1], f"expected '{name} in low..high'")
            names, self._bare = [*self._bare, name], []
            for each in names:
                self._refuse_interval(each, item.children[2])
                self._add(each, read_domain(self.builder, item.children[2], self.scope))
        elif not (is_rule(item, "comparison") and self._introduces(flattened(item))):
            self._flush()
            self.conditions.append(self.builder.formula(item, self.scope))

    def _refuse_interval(self, name: Token, domain: Any) -> None:
        """`forall i in [1, n]` is often written for the integers."""
        if self.builder.stating and not self.counts and name in ("i", "j") and is_rule(domain, "interval"):
            cause = f"{name} may be an integer or a real; write a range as 1..n, or give a real another name"
            raise self.builder.error(name, cause)

    def _introduces(self, chain: list[Any]) -> bool:
        """Take `1 <= i < j <= n` or `x > 0` as a range, if its variables are new."""
        signs = {relation[0] for relation in chain[1::2]}
        names = chain[2:-2:2] or chain[:1]
        if self._sort is not None or signs not in ({"<"}, {">"}):
            return False
        if not all(is_name(name) and name not in self.scope for name in names):
            return False
        if len(chain) == 3:
            if self.counts or (self.binders and names_in(chain[2]) & self.scope.keys()):
                return False
            names, self._bare = [*self._bare, *names], []
            for name in names:
                self._add(name, Domain(self._is_integer(name)))
                self.conditions.append(
                    self.builder.formula(Tree("comparison", [name, *chain[1:]]), self.scope)
                )
            return True
        self._flush()
        if not all(map(self._is_integer, names)):
            for name in names:
                self._add(name, Domain(self._is_integer(name)))
            self.conditions.append(self.builder.formula(Tree("comparison", chain), self.scope))
            return True
        chain = chain[::-1] if signs == {">"} else chain
        low, high = (
            self.builder.integer(end, self.scope, "the end of a range") for end in (chain[0], chain[-1])
        )
        for relation, name in zip(chain[1:-2:2], chain[2:-2:2], strict=True):
            self._add(name, Domain(True, _beyond(low, relation, 1), _beyond(high, chain[-2], -1)))
            low = self.binders[-1].variable
        return True

    def _is_integer(self, name: Token) -> bool:
        if self.counts or name in self.builder.names.integers or name in index_names(self.body):
            return True
        if name in tuple(INDEX_LETTERS):
            cause = f"{name} may be an integer or a real; write 'integer {name}' or 'real {name}', then 'if'"
            raise self.builder.error(name, f"{cause} and its bounds")
        return False

    def _flush(self) -> None:
        for name in self._bare:
            if self._sort is None:
                cause = f"expected '{name} in low..high', 'integer {name}' or 'real {name}'"
                raise self.builder.error(name, cause)
            self._add(name, Domain(self._sort == "integer"))
        self._bare = []

    def _add(self, name: Token, domain: Domain) -> None:
        builder = self.builder
        require_name(builder.source, name)
        given = [term for term in (domain.low, domain.high, *domain.choices) if term is not None]
        if name in self.scope or any(known.name == name for term in given for known in term.symbols):
            raise builder.error(name, f"{name} already has a meaning here; give this variable another name")
        if name in builder.names.integers and not domain.integer:
            raise builder.error(name, f"{name} is declared an integer")
        builder.names.bound.setdefault(name.value, (builder.source, name))
        variable = symbol(name.value, integer=domain.integer)
        self.scope[name.value] = Local(variable, summed=self.counts)
        if domain.integer and domain.choices and all(choice.op == "number" for choice in given):
            ends: tuple[Term, ...] = tuple(pick(given, key=lambda term: term.value) for pick in (min, max))
        else:
            ends = tuple(given) if domain.integer and len(given) == 2 and not domain.choices else ()
        if not ends or domain.choices:
            self.conditions += domain.conditions(variable)
        if self.counts and not ends:
            raise builder.error(name, f"{name} needs a range of integers, as in sum(i in 1..n: term)")
        self.binders.append(Binder(name, variable, ends))


def _beyond(end: Term, relation: str, step: int) -> Term:
    """The first integer that a strict comparison allows."""
    if len(relation) == 2:
        return end
    return number(end.value + step) if end.op == "number" else end + 1 if step > 0 else end - 1
