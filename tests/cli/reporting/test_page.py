import re
import subprocess
import sys
from math import isnan, log

import pytest

from deltaphi.cli.reporting import report
from deltaphi.cli.reporting.charts import Chart, Series
from deltaphi.cli.reporting.exhibits import exhibits
from deltaphi.cli.reporting.showcases import library_showcase
from deltaphi.cli.reporting.sides import sides_chart
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.library.passages import expose
from deltaphi.proofs.library.shelf import library
from deltaphi.reference.catalogue import ALGORITHMS

MAIN = [name for exhibit in exhibits() for name in exhibit.theorems]


def test_theorems_lead_and_lemmas_come_last(page):
    order = re.findall(r'<article id="([^"]+)" class="(\w+)"', page.html)
    assert [name for name, kind in order if kind == "theorem"] == ["trusting", "broken", "halving"]
    assert [kind for _, kind in order[3:]] == ["erratum", "erratum", "lemma", "lemma"]


def test_each_status_is_the_verifiers(page):
    shown = dict(re.findall(r'<h3>(\S+) <span class="badge (\w+)"', page.html))
    found = page.verification
    assert shown == {item.name: item.verdict for item in (*found.theorems, *found.errata)}
    assert (shown["trusting"], shown["broken"], shown["slip"]) == ("proved", "refuted", "refuted")


def test_let_names_and_comments_inside_a_proof_stay(page):
    assert "<mi>gap</mi>" in page.html and "Squares first." in page.html


def test_every_link_leads_to_one_place_although_names_repeat(tmp_path):
    path = tmp_path / "twin.proof"
    path.write_text("theorem potential-method\n  show 1 > 0\n")
    html = report(path, "potential-method", jobs=1).html
    places = re.findall(r' id="([^"]+)"', html)
    assert len(set(places)) == len(places) == 3
    assert set(re.findall(r'href="#([^"]+)"', html)) == set(places)


def test_an_erratum_that_needs_an_instance_shows_it_with_both_sides():
    html = report("theorem-3.1", jobs=1).html
    witness = html.partition('class="breaks"')[2].partition('class="repair"')[0]
    assert "The left side is" in witness and "<tr><th>sets</th><td>2</td></tr>" in witness


def test_seventeen_theorems_lead_the_library():
    assert len(set(MAIN)) == 17 and set(MAIN) <= set(library().blocks)


def test_no_hypothesis_of_the_library_is_left_out_of_a_statement():
    for entry in map(library().entry, library().blocks):
        shown = [line for line in expose(entry, {}).setting if line.keyword in ("given", "trust")]
        assert len(shown) == sum(given.defines is None for given in entry.outline.given)


@pytest.mark.parametrize("name", [name for name in MAIN if name in (*ALGORITHMS, "softmax-doubling")])
def test_an_algorithms_charts_add_up_to_its_cost_and_stay_under_the_bound(name):
    shown = library_showcase(library().entry(name))
    run, sweep = shown.charts
    assert shown.audit.checks and not shown.audit.failed
    assert run.series[0].values[-1] == pytest.approx(float(shown.audit.run.cost.lower))
    assert not any(isnan(value) for line in run.series for value in line.values[1:])
    for chart in (run, sweep):
        cost, bound = chart.series[:2]
        pairs = list(zip(cost.values, bound.values, strict=True))
        if shown.audit.run.algorithm.problem.maximise:
            # A gain need only reach its bound by the end of a run.
            pairs = [pair[::-1] for pair in (pairs if chart is sweep else pairs[-1:])]
        assert all(low <= high + 1e-9 for low, high in pairs)


def test_halving_is_forced_up_to_its_bound():
    run, sweep = library_showcase(library().entry("halving")).charts
    assert run.series[-1].values == pytest.approx([0, -1, -2, -3, -4, -5, -6])
    assert [line.values for line in sweep.series] == [pytest.approx([1, 2, 3, 4, 5, 6])] * 2


def test_both_sides_are_drawn_inside_the_domain_and_the_witness_is_marked():
    chart = sides_chart(parse_claim("0 <= log(1 + x) <= x - x^2", ["0 <= x <= 1/2"]), {"x": "1/4"})
    assert (chart.positions[0], chart.positions[chart.marked], chart.positions[-1]) == (0, 0.25, 0.5)
    assert chart.series[0].values == pytest.approx([log(1 + x) for x in chart.positions])
    assert chart.series[1].values == pytest.approx([x - x * x for x in chart.positions])


def test_a_tiny_domain_is_still_drawn():
    chart = sides_chart(parse_claim("x^2 >= x", ["0 < x < 1e-6"]), {"x": "1/10000000"})
    assert chart.positions[0] > 0 and chart.positions[-1] <= 1e-6 and len(chart.positions) > 50


def test_a_side_has_a_gap_where_it_has_no_value():
    chart = sides_chart(parse_claim("1/x <= 100"), {"x": "0"})
    assert isnan(chart.series[0].values[chart.marked])
    assert chart.path(chart.series[0]).count("M") == 2


@pytest.mark.parametrize(
    ("claim", "witness"),
    [("1 > 2", {}), ("a[1] > 0", {"a[1]": "0"}), ("x > 0 or x < 0", {"x": "0"}), ("x < 0", {"x": "10^400"})],
)
def test_what_cannot_be_drawn_gets_no_chart(claim, witness):
    assert sides_chart(parse_claim(claim), witness) is None


@pytest.mark.parametrize("values", [[0, 0], [1e-200, 2e-200], [1e90, 1e90], [-3, 7], [1, 1 + 1e-8]])
def test_an_axis_has_a_few_distinct_ticks_whatever_its_range(values):
    ticks = Chart("", "x", [0, 1], [Series("y", values)]).y.ticks()
    assert 2 <= len(ticks) == len({name for _, name in ticks}) <= 7


@pytest.mark.parametrize(("show", "code"), [("x^2 >= 0", 0), ("x^2 > 0", 1)])
def test_the_command_writes_the_page_without_matplotlib_and_exits_as_verify_does(tmp_path, show, code):
    (tmp_path / "one.proof").write_text(f"theorem one\n  show {show}\n")
    plain = "import sys; sys.modules['matplotlib'] = None; from deltaphi.cli.main import main; main()"
    command = [sys.executable, "-c", plain, "report", "one.proof", "equation-1", "--output", "page.html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == code and done.stdout.endswith("wrote page.html\n")
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("output", "cause"), [("no/page.html", "folder that exists"), ("a.proof", "proof file")]
)
def test_a_bad_output_is_refused_before_anything_is_read(deltaphi, tmp_path, output, cause):
    done = deltaphi("report", "missing.proof", "--output", output, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr
