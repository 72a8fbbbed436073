import os
import time
from dataclasses import replace
from pathlib import Path

import pytest

from deltaphi import proofs
from deltaphi.proofs import recheck, verify
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import bind, symbol
from deltaphi.proofs.language.layout import split_blocks
from deltaphi.proofs.library import verifying, worker
from deltaphi.proofs.library.shelf import Shelf, load
from deltaphi.proofs.prover import budget, scalar
from deltaphi.proofs.prover.outlines import steps
from deltaphi.reference.errors import InputError

SAMPLE = Path(__file__).parents[1] / "samples" / "version-1.proof"
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="only a forked worker inherits the fault")


@pytest.fixture
def verified(tmp_path):
    def run(text, **options):
        (tmp_path / "my.proof").write_text(text)
        return verify(tmp_path / "my.proof", **options)

    return run


def verdicts(theorem):
    return {step.name: step.verdict for step in theorem.steps}


def test_every_public_name_can_be_imported():
    assert [getattr(proofs, name).__name__ for name in proofs.__all__] == proofs.__all__


def test_the_stored_sample_is_proved_and_its_certificates_are_accepted(tmp_path):
    calls = []
    found = verify(SAMPLE, certificates=tmp_path / "out", progress=lambda *call: calls.append(call))
    assert found.passed
    assert calls[-1] == (4, 4)
    assert [(erratum.verdict, erratum.witness) for erratum in found.errata] == [("refuted", {"x": "0"})]
    proved = {path.name: recheck(path).statements[-1] for path in (tmp_path / "out").iterdir()}
    assert proved == {f"{read.name}.json": read.statement for read in proofs.read_outlines(SAMPLE)[:3]}


def test_a_name_verifies_that_theorem_alone():
    assert [(found.name, found.verdict) for found in verify("potential-method").theorems] == [
        ("potential-method", "proved")
    ]


def test_a_failed_step_gets_its_line_and_a_witness_and_later_steps_are_checked_without_it(verified):
    found = verified("theorem t\ngiven x >= 0\nstep a: x > 0\nstep b: 1/x != 0\nshow x + 1 > 0")
    (theorem,) = found.theorems
    assert [(step.line, step.verdict, step.witness) for step in theorem.steps] == [
        (3, "refuted", {"x": "0"}),
        (4, "undefined", {"x": "0"}),
        (5, "proved", None),
    ]
    assert (theorem.verdict, theorem.certificate, found.passed, found.faulty) == (
        "unknown",
        None,
        False,
        True,
    )


def test_a_nested_step_is_refuted_under_its_local_assumptions(verified):
    (theorem,) = verified("theorem t\nshow x >= 2 implies x > 0\n  step inner: x > 2").theorems
    assert theorem.steps[1].name == "show.inner"
    assert theorem.steps[1].witness == {"x": "2"}


def test_a_false_theorem_is_of_no_use_to_one_that_cites_it(verified):
    found = verified("theorem a\nshow x > 0\ntheorem b\nshow y > 0 by a(x = y)")
    assert [theorem.verdict for theorem in found.theorems] == ["refuted", "refuted"]


@pytest.mark.parametrize("claim", ["x > 5", "false"])
def test_contradictory_hypotheses_are_vacuous(verified, tmp_path, claim):
    found = verified(f"theorem t\ngiven x > 1\ngiven x^2 < 1\nshow {claim}", certificates=tmp_path)
    assert (found.theorems[0].verdict, found.passed, found.faulty) == ("vacuous", False, True)
    assert recheck(tmp_path / "t.json").text.startswith("vacuous: t")


def test_hypotheses_are_vacuous_where_the_proof_itself_finds_the_contradiction(verified):
    found = verified("""theorem t
      integer n
      given n >= 1 and w[0] == 1 and w[n] < 0
      given rises: forall i in 0..n: w[i + 1] == w[i] + 1
      step sign: forall i in 0..n: w[i] >= 0
        by induction on i, rises
      show w[n] > 100 by sign(n)""")
    assert found.theorems[0].verdict == "vacuous"


def test_hypotheses_are_vacuous_where_the_hints_of_show_lead_to_a_contradiction(verified):
    found = verified("""theorem t
      integer n
      given n >= 1 and w[1] > 2 and sum(i in 1..n: w[i]) == 1
      given forall i in 1..n: w[i] >= 0
      show x > 5 by term-below-sum(a = 1, b = n, f[i] = w[i])""")
    assert found.theorems[0].verdict == "vacuous"


