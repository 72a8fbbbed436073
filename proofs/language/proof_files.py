"""Reading the blocks of a proof file as outlines."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from lark import Token, Tree

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.rules import definition
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term, body_at, fresh, symbol
from deltaphi.proofs.language.definitions import refuse_unused, with_base_first
from deltaphi.proofs.language.derivatives import held_fixed
from deltaphi.proofs.language.examples import read_example
from deltaphi.proofs.language.finds import read_find
from deltaphi.proofs.language.formulas import Builder
from deltaphi.proofs.language.heads import Binder
from deltaphi.proofs.language.hints import hinted
from deltaphi.proofs.language.layout import STEPS, Block, Line, label, read_blocks, sole_name, split_blocks
from deltaphi.proofs.language.lists import refuse_side_condition
from deltaphi.proofs.language.names import Local, Macro, Names, Scope, require_name
from deltaphi.proofs.language.notation.declarations import Assumption, Declarations
from deltaphi.proofs.language.outline import Abbreviation, Given, Outline, Step, named_steps
from deltaphi.proofs.language.scanner import HINT_WORDS, words_of
from deltaphi.proofs.language.slips import refuse_flattened, refuse_slips
from deltaphi.proofs.language.syntax import parse
from deltaphi.proofs.language.trees import Node, is_implication, position


def read_outlines(path: Path) -> list[Outline]:
    """The theorems and errata of a proof file."""
    return [outline_of(block) for block in read_blocks(Path(path))]


def parse_outlines(text: str, path: Path = Path("<text>")) -> list[Outline]:
    """The theorems and errata in the text of a proof file. Errors name `path`."""
    return [outline_of(block) for block in split_blocks(text, Path(path))]


def outline_of(block: Block) -> Outline:
    """Parse one block."""
    try:
        return Reader(block).outline()
    except Rejected as error:
        raise block.source.error(block.head.position, str(error)) from None


class Reader:
    """Reads one block, line by line."""

    def __init__(self, block: Block) -> None:
        self.block, self.source, self.names = block, block.source, Names()
        self.builder = Builder(self.source, self.names)
        self.error = self.builder.error
        self.given: list[Given] = []
        self.abbreviations: dict[str, Abbreviation] = {}
        self.parsed: dict[int, Any] = {}
        self.step_names: set[str] = set()
        self.declared_under_steps: list[Token] = []
        text = self.source.text[block.head.start : (block.lines or [block.head])[-1].end]
        self.words = words_of(text)
        self.declarations = Declarations(self.names, self.words, set())
        self.assumptions: dict[int, Assumption] = {}  # By their places in `given`.

    def outline(self) -> Outline:
        block, lines = self.block, self.block.nested()
        waivers = [line for line in lines if block.waives(line)]
        lines = [line for line in lines if not block.waives(line)]
        declared = []
        self.declarations.lets |= {self.let_name(line) for line in block.lines if line.keyword == "let"}
        for line in lines:
            for name in self.integers(line):
                declared.append(name)
                require_name(self.source, name)
                self.names.integers.add(name.value)
                if line.looks_local:
                    self.declared_under_steps.append(name)
        scope: Scope = {}
        steps: list[Step] = []
        taken: set[str] = set()
        for line in lines:
            if line.keyword in ("given", "trust", "define"):
                self.assume(line, scope, taken)
            elif line.keyword == "let":
                self.abbreviate(line, scope)
            elif line.keyword in STEPS:
                if steps and steps[-1].name == "show":
                    cause = "'show' is the last step of a theorem; indent the steps that prove it under it"
                    raise self.source.error(line.position, cause)
                steps.append(self.step(line, scope, taken))
        if not steps or steps[-1].name != "show":
            raise self.source.error(block.head.position, f"{block.name} has no 'show' line")
        completed = self.declarations.completed(list(self.assumptions.values()))
        for place, formula in zip(self.assumptions, completed, strict=True):
            self.given[place] = replace(self.given[place], formula=formula)
        assumed = [given.formula for given in self.given]
        self.names.refuse_shadows(steps[-1].formula, *assumed)
        self.names.refuse_dependents(*assumed, *[step.formula for _, step in named_steps(steps)])
        self.refuse_miscased(declared)
        refuse_slips(self.names, steps[-1].formula, assumed)
        head = (block.name, block.path, block.head.number)
        outline = Outline(
            *head, tuple(self.given), tuple(steps), self.abbreviations, block.head.comment, self.repair()
        )
        self.refuse_leaks(outline.statement)
        examples = [
            read_example(self.builder, scope, line.start, line.end, line.number)
            for line in lines
            if line.keyword == "example"
        ]
        finds = [line for line in lines if line.keyword == "find"]
        if finds[1:]:
            raise self.source.error(finds[1].position, "a theorem has one 'find' line, with every unknown")
        find = read_find(self.source, self.names, finds[0]) if finds else None
        return replace(
            outline,
            examples=tuple(examples),
            trusts_cases=bool(waivers),
            find=find,
            glossary=self.names.glossary,
        )

    def integers(self, line: Line) -> list[Token]:
        """The names that a line declares: `integer n`, or `given n in Z`."""
        if line.keyword in ("given", "trust"):
            return self.declarations.note(
                self.source, self.parts(label(self.source, line)[1], line, "FORMULA")[0]
            )
        return self.parts(line.start, line, "NAMES") if line.keyword == "integer" else []

    def let_name(self, line: Line) -> str:
        left = self.parts(line.start, line, "DEFINITION")[0]
        return str(left.children[0] if isinstance(left, Tree) else left)

    def refuse_miscased(self, declared: list[Token]) -> None:
        """Refuse `integer N` in a theorem that has only a real n."""
        reals = {name.lower(): name for name, known in self.names.free.items() if not known.integer}
        for name in declared:
            if name not in self.names.free and name not in self.names.bound and name.lower() in reals:
                raise self.error(name, f"the theorem has no {name}; did you mean {reals[name.lower()]}?")

    def refuse_leaks(self, statement: Statement) -> None:
        """Refuse an `integer` or a `define` that seems to serve one step, but narrows the statement."""
        formulas = (*statement.given, *statement.trusted, statement.claim)
        stated = {known.name for formula in formulas for known in formula.symbols}
        for name in self.declared_under_steps:
            if name in stated:
                cause = f"this holds for the whole theorem, whose statement mentions {name}"
                raise self.error(name, f"{cause}; move it out from under the step")

    def repair(self) -> str | None:
        head = self.block.head
        lines = [line for line in self.block.lines if line.keyword == "repair"]
        if len(lines) != (head.keyword == "erratum"):
            cause = "an erratum has one line 'repair THEOREM', and a theorem has none"
            raise self.source.error((lines[-1] if lines else head).position, cause)
        if lines and (steps := [line for line in self.block.lines if line.keyword in ("step", "obtain")]):
            raise self.source.error(steps[0].position, "an erratum has no step but its 'show'")
        return sole_name(self.source, lines[0]) if lines else None

    def parts(self, start: int, line: Line, form: str) -> list[Any]:
        if start not in self.parsed:
            self.source.require_short(start, line.end)
            refuse_flattened(self.source, start, line.end, plain=True)
            self.parsed[start] = self.names.respell(self.source, parse(self.source, start, line.end, form))
        return list(self.parsed[start].children)

    def text(self, start: int, end: int) -> str:
        return " ".join(self.source.text[start:end].split())

    def name(self, line: Line, name: str | None, taken: set[str]) -> str:
        """The name of a fact, which it now takes from the names that are still free."""
        if name is None:
            raise self.source.error(line.start, f"expected a name and a colon: '{line.keyword} NAME: ...'")
        if name in taken or name in (*HINT_WORDS, "show", "hypothesis"):
            cause = "is already taken" if name in taken else "is a word of the language"
            raise self.source.error(line.position, f"the name {name} {cause}")
        taken.add(name)
        return name

    def assume(self, line: Line, scope: Scope, taken: set[str]) -> None:
        if line.keyword == "define":
            given = self.define(line, scope)
        else:
            name, start = label(self.source, line)
            read = self.declarations.assumed(self.builder, self.parts(start, line, "FORMULA")[0], scope)
            self.assumptions[len(self.given)], formula = read, read.formula
            given = Given(name, line.number, self.text(start, line.end), formula, line.keyword == "trust")
        self.refuse_obtained(line, given.formula, scope)
        if given.name is not None or given.trusted:
            taken.add(self.name(line, given.name, taken | self.step_names))
        self.given.append(given)

    def refuse_obtained(self, line: Line, formula: Term, scope: Scope) -> None:
        for known in sorted(formula.symbols):
            if isinstance(scope.get(known.name), Local):
                cause = f"{known.name} comes from 'obtain', so the statement cannot mention it"
                raise self.source.error(line.position, cause)

    def head(self, node: Any, scope: Scope) -> tuple[Token, tuple[Term, ...], Scope]:
        """The name and the parameters left of `=`, and the scope right of it."""
        shaped = isinstance(node, Tree) and node.data in ("call", "member")
        name, *parameters = [node.children[0], *node.children[1].children] if shaped else [node]
        inner, variables = dict(scope), []
        for token in (name, *parameters):
            if not isinstance(token, Token) or token.type != "NAME":
                raise self.error(token, "expected a name left of '=', as in w, W[t] or gap(x, y)")
            require_name(self.source, token)
        for count, token in enumerate(parameters):
            if token in (name, *parameters[:count]):
                raise self.error(token, f"{token} stands twice left of '='")
            if symbol(token.value, integer=True) in [
                one.dimension for one in self.names.glossary.vectors.values()
            ]:
                raise self.error(token, f"{token} is a dimension; give this parameter another name")
            vector = self.names.glossary.vectors.get(token) if node.data == "call" else None
            coordinate = [self.names.glossary.coordinate(vector.dimension)] if vector else []
            variables.append(symbol(token.value, *coordinate, integer=node.data == "member"))
            inner[token.value] = Local(variables[-1], parameter=True)
        return name, tuple(variables), inner

    def let(self, line: Line, scope: Scope) -> tuple[str, Macro]:
        left, right = self.parts(line.start, line, "DEFINITION")
        name, parameters, inner = self.head(left, scope)
        value = self.builder.build(right, inner)
        if name in scope or name in self.names.free or name in self.names.integers or name == "diff":
            advice = "; for recursion, use 'define'" if any(s.name == name for s in value.symbols) else ""
            raise self.error(name, f"{name} is already in use, so 'let' cannot give it a meaning{advice}")
        refuse_unused(self.builder, left, parameters, value)
        scope[name.value] = macro = Macro(parameters, value, dict(scope))
        self.names.abbreviated.add(name.value)
        return name.value, macro

    def abbreviate(self, line: Line, scope: Scope) -> None:
        """Read an outermost `let`, and list it in the outline unless it is of vectors."""
        name, macro = self.let(line, scope)
        if all(self.names.glossary.dimension(term) is None for term in (macro.value, *macro.parameters)):
            inner = scope | {parameter.value.name: Local(parameter) for parameter in macro.parameters}
            value = self.declarations.lowered(macro.value, inner, used=False)
            self.abbreviations[name] = Abbreviation(
                line.number, self.text(line.start, line.end), macro.parameters, value
            )

    def lowered(self, build: Callable[[Node, Scope], Term], node: Node, scope: Scope) -> Term:
        """What the builder makes of a node, as the kernel takes it."""
        return self.declarations.lowered(build(node, scope), scope)

    def define(self, line: Line, scope: Scope) -> Given:
        left, right = self.parts(line.start, line, "DEFINITION")
        name, indices, inner = self.head(left, scope)
        if not indices or not indices[0].integer or name in scope:
            raise self.error(name, "expected a new family, as in 'define H[k] = ...'; otherwise use 'let'")
        member, value = self.builder.term(left, inner), self.lowered(self.builder.term, right, inner)
        if any(given.defines and member.value in given.defines[1].symbols for given in self.given):
            raise self.error(name, f"an earlier definition already mentions {name}")
        refuse_unused(self.builder, left, indices, value)
        value = with_base_first(member, value)
        if value.derives:
            raise self.error(right, "a definition cannot hold diff; write the derivative out, or use 'let'")
        try:
            formula = definition(member, value)
        except Rejected as error:
            raise self.error(right, str(error)) from None
        self.names.assumed.append((self.source, position(name), formula))
        if line.looks_local:
            self.declared_under_steps.append(name)
        return Given(
            name.value, line.number, self.text(line.start, line.end), formula, defines=(member, value)
        )

    def step(self, line: Line, scope: Scope, taken: set[str]) -> Step:
        """Read a step. What it obtains is added to the scope, and its name to those that are taken."""
        written, start = label(self.source, line)
        obtains = line.keyword == "obtain"
        if line.keyword == "show":
            name, start = "show", line.start
        else:
            name = self.name(line, written, taken)
            self.step_names.add(name)
        tree, *hints = self.parts(start, line, "STEP")
        refuse_side_condition(self.source, tree)
        earlier = len(self.names.premises)
        stating, self.builder.stating = self.builder.stating, name == "show"
        formula = self.lowered(self.builder.formula, tree, scope)
        self.builder.stating = False
        supposed = self.names.premises[earlier:]
        if name == "show":
            self.refuse_obtained(line, formula, scope)
        binders = self.leading(tree, "exists" if obtains else "forall")
        if obtains and not binders:
            raise self.error(tree, "expected 'exists' after 'obtain NAME:'")
        named: Scope = {b.name.value: Local(b.variable, ends=b.ends) for b in binders}
        text = self.text(start, position(hints[0]) if hints else line.end)
        step = Step(
            name, line.number, text, formula, _variables(formula, binders, obtains, self.words), obtains
        )
        step = self.body(step, line, hints, dict(scope) if obtains else scope | named, set(taken))
        self.builder.stating = stating
        if tied := held_fixed(supposed, [inner.formula for _, inner in named_steps(step.steps)]):
            raise self.error(tree, tied[1])
        if obtains:
            self.names.assumed += [(self.source, position(tree), fact) for fact in supposed]
            for binder in binders:
                if binder.name in self.names.free:
                    raise self.error(binder.name, f"{binder.name} is already in use; obtain another name")
            scope |= named
        return step

    def leading(self, node: Any, word: str) -> list[Binder]:
        """The variables of the quantifiers that a formula begins with."""
        binders = []
        while isinstance(node, Tree):
            if node.data == "quantified" and node.children[0] == word:
                binders += self.builder.binders[position(node)]
            elif node.data != "group" and not (word == "forall" and is_implication(node)):
                break
            node = node.children[-1]
        return binders

    def body(self, step: Step, line: Line, hints: list[Any], scope: Scope, taken: set[str]) -> Step:
        steps = []
        for inner in line.inner:
            if inner.keyword == "by":
                hints += self.parts(inner.position, inner, "HINTS")
            elif inner.keyword == "let":
                self.let(inner, scope)
            else:
                steps.append(self.step(inner, scope, taken))
        for hint in [hint for listed in hints for hint in listed.children[1:]]:
            step = hinted(self, step, hint, scope)
        return replace(step, steps=tuple(steps))


def _variables(formula: Term, binders: list[Binder], obtains: bool, words: set[str]) -> tuple[Term, ...]:
    """A variable for each leading quantifier. Those that a `let` hides get names outside `words`.

    Any word of the block may be a free variable of a later line, which must not be taken for one of these.
    """
    variables = [binder.variable for binder in binders]
    count, rest = 0, formula
    while rest.op in (("exists",) if obtains else ("forall", "implies")):
        if rest.op == "implies":
            rest = rest.args[1]
            continue
        if count == len(variables):
            near = [symbol(word) for word in words if word.startswith(rest.hint)]
            variables.append(fresh(rest.hint, rest.value, formula, *variables, *near))
        ranged = index_range(rest, variables[count])
        rest = ranged[2] if ranged else body_at(rest, variables[count])
        count += 1
    return tuple(variables)
