"""Coq expressions with shared parts, written as a list of definitions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NewType

from deltaphi.proofs.kernel.axioms import m, n, x, y
from deltaphi.proofs.kernel.terms import Symbol

Node = NewType("Node", int)

_MOST_NESTING = 60  # Coq reads deeper expressions slowly, and in the end overflows its stack.
_LAW_SYMBOLS = (x.value, y.value, m.value, n.value, Symbol("f", False, 1))  # As `Laws.v` numbers them.


class Graph:
    """Each distinct expression once. `graph.node("Op2 Add", a, b)` is the expression `Op2 Add a b`."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[str, tuple[Node, ...]], Node] = {}
        self._symbols = {known: number for number, known in enumerate(_LAW_SYMBOLS, 1)}

    def node(self, head: str, *arguments: Node) -> Node:
        """A function applied to arguments."""
        return self._nodes.setdefault((head, arguments), Node(len(self._nodes)))

    def from_left(self, head: str, parts: Sequence[Node]) -> Node:
        """`head (head a b) c`, for one part or more."""
        return reduce(lambda left, right: self.node(head, left, right), parts)

    def from_right(self, head: str, parts: Sequence[Node]) -> Node:
        """`head a (head b c)`, for one part or more."""
        return reduce(lambda right, left: self.node(head, left, right), reversed(parts))

    def number_of(self, symbol: Symbol) -> int:
        """The positive number that stands for a symbol."""
        return self._symbols.setdefault(symbol, len(self._symbols) + 1)

    @staticmethod
    def name(node: Node) -> str:
        """The name of a node that has a definition."""
        return f"d{node}"

    def definitions(self, roots: Sequence[Node]) -> Iterator[str]:
        """Define the roots, and those of their parts that are used twice or lie deep."""
        nodes, named, uses = list(self._nodes), set(roots), Counter(roots)
        for node in reversed(self._nodes.values()):
            if uses[node]:
                uses.update(nodes[node][1])
        texts: dict[Node, str] = {}
        depths: Counter[Node] = Counter()
        for (head, arguments), node in self._nodes.items():
            if not uses[node]:
                continue
            text = " ".join([head, *[texts[argument] for argument in arguments]])
            depth = 1 + max([depths[argument] for argument in arguments], default=0)
            if node in named or depth > _MOST_NESTING or (uses[node] > 1 and " " in text):
                texts[node] = self.name(node)
                yield f"Definition {texts[node]} := {text}."
            else:
                texts[node], depths[node] = f"({text})" if " " in text else text, depth