def test_hypotheses_that_force_the_smallest_size_are_named(verified):
    text = (Path(__file__).parents[3] / "examples" / "graham" / "graham.proof").read_text()
    (theorem,) = verified(text.replace("machine[j]] <= L[j, i]", "machine[j]] < L[j, i]")).theorems
    assert theorem.verdict == "vacuous" and "the hypotheses force n = 0" in theorem.note
    assert theorem.to_json()["culprits"][-1]["text"].endswith("< L[j, i]")


def test_a_nested_step_helps_to_show_a_theorem_vacuous(verified):
    found = verified(
        """theorem t
      integer n
      given n >= 1 and w[0] == 1 and w[n] < 0
      given rises: forall i in 0..n: w[i + 1] == w[i]^3 + 1
      show x > 0 implies x >= 0
        step sign: forall i in 0..n: w[i] >= 0
          by induction on i, rises""",
        timeout=1,
    )
    assert found.theorems[0].verdict == "vacuous"


def test_a_failed_line_is_shown_as_it_was_read(verified):
    (step,) = verified("theorem t\nshow -x^2 >= 0 or x/2*y > 0 and y > 0").theorems[0].steps
    assert step.explanation(Path("my.proof"))[1] == "read as -x^2 >= 0 or (x/2*y > 0 and y > 0)"


def test_a_variable_that_a_let_hides_from_an_obtain_is_not_one_of_the_statement(verified):
    text = "theorem t\nlet P = exists real y: y > 0\nobtain a: exists real y: P by witness 0, witness 1\n"
    (theorem,) = verified(text + "show y1 > 0", timeout=0.2).theorems
    assert (theorem.verdict, verdicts(theorem)) == ("unknown", {"a": "proved", "show": "unknown"})


def test_a_variable_that_a_let_hides_from_a_step_is_not_one_of_the_steps_under_it(verified):
    text = (
        "theorem t\ninteger i1\nlet P = forall i in 1..3: i > 0\nshow forall i in 1..3: P\n  step b: i1 >= 1"
    )
    assert verdicts(verified(text).theorems[0])["show.b"] == "refuted"


@needs_fork
def test_only_a_certificate_of_the_statement_proves_a_theorem(verified, monkeypatch):
    def short_of_the_end(*arguments, honest=worker.prove_outline, **options):
        proof = honest(*arguments, **options)
        return replace(proof, certifiable=proof.certifiable[:-1])

    monkeypatch.setattr(worker, "prove_outline", short_of_the_end)
    assert verified("theorem t\nstep a: 1 > 0\nshow 2 > 0").theorems[0].verdict == "unknown"


@needs_fork
def test_a_nested_step_is_proved_only_if_its_proof_replays(verified, monkeypatch):
    def forge(theorem, formula):
        return Theorem([], formula, "conjoin", ())

    monkeypatch.setattr(steps.logic, "restated", forge)
    (theorem,) = verified("theorem t\nshow x > 0\n  step inner: x^2 >= 0", timeout=0.2).theorems
    assert verdicts(theorem) == {"show": "refuted", "show.inner": "unknown"}


def test_a_step_about_a_definition_without_a_value_is_not_proved(verified):
    text = "theorem t\ndefine H[k] = 1/k\ndefine G[k] = 0*H[k]\nstep a: G[0] == 0\nstep b: 1 > 0\nshow true"
    (theorem,) = verified(text, timeout=0.1).theorems
    assert verdicts(theorem) == {"a": "unknown", "b": "proved", "show": "unknown"}
    assert "definition of H may lack a value" in theorem.steps[0].note


def test_a_hypothesis_past_the_kernels_limits_leaves_the_theorem_open(verified):
    (theorem,) = verified("theorem t\ngiven x^500*x^500 > 0\nshow 1 > 0", timeout=0.1).theorems
    assert theorem.verdict == "unknown"
    assert "degree is over the limit" in theorem.steps[0].note


@needs_fork
def test_a_worker_that_dies_on_a_hypothesis_leaves_the_theorem_open(verified, monkeypatch):
    monkeypatch.setattr(steps, "assumption", lambda _: os._exit(1))
    (theorem,) = verified("theorem t\ngiven x > 0\nshow 1 > 0").theorems
    assert (theorem.verdict, theorem.steps[0].note[:8]) == ("unknown", "stopped:")


