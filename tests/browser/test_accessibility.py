"""WCAG 2.2 AA on every page's main views: light and dark, on a phone and on a projector."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from bpnn.ui.framework.navigation import PAGES
from tests.support.browser import settle
from tests.support.tours import tour

PHONE, PROJECTOR = {"width": 360, "height": 640}, {"width": 1280, "height": 720}
WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
VIOLATIONS = """async (runOnly) => (await axe.run({ runOnly, resultTypes: ["violations"] })).violations
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 150)} ${node.failureSummary}`))"""
AT_REST = """async () => { for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
  for (const one of document.getAnimations()) if (one.effect.getComputedTiming().endTime < Infinity) one.finish(); }"""
THEME_IS = "scheme => getComputedStyle(document.querySelector('[data-testid=stApp]')).colorScheme == scheme"
# axe lets a small target pass if nothing is near it. A thumb does not. Exempt are words in a sentence, what is
# unseen until it has the focus, and the arrow of a list that opens wherever it is tapped.
SMALL_TARGETS = """() => [...document.querySelectorAll("button, a[href], input, textarea, summary, [role=button]")]
  .filter((one) => one.checkVisibility({ visibilityProperty: true }))
  .filter((one) => !one.matches("p *, .prose *, [type=file], [href='#stMain'], [aria-haspopup][tabindex='-1']"))
  .map((one) => one.closest("label, [data-testid=stSlider]") ?? one)
  .filter((one) => { const { width, height } = one.getBoundingClientRect(); return Math.min(width, height) < 23.9; })
  .map((one) => `under 24 px: ${one.outerHTML.slice(0, 200)}`)"""
WITHOUT_WORDS = """() => [...document.querySelectorAll(".chart, svg.network:not(.one-neuron), .grid[role=img]")]
  .filter((one) => !(one.ariaLabel && /\\d|Layers/.test(one.getAttribute("aria-description"))))
  .map((one) => `no text equivalent: ${one.outerHTML.slice(0, 150)}`)"""
TOO_WIDE = """() => { const { scrollWidth, clientWidth } = document.querySelector("[data-testid=stMain]");
  return scrollWidth > clientWidth ? [`${scrollWidth} px wide`] : []; }"""


def faults(page, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.wait_for_selector("[data-testid=stExpandSidebarButton]", state="attached" if size == PHONE else "detached")
    page.wait_for_function(THEME_IS, arg=scheme)
    page.evaluate("document.querySelector('[data-testid=stMain]').scrollTo(0, 0)")
    page.wait_for_selector("[data-waiting]", state="detached")  # Descent opens playing, with its working dimmed
    page.evaluate(AT_REST)
    yield from page.evaluate(VIOLATIONS, WCAG)
    for check in (SMALL_TARGETS, WITHOUT_WORDS, TOO_WIDE):
        yield from page.evaluate(check)


@pytest.mark.parametrize("name", PAGES)
def test_no_view_has_a_fault(visit, server, name):
    """Each view is seen at both sizes, one of them light and one dark. Changing either is slow, so they take turns."""
    page, found = visit(f"{server.url}/{name.replace('home', '')}"), {}
    looks = list(
        zip((PROJECTOR, PHONE), ("light", "dark") if list(PAGES).index(name) % 2 else ("dark", "light"), strict=True)
    )
    for view in tour(page, name):
        settle(page)
        page.mouse.move(0, 0)
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE_SCRIPT)
        for size, scheme in looks:
            for fault in faults(page, size, scheme):
                found.setdefault(" ".join(fault.split()), f"{view}, {size['width']} px, {scheme}")
        looks.reverse()
    assert not found, "\n".join(f"{where}: {fault}" for fault, where in found.items())
