import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=[*QUIET.split(), "--disable-sync"])


@pytest.fixture
def tab(browser, page, tmp_path):
    page.save(tmp_path / "report.html")
    tab = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
    requested = []
    tab.on("request", lambda request: requested.append(request.url))
    tab.set_default_timeout(0)
    tab.goto((tmp_path / "report.html").as_uri())
    yield tab
    assert requested == [(tmp_path / "report.html").as_uri()]
    tab.close()


def box(tab, selector):
    assert tab.locator(selector).count()
    return tab.locator(selector).first.bounding_box()


def test_a_users_markup_is_shown_as_text(tab, markup):
    assert tab.locator("script, img").count() == 0
    assert tab.locator("#trusting .comment").all_text_contents() == [markup]
    assert "<i>&mine.proof" in tab.title()


def test_steps_unfold_as_they_are_nested_and_citations_lead_to_lemmas(tab):
    proof = tab.locator("#trusting .proof")
    outer, inner = proof.locator("details.step > summary").all()
    citation = proof.locator("a[href='#helper']")
    for control, hidden in ((proof.locator("> summary"), outer), (outer, inner), (inner, citation)):
        assert control.is_visible() and not hidden.is_visible()
        control.click()
    assert citation.is_visible() and not tab.locator("#helper").is_visible()
    citation.click()
    assert tab.locator("#helper").is_visible()


def test_failures_and_trust_need_no_click(tab):
    assert tab.locator("#trusting .trusted").is_visible()
    alerts = tab.locator("#broken .alert").all()
    assert len(alerts) == 3 and all(alert.is_visible() for alert in alerts)


def test_a_link_to_a_step_unfolds_what_hides_it(tab):
    step = tab.locator("[id='trusting::outer.inner']")
    assert not step.is_visible()
    tab.evaluate("location.hash = 'trusting::outer.inner'")
    assert step.is_visible()


def test_printing_shows_what_is_folded(tab):
    hidden = "[...document.querySelectorAll('math')].filter(piece => !piece.checkVisibility()).length"
    assert tab.evaluate(hidden) > 10
    tab.emulate_media(media="print")
    assert tab.evaluate(hidden) == 0


@pytest.mark.parametrize("width", [390, 1280])
def test_long_formulas_break_and_none_is_cut(browser, long_page, width):
    tab = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
    tab.set_content(long_page.html.replace("<details", "<details open"), timeout=0)
    found = tab.evaluate(Path(__file__).with_name("layout.js").read_text())
    tab.close()
    assert found["broken"] and found["cut"] == found["disordered"] == []


def test_fractions_are_stacked_and_charts_are_drawn(tab):
    fraction = "#logarithm-fact-for-a-gain mfrac > :"
    assert box(tab, f"{fraction}first-child")["y"] < box(tab, f"{fraction}last-child")["y"]
    assert box(tab, "#halving .s1 path")["height"] > 50


def test_an_erratum_is_side_by_side_when_wide_and_nothing_overflows_when_narrow(tab):
    parts = [f"#slip .{part}" for part in ("printed", "breaks", "repair")]
    assert len({box(tab, part)["y"] for part in parts}) == 1
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert len({box(tab, part)["x"] for part in parts}) == 1
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
