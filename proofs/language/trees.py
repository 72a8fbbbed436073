"""Looking into syntax trees."""

from typing import Any, TypeAlias

from lark import Token, Tree

Node: TypeAlias = "Tree[Token] | Token"


def position(node: Node) -> int:
    """Where a node's first token stands in the source."""
    while not isinstance(node, Token):
        node = node.children[0]
    return node.start_pos or 0


def is_rule(node: Any, *rules: str) -> bool:
    """Whether a node comes from one of these rules of the grammar."""
    return isinstance(node, Tree) and node.data in rules


def is_implication(node: Any) -> bool:
    """Whether a node is `A implies B` or `if A then B`."""
    return is_rule(node, "implication", "branching") and len(node.children) == 3


def is_name(node: Any) -> bool:
    """Whether a node is a name alone."""
    return isinstance(node, Token) and node.type == "NAME"


def flattened(tree: "Tree[Token]") -> list[Any]:
    """The operands and operators of a run such as `a + b - c`, which the grammar nests to the left."""
    pieces, first = [tree.children[1:]], tree.children[0]
    while isinstance(first, Tree) and first.data == tree.data:
        pieces.append(first.children[1:])
        first = first.children[0]
    return [first, *[node for piece in reversed(pieces) for node in piece]]


def subtrees(node: Any) -> list[Any]:
    """A tree and those inside it, each before its parts."""
    return [] if isinstance(node, Token) else list(node.iter_subtrees_topdown())


def names_in(node: Any) -> set[str]:
    """The names that a node holds."""
    parts = [node, *[child for tree in subtrees(node) for child in tree.children]]
    return {part.value for part in parts if is_name(part)}


def conjuncts(node: Any) -> list[Any]:
    """The formulas that `and` joins, through any brackets."""
    found, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        if is_rule(part, "group", "conjunction"):
            waiting += reversed(part.children)
        else:
            found.append(part)
    return found


def index_names(node: Any) -> set[str]:
    """The names inside an index or at the end of a range, which can only be integers."""
    names: set[str] = set()
    for tree in subtrees(node):
        if tree.data in ("member", "span", "counting"):
            waiting = tree.children[tree.data == "member" :]
            while waiting:
                part = waiting.pop()
                if is_name(part):
                    names.add(part.value)
                elif is_rule(part, "member"):
                    names.add(part.children[0].value)
                elif is_rule(part, "arguments", "addition", "product", "group", "sign"):
                    waiting += part.children
    return names
