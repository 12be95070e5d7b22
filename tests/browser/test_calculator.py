import json

from playwright.sync_api import expect

from tests.support.browser import button, click, download, fill, paste, pick, upload


def test_mazur_from_the_first_step_to_the_last(visit, server):
    page = visit(f"{server.url}/calculator")
    expect(page.get_by_text("As nested loops")).to_be_visible()
    pick(page, "Example", "Mazur's example")
    results = []
    for number in range(1, 20):
        expect(page.get_by_text(f"Step {number} of 19")).to_be_visible()
        results += page.locator(".step .result").all_inner_texts()
        if number < 19:
            button(page, "Next").click()
    published = [
        "0.593269992",
        "0.772928465",
        "0.298371109",
        "0.138498562",
        "0.511301270",
        "0.149780716",
        "0.291027774",
    ]
    assert [result for result in results if result in published] == published
    expect(button(page, "Next")).to_be_disabled()
    click(page, "Apply and go again")
    click(page, "Loss")
    click(page, "Next")
    expect(page.locator(".step .result")).to_have_text("0.291027774")


def test_clicking_guessing_and_playing(visit, server):
    page = visit(f"{server.url}/calculator")
    pick(page, "Example", "Mazur's example")
    page.locator('.tag[data-action="x1→h1"]').click()
    expect(page.locator(".step .result")).to_have_text(
        ["0.036350306", "0.241300709", "0.050000000", "0.000438568", "0.149780716"]
    )
    page.get_by_role("button", name="Neuron o1").press("Enter")
    expect(page.locator(".step h3")).to_have_text("Neuron o1")
    click(page, "Close")
    page.get_by_text("Guess first").click()
    expect(page.locator(".step .result")).to_have_text(["?", "?"])
    assert "0.593" not in page.locator(".stage").inner_text()
    click(page, "Play")
    expect(page.get_by_text("Step 2 of 19")).to_be_visible()


def test_typing_pasting_undoing_and_files(visit, server):
    page = visit(f"{server.url}/calculator")
    fill(page, "Layer sizes", "2-2")
    cell = page.get_by_label("Weight x1→o1")
    paste(cell, "1\t2,5\n3\t4\n")
    expect(page.get_by_label("Weight x1→o2")).to_have_value("2.5")
    fill(page, "Weight x2→o1", "three")
    expect(page.get_by_role("alert")).to_contain_text("Weight x2→o1 needs a number")
    fill(page, "Input x1", "0,5")
    expect(page.get_by_role("alert")).to_contain_text("Weight x2→o1 needs a number")
    expect(page.get_by_label("Weight x2→o1")).to_have_value("three")
    fill(page, "Weight x2→o1", "3")
    expect(page.get_by_role("alert")).to_have_count(0)
    click(page, "Fill at random")
    expect(cell).not_to_have_value("1")
    click(page, "Undo")
    expect(cell).to_have_value("1")
    click(page, "Save and load")
    problem = json.loads(download(page, "Problem file"))
    assert problem["weights"] == [[[1, 2.5], [3, 4]]]
    upload(page, "p.json", b"{")
    expect(page.get_by_role("alert")).to_contain_text("not valid JSON")
    upload(page, "p.json", json.dumps(problem | {"patterns": [{"input": [1, 10], "target": [0, 0]}]}).encode())
    expect(page.locator(".step .result").first).to_have_text("31.0000")
