import re
from dataclasses import replace
from fractions import Fraction

from deltaphi.adversaries import Falsification, attack
from deltaphi.reference import FlowTimeInstance, load_algorithm, run
from deltaphi.reference.display import fields

JOBS = FlowTimeInstance([0, 1], [3, 1])


def cells(html):
    return dict(re.findall(r"<th [^>]*>(.*?)</th><td [^>]*>(.*?)</td>", html))


def test_a_run_is_a_table_with_typeset_fractions():
    result = run("round-robin", JOBS)
    shown = cells(result._repr_html_())
    assert (shown["cost"], shown["optimum"]) == ("6", "5") and "regret" not in shown
    assert "<mfrac><mn>6</mn><mn>5</mn></mfrac>" in shown["ratio"]
    assert cells(result.optimum._repr_html_())["optimum"] == "5"


def test_an_attack_and_a_falsification_are_tables():
    found = attack("halving", size=8)
    assert cells(found._repr_html_())["cost"] == "3"
    assert found._repr_html_() in Falsification(found.algorithm, "cost <= 2", found, 1, 0, None)._repr_html_()


def test_text_is_escaped():
    html = run(replace(load_algorithm("srpt"), name="<script>"), JOBS)._repr_html_()
    assert cells(html)["algorithm"] == "&lt;script&gt;"


def test_a_very_long_number_is_abbreviated():
    assert cells(fields({"x": Fraction(10**5000, 3)})) == {"x": "about 3.333333333e+4999"}
