import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import product
from math import isnan, log

import pytest

from deltaphi.cli.reporting import report
from deltaphi.cli.reporting.articles import _status
from deltaphi.cli.reporting.charts import Chart, Series
from deltaphi.cli.reporting.exhibits import exhibits
from deltaphi.cli.reporting.showcases import library_showcase
from deltaphi.cli.reporting.sides import sides_chart
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.library.passages import expose
from deltaphi.proofs.library.shelf import library, load
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.errors import InputError

MAIN = [name for exhibit in exhibits() for name in exhibit.theorems]


def test_theorems_lead_and_lemmas_come_last(page):
    order = re.findall(r'<article id="([^"]+)" class="(\w+)"', page.html)
    assert [name for name, kind in order if kind == "theorem"] == ["trusting", "broken", "detour", "halving"]
    assert [kind for _, kind in order[4:]] == ["erratum"] * 2 + ["lemma"] * (len(order) - 6)


def test_each_status_is_the_verifiers(page):
    shown = dict(re.findall(r'<h3><a [^>]*>(\S+)</a> <span class="badge \w+">([^<]+)', page.html))
    found = page.verification
    verdicts = {item.name: item.verdict for item in (*found.theorems, *found.errata)}
    assert verdicts["detour"] == "unknown"
    assert {name: shown[name] for name in verdicts} == verdicts | {"detour": "step refuted"}
    assert (shown["trusting"], shown["broken"], shown["slip"]) == ("proved", "refuted", "refuted")


def test_let_names_and_comments_inside_a_proof_stay(page):
    assert "<mi>gap</mi>" in page.html and "Squares first." in page.html


def test_every_link_leads_to_one_place_although_names_repeat(tmp_path):
    path = tmp_path / "twin.proof"
    path.write_text("theorem potential-method\n  show 1 > 0\n")
    html = report(path, "potential-method", jobs=1).html
    places = re.findall(r' id="([^"]+)"', html)
    assert len(set(places)) == len(places) and "potential-method~2::show" in places
    assert set(re.findall(r'href="#([^"]+)"', html)) == set(places)


def article(page, name):
    return page.html.partition(f'<article id="{name}"')[2].partition("</article>")[0]


def plain(html):
    return re.sub(r"<[^>]*>|\s", "", html)


def test_the_list_of_failures_leads_to_the_first_step_at_fault(page):
    listed = page.html.partition("These need attention")[2].partition("</div>")[0]
    assert re.findall(r'Step <a href="#([^"]+)"', listed) == ["broken::outer.wrong", "detour::wrong"]


def test_a_theorem_left_open_by_a_false_lemma_says_so(page):
    found = {theorem.name: theorem for theorem in page.verification.theorems}
    left_open = replace(found["trusting"], verdict=Verdict.UNKNOWN)
    assert _status(left_open, [found["broken"]]) == ("lemma fails", "refuted")
    assert _status(left_open, [found["helper"]]) == ("unknown", "unknown")


def test_one_theorem_brings_its_lemmas_and_errata_but_counts_as_verify_does(long_page):
    page = report("one-minus-x", jobs=1)
    assert page.verification.summary == "theorems proved: 1 of 1"
    assert 'href="#equation-1"' in article(page, "one-minus-x") and "Instead" in article(page, "equation-1")
    page = long_page
    for name, other in (("set-cover", "theorem-3.1"), ("set-cover", "cover-price")):
        assert f'href="#{other}"' in article(page, name) and f'href="#{name}"' in article(page, other)


def test_one_step_is_refused_since_its_verdict_is_not_that_of_the_claim():
    with pytest.raises(InputError, match="whole theorems"):
        report("halving::amortised")


def test_each_erratum_of_the_library_says_what_holds_instead():
    errata = [block for block in library().blocks.values() if block.head.keyword == "erratum"]
    assert errata and all(". Instead " in " ".join(block.head.comment.split()) for block in errata)


def test_a_long_repair_shows_only_its_bound(long_page):
    repair = article(long_page, "theorem-3.1").partition('class="repair"')[2]
    assert repair.count('class="maths"') == 1 and "ALG≤2log(m+1)·OPT+allowance" in plain(repair)


def test_a_claim_shows_its_bound_in_place_and_its_potential_is_explained(page):
    opening = plain(article(page, "halving").partition("<figure>")[0])
    assert "ALG≤log2(n)" in opening and "bound" not in opening and "Wt≔" in opening
    assert "bound≔log2(n)" in plain(article(page, "halving").partition("part proof")[2])


@pytest.mark.parametrize("claim", ["x <= bound and bound <= x^2 + 2", "x <= 2*bound", "bound >= x"])
def test_a_bound_keeps_its_definition_unless_it_only_ends_the_claim(claim):
    (entry,) = load(f"theorem t\n  let bound = x + 1\n  show {claim}\n")
    shown = expose(entry, {})
    assert shown.headline == [] and [line.name for line in shown.where] == ["bound"]


def test_a_step_that_waits_for_another_links_to_it(page):
    assert 'once this is proved: <a href="#detour::wrong">' in article(page, "detour")


def test_an_erratum_that_needs_an_instance_shows_it_with_both_sides_counted_from_1(long_page):
    witness = long_page.html.partition('class="breaks"')[2].partition('class="repair"')[0]
    assert "The left side is" in witness and "<tr><td>1</td><td>1, 2</td></tr>" in witness


def test_the_leading_theorems_are_the_librarys_and_each_is_listed_once():
    assert len(set(MAIN)) == len(MAIN) > 17 and set(MAIN) <= set(library().blocks)


def test_no_hypothesis_of_the_library_is_left_out_of_a_statement():
    for entry in map(library().entry, library().blocks):
        shown = [line for line in expose(entry, {}).setting if line.keyword in ("given", "trust")]
        assert len(shown) == sum(given.defines is None for given in entry.outline.given)


@pytest.mark.parametrize("name", [name for name in MAIN if name in (*ALGORITHMS, "softmax-doubling")])
def test_an_algorithms_charts_add_up_to_its_cost_and_stay_under_the_bound(name):
    shown = library_showcase(library().entry(name))
    run = shown.charts[0]
    assert shown.audit.checks and not shown.audit.failed
    assert run.series[0].values[-1] == pytest.approx(float(shown.audit.run.cost.lower))
    sign = -1 if shown.audit.run.algorithm.problem.maximise else 1
    for chart in shown.charts:
        assert chart.across and chart.up and not any(isnan(line.values[-1]) for line in chart.series)
        for bound, line in product([line for line in chart.series if line.dashed], chart.series):
            pairs = zip(line.values, bound.values, strict=True)
            assert not any(sign * (value - limit) > 1e-9 for value, limit in pairs)
    assert run.series[1].dashed and shown.charts[1].series[1].dashed


def test_a_chart_of_weighted_majority_shows_the_factor_on_the_optimum():
    chart = library_showcase(library().entry("weighted-majority")).charts[-1]
    assert chart.positions[-1] == 40 and chart.series[0].values == [2 * best for best in chart.positions]


def test_halving_is_forced_up_to_its_bound():
    _, sweep, potential = library_showcase(library().entry("halving")).charts
    assert potential.series[0].values == pytest.approx([0, -1, -2, -3, -4, -5, -6])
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
    ticks = Chart("", "x", "y", [0, 1], [Series("y", values)]).y.ticks()
    assert 2 <= len(ticks) == len({name for _, name in ticks}) <= 7


@pytest.mark.parametrize(("show", "code"), [("x^2 >= 0", 0), ("x^2 > 0", 1)])
def test_the_command_writes_the_page_without_matplotlib_and_exits_as_verify_does(tmp_path, show, code):
    (tmp_path / "one.proof").write_text(f"theorem one\n  show {show}\n")
    plain = "import sys; sys.modules['matplotlib'] = None; from deltaphi.cli.main import main; main()"
    command = [sys.executable, "-c", plain, "report", "one.proof", "equation-1", "--output", "page.html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == code and done.stdout.endswith("wrote page.html\n")
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_command_prints_the_json_of_verify(deltaphi, tmp_path):
    done = deltaphi("report", "one-minus-x", "--output", "page.html", "--json", cwd=tmp_path)
    assert [theorem["verdict"] for theorem in json.loads(done.stdout)["theorems"]] == ["proved"]


@pytest.mark.parametrize(
    ("output", "cause"), [("no/page.html", "folder that exists"), ("a.proof", "proof file")]
)
def test_a_bad_output_is_refused_before_anything_is_read(deltaphi, tmp_path, output, cause):
    done = deltaphi("report", "missing.proof", "--output", output, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr
