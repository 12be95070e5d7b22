"""Times as a user sees them: measured inside the browser, from the event to the frame that shows the change."""

import time
from itertools import cycle

from tests.support.browser import DIGITS, button, draw, settle

_WATCH = """([event, selector]) => {
  const shown = () => document.querySelector(selector)?.textContent;
  const before = shown();
  let began;
  addEventListener(event, (e) => (began = e.timeStamp), { capture: true, once: true });
  window.answered = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} did not change`)), 60000);
    const observer = new MutationObserver(() => {
      if (!began || shown() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - began));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}"""
_UNTIL_ANSWERED = """async () => {
  const [began, address] = [performance.now(), location.href];
  pressed.click();
  while (location.href === address) await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""
_ONE_STROKE_DIGITS = cycle([DIGITS["7"], DIGITS["0"]])


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def milliseconds(page, act, changes, event="pointerup"):
    page.evaluate(_WATCH, [event, changes])
    act()
    taken = page.evaluate("window.answered")
    settle(page)
    return taken


def open_page(browser, url):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(60_000)
    page.goto(url)
    page.wait_for_selector(".page-heading")
    settle(page)
    return page


def next_step(calculator):
    if button(calculator, "Next").is_disabled():
        milliseconds(calculator, button(calculator, "Forward").click, ".step")
    return milliseconds(calculator, button(calculator, "Next").click, ".step")


def answered_step(page):
    """Next shows its step without the server, so this waits for the address, which the answer brings."""
    button(page, "Forward" if button(page, "Next").is_disabled() else "Next").evaluate("one => (window.pressed = one)")
    return page.evaluate(_UNTIL_ANSWERED)


def canvas_answer(test):
    taken = milliseconds(test, lambda: draw(test, next(_ONE_STROKE_DIGITS)), ".answers", "mouseup")
    milliseconds(test, button(test, "Clear").click, ".answers")
    test.wait_for_timeout(300)
    return taken