@needs_fork
def test_a_witness_respects_an_obtain_that_was_stopped(verified, monkeypatch):
    def establish(statement, theorem, honest=steps.establish):
        return os._exit(1) if statement.name == "a" else honest(statement, theorem)

    monkeypatch.setattr(steps, "establish", establish)
    text = "theorem t\nobtain a: exists k in 1..3: k > 1 by witness 2\nstep b: k > 2\nshow true"
    assert verified(text, timeout=0.2).theorems[0].steps[1].witness == {"k": "2"}


def test_a_proved_theorem_shows_a_point(verified):
    assert verified("theorem t\ngiven 2*x == 3\nshow x > 0").theorems[0].point == {"x": "3/2"}


def test_trust_is_listed_for_every_theorem_that_rests_on_it(verified):
    text = "theorem a\ntrust sign: x > 0\nshow x >= 0\ntheorem b\nshow 1 >= 0 by a(x = 1)\n"
    found = verified(text + "theorem c\nshow true by b")
    assert [theorem.assumptions for theorem in found.theorems] == [
        ("sign: x > 0",),
        *[("a/sign: x > 0",)] * 2,
    ]


@pytest.mark.parametrize(
    ("printed", "repaired", "verdict", "passed"),
    [
        ("1/x^2 > 0", "x^2 >= 0", "undefined", True),
        ("x^2 >= 0", "x^2 >= 0", "proved", False),
        ("x^2 > 0", "x^2 >= 1", "refuted", False),
    ],
)
def test_an_erratum_must_fail_and_its_repair_must_hold(verified, printed, repaired, verdict, passed):
    found = verified(f"erratum bad\nrepair good\nshow {printed}\ntheorem good\nshow {repaired}")
    assert (found.errata[0].verdict, found.passed, found.faulty) == (verdict, passed, not passed)


def test_theorems_of_one_name_get_a_certificate_each(verified, tmp_path):
    verified("theorem t\nshow 1 > 0\ntheorem T\nshow 2 > 0", certificates=tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["T~2.json", "t.json"]


def test_a_theorem_that_fails_does_not_hand_its_file_to_another(verified, tmp_path):
    found = verified("theorem t\nshow 1 < 0\ntheorem T\nshow 2 > 0", certificates=tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["T~2.json"] and not found.stale


@needs_fork
def test_nothing_is_proved_if_the_kernel_refuses_the_certificate(verified, monkeypatch):
    def refuse(*_):
        raise Rejected("no")

    monkeypatch.setattr(worker, "certify", refuse)
    found = verified("theorem t\nstep a: 1 > 0\nshow 2 > 0")
    assert (found.theorems[0].verdict, found.passed, found.faulty) == ("unknown", False, False)
    assert verdicts(found.theorems[0]) == {"a": "unknown", "show": "unknown"}


@needs_fork
@pytest.mark.parametrize(
    ("fault", "stuck", "other"),
    [
        (lambda: time.sleep(1000), "a", "show"),
        (lambda: os._exit(1), "show", "a"),
        (lambda: 1 / 0, "a", "show"),
    ],
    ids=["hang", "death", "exception"],
)
def test_a_step_that_overruns_or_crashes_is_stopped_and_the_rest_go_on(
    verified, monkeypatch, fault, stuck, other
):
    def establish(statement, theorem, honest=steps.establish):
        return fault() if "hard" in repr(statement.claim) else honest(statement, theorem)

    monkeypatch.setattr(steps, "establish", establish)
    monkeypatch.setattr(budget, "_CROWDING", 1)
    claims = {stuck: "hard^2 >= 0", other: "1 > 0"}
    found = verified(
        f"theorem t\nstep a: {claims['a']}\nshow {claims['show']}\ntheorem u\nshow true", timeout=0.1
    )
    assert [theorem.verdict for theorem in found.theorems] == ["unknown", "proved"]
    assert verdicts(found.theorems[0]) == {stuck: "unknown", other: "proved"}
    assert any(step.note.startswith("stopped: ") for step in found.theorems[0].steps)


@pytest.mark.parametrize("options", [{"timeout": 0}, {"timeout": float("nan")}, {"jobs": 0}])
def test_a_senseless_limit_is_refused(options):
    with pytest.raises(InputError, match="must be"):
        verify("potential-method", **options)


def test_a_plainly_false_step_is_refuted_without_the_dear_search(tmp_path, monkeypatch):
    (tmp_path / "my.proof").write_text("theorem t\n  given x > 0\n  show log(x) >= x - 1\n")
    (entry,) = load(tmp_path / "my.proof")
    monkeypatch.setattr(scalar, "prove", lambda *_: pytest.fail("the prover was asked"))
    assert worker.Examiner(worker.Options(5), {}, lambda _: None).theorem(entry).verdict == "refuted"


CHAIN = """theorem t
  given x > 1
  step a: x > 0
  step b: x^2 > 4
  step c: x^2 > 3 by b
  show x > 0
theorem u
  show 1 > 0"""


@pytest.mark.parametrize(
    ("selection", "listed", "passed"),
    [("u", ["show"], True), ("t::a", ["a"], True), ("t::b", ["b"], False), ("t::show", ["show"], True)],
)
def test_one_theorem_or_one_step_of_a_file_is_verified_alone(tmp_path, selection, listed, passed):
    (tmp_path / "my.proof").write_text(CHAIN)
    found = verify(f"{tmp_path / 'my.proof'}::{selection}")
    assert ([step.name for step in found.theorems[0].steps], found.passed) == (listed, passed)


def test_one_step_does_not_pass_on_hypotheses_that_never_hold(tmp_path):
    (tmp_path / "my.proof").write_text(CHAIN.replace("x > 1", "1 < x < 0"))
    assert verify(f"{tmp_path / 'my.proof'}::t::a").theorems[0].verdict == "vacuous"
    with pytest.raises(InputError, match="t has no step named 'z'"):
        verify(f"{tmp_path / 'my.proof'}::t::z")


def test_the_text_of_a_file_is_verified_and_each_report_is_given_in_order():
    told = []
    found = verify(CHAIN, each=told.append)
    assert told == list(found.theorems) and [theorem.verdict for theorem in told] == ["unknown", "proved"]


def test_a_step_that_follows_from_an_open_one_rests_on_it_and_the_open_goal_has_the_files_names():
    text = """theorem t
      integer n, k
      given n >= 1
      let S = sum(i in 1..n: i)
      step hard: S >= 0 and k^2 != 2*S^2
      show k^2 - 2*S^2 != 0 by hard"""
    hard, show = verify(text, timeout=0.3).theorems[0].steps
    assert (show.verdict, show.rests_on) == ("unknown", ("hard",))
    assert "S" in hard.note and "sum" not in hard.note


def test_each_worker_starts_on_its_own_stretch_and_then_helps_from_the_end():
    assert verifying._orders([0, 1, 2, 5], 2) == [[0, 1, 5, 2, 1, 0], [2, 5, 5, 2, 1, 0]]


def test_no_progress_is_told_after_the_last_report():
    told = []
    verify("theorem t\nshow x^2 >= 0", progress=lambda *call: told.append(call), each=told.append)
    assert told[-2] == (1, 1)
    assert told[-1].name == "t"


@needs_fork
def test_a_failed_line_keeps_the_name_of_its_index_though_the_prover_uses_another(verified, monkeypatch):
    def renaming(*arguments):
        index = symbol("_i", integer=True)
        bind("sum", index, 1, symbol("T", integer=True), symbol("paid", index))
        return steps.prove_outline(*arguments)

    monkeypatch.setattr(worker, "prove_outline", renaming)
    (step,) = verified("theorem t\ninteger T\nshow sum(t in 1..T: paid[t]) <= 1").theorems[0].steps
    assert step.read == "sum(t in 1..T: paid[t]) <= 1"


@needs_fork
def test_with_no_target_the_library_is_verified_with_its_theorems_first(tmp_path, monkeypatch):
    text = "erratum slip\nshow x > 0\nrepair mended\ntheorem mended\nshow x^2 >= 0\ntheorem last\nshow 1 < 2"
    shelf = Shelf(split_blocks(text, Path("small.proof")))
    monkeypatch.setattr(verifying, "library", lambda: shelf)
    told = []
    assert verify(certificates=tmp_path, each=told.append, jobs=2).passed
    assert [report.name for report in told] == ["mended", "last", "slip"]
    (tmp_path / "last.json").write_text('{"notes": 1}')
    with pytest.raises(InputError, match=r"last\.json"):
        verify(certificates=tmp_path)
