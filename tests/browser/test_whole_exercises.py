import json
import re
from decimal import Decimal
from itertools import count

from playwright.sync_api import expect

from tests.support.browser import box, click, download, fill, paste, pick, refresh, settle, upload
from tests.support.problems import printed_figures


def test_a_perceptron_is_typed_in_and_run_until_nothing_changes(visit, server):
    page = visit(f"{server.url}/calculator")
    fill(page, "Layer sizes", "2-1")
    click(page, "frozen")
    paste(box(page, "Input x1"), "x1\tx2\tt\n0\t0\t0\n0\t1\t0\n1\t0\t0\n1\t1\t1")
    expect(box(page, "Patterns")).to_have_value("4")
    paste(box(page, "Weight x1→o1"), "0,3\n-0,1")
    fill(page, "Bias of o1", "-0.2")
    click(page, "Conventions")
    pick(page, "Activation of o", "step")
    click(page, "Apply the update")
    click(page, "Until nothing changes")
    expect(page.get_by_text("Epoch 5 changed nothing")).to_be_visible()
    expect(page.locator(".epochs tbody")).to_have_count(20)
    page.get_by_role("button", name="Open update 7", exact=True).click()
    expect(page.get_by_text("Update 7: epoch 2, pattern 3 of 4")).to_be_in_viewport()
    click(page, "Updates")
    refresh(page)
    expect(page.locator(".step .result")).to_have_text(["−0.1000", "0.2000", "0.0000", "0.0000"])
    click(page, "Save and load")
    assert download(page, "Table as CSV").splitlines()[-1].endswith(b"0.1,0.1")


def test_a_problem_too_large_for_a_link_survives_a_refresh(visit, server):
    page = visit(f"{server.url}/calculator")
    fill(page, "Layer sizes", "12-12")
    paste(
        box(page, "Input x1"), "\n".join(" ".join(str(1 / (3 + 24 * row + n)) for n in range(24)) for row in range(100))
    )
    expect(box(page, "Patterns")).to_have_value("100")
    settle(page)  # a reload in the very instant that the address changes opens the old address as a link
    refresh(page)
    expect(box(page, "Patterns")).to_have_value("100")
    click(page, "Share")
    expect(page.get_by_text("too much to fit into a link")).to_be_visible()


def test_the_page_shows_every_printed_figure_of_the_published_problems(visit, server, cases):
    page = visit(f"{server.url}/calculator")
    for case in json.loads((cases / "textbook_problems.json").read_text()):
        last = max(check["updates"] for check in case["checks"])
        click(page, "Save and load")
        upload(
            page,
            "p.json",
            json.dumps(case["problem"] | {"conventions": {"decimals": 15}, "updates_in_table": last + 25}).encode(),
        )
        expect(page.locator(".turner b").first).to_have_text(re.compile("^Update 1(:|$)"))
        click(page, "Apply the update")
        for check in case["checks"]:
            fill(page, "Open update", str(check["updates"]))
            row = page.locator(".epochs [aria-current]")
            expect(row.locator("th")).to_have_text(str(check["updates"]))
            printed = [check["weights"], check.get("biases") if case["problem"]["update_biases"] else None]
            shape = [case["problem"]["weights"], case["problem"]["biases"] if case["problem"]["update_biases"] else []]
            places = numbered(shape, count())
            cells = (
                row.locator("tr").last.locator("td").all_inner_texts()[-len(list(printed_figures(places, places))) :]
            )
            for figure, place in printed_figures(printed, places):
                shown = float(cells[place].replace("−", "-").replace("×10", "e"))
                allowed = check.get("tolerance", 10.0 ** Decimal(figure).as_tuple().exponent)
                assert abs(shown - float(figure)) <= allowed, (case["name"], check["updates"])


def numbered(nested, numbers):
    return [numbered(part, numbers) for part in nested] if isinstance(nested, list) else next(numbers)
