"""The page, in a real browser."""

import shutil
import subprocess

import pytest

from adaboost_ref import AdaBoost, AdaBoostR2, RealAdaBoost, Tree, load_example
from adaboost_ref.explain import explain
from adaboost_ref.inputs.features import Frame
from tests.reports.test_regions import noisy
from tests.support import ROOT, absent, line, peer, random_data

MARKUP = "<img src=x onerror=alert(1)>&amp;\"'"

# The texts in a figure that leave it, or that lie on one another.
CLASHES = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map(
    text => [text.textContent, text.getBoundingClientRect()]);
  const shared = (a, b, low, high) =>
    Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  return texts.filter(([, a], i) =>
    shared(a, frame, "left", "right") < a.width - 1
    || shared(a, frame, "top", "bottom") < a.height - 1
    || texts.slice(0, i).some(([, b]) =>
      shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 4)
  ).map(([words]) => words);
})"""


def page_of(name, n_rounds=3):
    data = load_example(name)
    return explain(data.X, data.y, model=AdaBoost(n_rounds)).html()


PAGES = {
    "ten-points": lambda: page_of("ten-points"),
    "li-hang": lambda: page_of("li-hang"),
    "breast-cancer": lambda: page_of("breast-cancer", 100),
    "zero-vote": lambda: page_of("zero-vote"),
    "perfect": lambda: explain(*line("-+")).html(),
    "three-classes": lambda: explain(*random_data(0, 20, 2, 9, "abc")).html(),
    "real-trees": lambda: explain(model=RealAdaBoost(2, learner=Tree(2))).html(),
    "noisy": lambda: explain(*noisy(300), model=AdaBoost(30), test=noisy(99)).html(),
    "markup": lambda: explain(Frame([MARKUP], [[0], [1], [2]]), [MARKUP, *"bc"]).html(),
    "r2": lambda: explain(line("+" * 9)[0], range(9), model=AdaBoostR2(2)).html(),
}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or absent("chromium is not on the PATH")
    with peer("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    """Offline, and failed by any attempt to fetch."""
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert requests == []


@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_clipped_or_overlaps(tab, name):
    html = PAGES[name]()
    assert "<script" not in html
    tab.set_content(html)
    for media, width in ("screen", 360), ("screen", 1200), ("print", 680):
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 800})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert tab.evaluate(CLASHES) == []


def test_the_nu_validator_has_no_complaint(tmp_path):
    jar = ROOT / ".venv" / "peers" / "vnu.jar"
    if not (jar.exists() and shutil.which("java")):
        absent("java or the Nu validator is absent; .ci/peers installs the validator")
    for name, page in PAGES.items():
        (tmp_path / f"{name}.html").write_text(page(), encoding="utf-8")
    command = ["java", "-Xss8m", "-jar", jar, "--Werror", *tmp_path.iterdir()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_panel_rings_the_wrong_points_and_sizes_them_by_weight(tab):
    tab.set_content(page_of("ten-points"))
    *rounds, combined = tab.locator(".beside svg").all()
    assert [panel.locator(".ring").count() for panel in rounds] == [3, 3, 3]
    assert combined.locator(".ring").count() == 0
    points = rounds[1].locator("circle:not(.ring)").all()
    radii = [float(point.get_attribute("r")) for point in points]
    assert (max(radii) / min(radii)) ** 2 == pytest.approx(14 / 6, rel=0.05)
    assert "return ln((1 - e) / e) / 2" in tab.inner_text("body")


def test_dark_mode_turns_the_page_over(tab):
    tab.set_content(page_of("li-hang"))
    for scheme, is_dark in ("light", False), ("dark", True):
        tab.emulate_media(color_scheme=scheme)
        paper, ink = tab.locator(".page").evaluate(
            """page => ["backgroundColor", "color"].map(
                name => +getComputedStyle(page)[name].match(/[0-9]+/)[0])"""
        )
        assert (paper < ink) == is_dark and abs(paper - ink) > 200


@pytest.mark.parametrize("labels", [[MARKUP, "b", "b"], [MARKUP, "b", "c"]])
def test_names_and_labels_stay_text(tab, labels):
    tab.set_content(explain(Frame([MARKUP], [[0], [1], [2]]), labels).html())
    assert tab.locator("img").count() == 0
    assert MARKUP in tab.inner_text("body")


def test_a_large_run_is_a_small_page_that_says_what_it_leaves_out():
    html = page_of("breast-cancer", 100)
    assert len(html.encode()) < 1_000_000
    assert "no pictures of the rounds" in html and "first 3 of the 100" in html
