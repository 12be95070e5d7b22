"""Whatever was typed, drawn or trained survives a refresh, Back, a dropped connection and a restart."""

from playwright.sync_api import expect

from tests.support.browser import (
    DIGITS,
    Server,
    box,
    button,
    choose_data,
    click,
    download,
    draw,
    fill,
    go_to,
    pick,
    refresh,
    settle,
    upload,
)

TABLE = "\n".join(["size,kind", *(f"{n % 20}.5,{'high' if n % 20 > 9 else 'low'}" for n in range(100))]).encode()
CATCH_THE_SOCKET = (
    "window.WebSocket = class extends WebSocket { constructor(...a) { super(...a); window.socket = this; } }"
)


def test_every_page_keeps_its_work_through_a_refresh_elsewhere_and_a_restart(visit):
    with Server() as server:
        page = visit(f"{server.url}/calculator")
        fill(page, "Layer sizes", "2-3-1")
        go_to(page, "Train")
        click(page, "Edit the demo")
        fill(page, "Name of class 1", "Mine")
        click(page, "One epoch")
        figures = page.locator(".figures").inner_text()
        click(page, "Compare")
        click(page, "Keep this run")
        choose_data(page, "XOR")
        go_to(page, "Test")
        click(page, "MNIST")
        draw(page, DIGITS["4"])
        expect(page.locator(".winner")).to_have_text("4")
        click(page, "Correct it")
        page.get_by_role("button", name="It was a 9").click()
        expect(page.locator(".winner")).to_have_text(["9", "4"])
        go_to(page, "Practice")
        fill(page, "y o1", "0,123")
        click(page, "2 · One neuron")
        click(page, "Worksheets for a class")
        fill(page, "Or paste names, one on each line", "Zoë Quux\nAl Bo")
        go_to(page, "Sigmoid")
        refresh(page)

    with Server(server.port):
        refresh(page)
        go_to(page, "Calculator")
        expect(page.get_by_label("A 2-3-1 network")).to_be_visible()
        go_to(page, "Train")
        expect(button(page, "Remove run 1")).to_be_visible()
        click(page, "Demo")
        click(page, "Rebuild this run")
        expect(page.locator(".figures")).to_have_text(figures, use_inner_text=True)
        expect(page.locator(".nine")).to_contain_text("Mine")
        go_to(page, "Test")
        click(page, "MNIST")
        expect(page.locator(".winner")).to_have_text(["9", "4"])
        click(page, "Undo the correction")
        click(page, "Undo")
        click(page, "Undo")
        expect(page.get_by_text("Draw a digit")).to_be_visible()
        go_to(page, "Practice")
        expect(page.locator(".names li")).to_have_text(["Zoë Quux", "Al Bo"])
        stranger = visit(page.url)
        expect(box(stranger, "Or paste names, one on each line")).to_have_value("")
        click(page, "Solve it")
        click(page, "1 · Sigmoid")
        expect(box(page, "y o1")).to_have_value("0,123")
        page.close()
        stranger.close()


def test_half_typed_text_survives_a_refresh(visit, server):
    page = visit(f"{server.url}/calculator")
    box(page, "Input x1").fill("0,4321")
    refresh(page)
    expect(box(page, "Input x1")).to_have_value("0.4321")


def test_a_link_wins_for_its_own_page_and_back_returns_to_the_work(visit, server):
    teacher = visit(f"{server.url}/calculator")
    fill(teacher, "Layer sizes", "3-3")
    page = visit(f"{server.url}/practice")
    fill(page, "y o1", "0.5")
    go_to(page, "Calculator")
    fill(page, "Layer sizes", "2-2-2")
    page.goto(teacher.url)
    settle(page)
    expect(page.get_by_label("A 3-3 network")).to_be_visible()
    go_to(page, "Practice")
    expect(box(page, "y o1")).to_have_value("0.5")
    for sizes in ("3-3", "2-2-2"):
        page.evaluate("history.back()")
        expect(page.get_by_label(f"A {sizes} network")).to_be_visible()
        settle(page)


def test_back_to_an_old_address_does_not_undo_newer_work(visit, server):
    page = visit(f"{server.url}/calculator")
    page.goto(f"{server.url}/sigmoid")
    settle(page)
    go_to(page, "Calculator")
    fill(page, "Layer sizes", "2-5")
    for name in ("Sigmoid", "Calculator"):
        page.evaluate("history.back()")
        expect(page.locator(".page-heading h1")).to_have_text(name)
        settle(page)
    expect(page.get_by_label("A 2-5 network")).to_be_visible()


def test_a_run_a_table_and_a_network_are_found_again_by_their_tab_alone(visit, server):
    page = visit(f"{server.url}/train")
    choose_data(page, "Your table")
    upload(page, "sizes.csv", TABLE)
    expect(page.get_by_text("100 rows in 2 classes")).to_be_visible()
    pick(page, "Pace", "Slow")
    click(page, "Start")
    click(page, "Save and load")
    saved = download(page, "Save the network")
    page.locator("input[type=file]").last.set_input_files(
        {"name": "n.npz", "mimeType": "application/zip", "buffer": saved}
    )
    expect(page.get_by_text("Loaded: a 1-32-2 network")).to_be_visible()
    refresh(page)
    expect(button(page, "Pause")).to_be_visible()
    expect(page.get_by_text("Loaded: a 1-32-2 network")).to_be_visible()

    with page.expect_popup() as duplicate:  # it gets a copy of the tab's storage
        page.evaluate("window.open(location.href)")
    for other in (duplicate.value, visit(page.url)):
        settle(other)
        expect(other.get_by_text("Upload the file sizes.csv")).to_be_visible()
        expect(other.get_by_text("Loaded:")).to_have_count(0)
    click(page, "Pause")
    expect(page.get_by_text("Paused.")).to_be_visible()


def test_the_first_action_after_a_dropped_connection_counts(visit, server):
    page = visit(f"{server.url}/calculator")
    page.add_init_script(CATCH_THE_SOCKET)
    refresh(page)
    page.evaluate("window.dropped = socket; socket.close()")
    page.wait_for_function("socket !== dropped && socket.readyState == 1")
    button(page, "Next").click()
    expect(page.get_by_text("Step 2 of")).to_be_visible()


def test_an_open_page_goes_on_through_a_restart(visit):
    with Server() as server:
        calculator, practice, train = (visit(f"{server.url}/{name}") for name in ("calculator", "practice", "train"))
        click(calculator, "Next")
        click(practice, "Worksheets for a class")
        fill(practice, "Or paste names, one on each line", "Zoë Quux")
        click(train, "One epoch")
    expect(button(calculator, "Fill at random")).to_be_disabled()
    box(calculator, "Input x1").fill("0,77")
    box(calculator, "Input x1").blur()

    with Server(server.port) as server:
        button(calculator, "Next").click()
        expect(calculator.get_by_text("Step 3 of")).to_be_visible()
        expect(box(calculator, "Input x1")).to_have_value("0.77")
        assert "Zoë Quux" in download(practice, "Answer key").decode()
        click(train, "Rebuild this run")
        expect(train.get_by_text("update 9.")).to_be_visible()
        expect(train.locator(".chart .scatterlayer path").first).to_be_attached()
        for page in (calculator, practice, train):
            page.close()
    assert "Traceback" not in server.log


def test_escape_and_a_long_paste_lose_nothing(visit, server):
    page, label = visit(f"{server.url}/practice"), "Or paste names, one on each line"
    click(page, "Worksheets for a class")
    box(page, label).fill("Al Bo")
    page.keyboard.press("Escape")
    expect(page.locator(".names li")).to_have_text("Al Bo")
    click(page, "Share")
    fill(page, "Instructions", "x" * 600)
    expect(page.get_by_role("alert")).to_contain_text("at most 500 characters. This text has 600")
    expect(box(page, "Instructions")).to_have_value("x" * 600)
    expect(button(page, "Copy")).to_be_disabled()
    box(page, "Instructions").fill("Short")
    page.keyboard.press("Escape")
    expect(page.locator(".teacher")).to_have_text("Short")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_saved_problem_is_the_typed_one_with_its_conventions_and_updates(visit, server):
    page = visit(f"{server.url}/calculator")
    pick(page, "Example", "Negnevitsky's XOR")
    click(page, "Apply the update")
    click(page, "10 times")
    stage = page.locator(".stage").inner_text()
    click(page, "Save and load")
    saved = download(page, "Problem file")
    assert b"[[[0.5, 0.9], [0.4, 1.0]], [[-1.2], [1.1]]]" in saved
    for export in ("Printable solution", "LaTeX", "NumPy script"):
        assert b"after 10 updates" in download(page, export)
    other = visit(f"{server.url}/calculator")
    click(other, "Save and load")
    upload(other, "problem.json", saved)
    expect(other.get_by_text("after 10 updates")).to_be_visible()
    expect(other.locator(".stage")).to_have_text(stage, use_inner_text=True)
