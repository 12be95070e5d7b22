import io
import re

from playwright.sync_api import expect

from bpnn.data.pictures import draw_strokes
from tests.support.browser import DIGITS, button, choose_data, click, download, draw, fill, go_to, pick, settle, upload

POINTS = "document.querySelector('.st-key-loss .chart')?.data?.[0].x.length"


def test_train_on_mnist_then_draw_a_digit(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "MNIST")
    page.wait_for_function(f"{POINTS} == 1")
    chart = page.locator(".st-key-loss .main-svg").first.element_handle()
    button(page, "Start").click()
    page.wait_for_function(f"{POINTS} > 1 && {POINTS} < 55")
    expect(page.get_by_text("Stopped at the limit of 8 epochs")).to_be_visible()
    page.wait_for_function(f"{POINTS} > 55")
    assert chart.evaluate("chart => chart.isConnected"), "the chart was rebuilt, which flickers"
    expect(page.get_by_text("60,000 training and 10,000 test examples")).to_be_visible()
    page.get_by_role("button", name=re.compile("^4 answered as 9")).click()
    expect(page.get_by_text("“4” answered as “9”")).to_be_visible()

    click(page, "Test it")
    mine = page.locator(".answer").first
    expect(mine).to_contain_text("Your network")
    expect(mine).to_contain_text("Draw a digit")
    for digit, strokes in DIGITS.items():
        click(page, "Clear")
        expect(mine).to_contain_text("Draw a digit")
        draw(page, strokes)
        expect(mine.locator(".winner")).to_have_text(digit)

    received = mine.locator("img").get_attribute("src")
    go_to(page, "Sigmoid")
    go_to(page, "Test")
    expect(mine.locator("img")).to_have_attribute("src", received)
    click(page, "Undo")
    expect(mine.locator("img")).not_to_have_attribute("src", received)
    click(page, "Undo")
    expect(mine).to_contain_text("Draw a digit")


def test_a_run_survives_widgets_other_pages_and_a_dropped_connection(visit, server):
    page = visit(f"{server.url}/train")
    page.add_init_script(
        "window.WebSocket = class extends WebSocket { constructor(...a) { super(...a); window.socket = this; } }"
    )
    page.reload()
    click(page, "One epoch")
    expect(page.get_by_text("Paused. Epoch 1.0 of 2,000, update 9.")).to_be_visible()
    click(page, "Settings")
    fill(page, "Seed", "5")
    go_to(page, "Sigmoid")
    go_to(page, "Train")
    expect(page.get_by_text("update 9.")).to_be_visible()
    click(page, "Resume")
    page.evaluate("window.dropped = socket; socket.close()")
    page.wait_for_function("socket !== dropped && socket.readyState == 1")
    expect(page.get_by_text("Reached the tolerance after 59 epochs")).to_be_visible()
    click(page, "Rewind")
    expect(page.get_by_text("random first weights")).to_be_visible()
    expect(page.get_by_text("before rewinding").first).to_be_visible()
    click(page, "Reset")
    expect(button(page, "Reset")).to_be_disabled()


def test_one_click_trains_the_demo_for_a_grid_a_drawing_and_the_calculator(visit, server):
    page = visit(f"{server.url}/test")
    click(page, "Demo")
    click(page, "Train my own network")
    expect(page.get_by_text("Make a shape")).to_be_visible()
    for pixel in (2, 4, 5, 6, 8):
        page.get_by_role("button", name=f"pixel {pixel}").click()
    expect(page.locator(".grid .on")).to_have_count(5)
    expect(page.locator(".winner")).to_have_text("Plus")
    click(page, "Draw")
    draw(page, [[(40, 40), (240, 240)], [(240, 40), (40, 240)]])
    expect(page.locator(".winner")).to_have_text("Cross")
    click(page, "Test picture")
    page.get_by_role("button", name="Test picture 8").click()
    expect(page.locator(".winner")).to_have_text("Ring")
    level = float(page.locator(".outputs .best span").inner_text())
    click(page, "See every number in the Calculator")
    expect(page.locator(".page-heading h1")).to_have_text("Calculator")
    assert round(float(page.get_by_role("button", name="Neuron o3").text_content().split()[1]), 2) == level


def test_a_table_is_trained_saved_and_loaded_by_another_student(visit, server):
    rows = [f"{n};{n % 20},5;{'<b>high' if n % 20 > 9 else 'low'}" for n in range(100)]
    table = "\n".join(["id;size;kind", *rows]).encode()
    page = visit(f"{server.url}/train")
    choose_data(page, "Your table")
    upload(page, "sizes.csv", table)
    expect(page.get_by_text("100 rows in 2 classes")).to_be_visible()
    click(page, "Start")
    expect(page.get_by_text("Stopped at the limit")).to_be_visible()
    click(page, "Save and load")
    saved, figures = download(page, "Save the network"), page.locator(".figures").inner_text()
    assert download(page, "History as CSV").startswith(b"updates,epoch")
    click(page, "Share")
    expect(page.get_by_text("Send the file sizes.csv")).to_be_visible()

    other = visit(page.url)
    click(other, "Rebuild this run")
    expect(other.get_by_role("alert")).to_contain_text("Upload sizes.csv")
    other.locator("input[type=file]").first.set_input_files(
        {"name": "copy.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(other.get_by_text("100 rows in 2 classes")).to_be_visible()
    click(other, "Rebuild this run")
    expect(other.locator(".figures")).to_have_text(figures, use_inner_text=True)

    third = visit(f"{server.url}/train")
    click(third, "Save and load")
    upload(third, "network.npz", saved)
    expect(third.get_by_text("Loaded: a 1-32-2 network")).to_be_visible()
    upload(third, "cut.npz", saved[:-50])
    expect(third.get_by_role("alert")).to_contain_text("cut off")
    go_to(third, "Test")
    third.get_by_label("size").fill("17,5")
    third.get_by_label("size").blur()
    expect(third.locator(".winner")).to_have_text("<b>high")


def test_comparing_runs_and_a_refusal_past_the_budget(visit, server):
    page = visit(f"{server.url}/train")
    choose_data(page, "XOR")
    pick(page, "Pace", "Full speed")
    click(page, "Start")
    expect(page.get_by_text("Reached the tolerance")).to_be_visible()
    click(page, "Compare")
    click(page, "Keep this run")
    click(page, "Settings")
    fill(page, "Hidden layers", "900,900")
    click(page, "Start with these settings")
    expect(page.get_by_role("alert")).to_contain_text("each student may have 300,000")
    fill(page, "Hidden layers", "")
    click(page, "Start with these settings")
    expect(page.get_by_text("is still above the tolerance")).to_be_visible()
    click(page, "Compare")
    expect(page.locator("table.plain th")).to_have_text(
        ["", "Rank", "Hidden layers", "Training loss", "Training accuracy", "Test accuracy"]
    )


def test_photos_and_corrections_with_the_bundled_network(visit, server):
    def png(strokes):
        file = io.BytesIO()
        draw_strokes(strokes, 9).save(file, "PNG")
        return file.getvalue()

    page = visit(f"{server.url}/test")
    click(page, "Photo")
    upload(page, "seven.png", png([[(20, 20), (70, 20), (40, 90)]]))
    expect(page.locator(".winner")).to_have_text("7")
    page.get_by_text("Crop and centre").click()
    expect(page.get_by_text("Centring is off")).to_be_visible()
    page.get_by_text("Crop and centre").click()
    click(page, "Correct it")
    page.get_by_role("button", name="It was a 1").click()
    expect(page.locator(".winner")).to_have_text(["1", "7"])
    upload(page, "broken.png", png([])[:60])
    expect(page.locator(".prompt").first).to_contain_text("cut off")
    upload(page, "blank.png", png([]))
    expect(page.get_by_text("No digit found").first).to_be_visible()


def test_on_a_phone_a_finger_draws_without_scrolling_and_the_answer_is_in_sight(visit, server):
    page = visit(f"{server.url}/test", phone=True)
    box, touch = page.locator("canvas.upper-canvas").bounding_box(), page.context.new_cdp_session(page)
    for number, (x, y) in enumerate([(140 - n, 240 - 10 * n) for n in range(20)]):
        point = {"x": box["x"] + x, "y": box["y"] + y}
        touch.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if number else "touchStart", "touchPoints": [point]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".winner")).to_have_text("1")
    assert page.locator("canvas.upper-canvas").bounding_box() == box
    expect(page.locator(".outputs")).to_be_in_viewport(ratio=1)


def test_a_lab_runs_in_one_click_and_explains_afterwards(visit, server):
    page = visit(f"{server.url}/labs")
    click(page, "XOR")
    page.get_by_text("No, never").click()
    settle(page)
    expect(page.get_by_text("A hidden layer bends the line")).to_have_count(0)
    click(page, "Run the lab")
    expect(page.get_by_text("You were right")).to_be_visible()
    expect(page.locator(".lab-run").last).to_contain_text("training 100%")


def test_one_click_on_test_trains_the_demo_as_it_was_edited(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "Edit the demo")
    click(page, "5×5")
    fill(page, "Name of class 1", "Mine")
    go_to(page, "Test")
    click(page, "Demo")
    click(page, "Train my own network")
    expect(page.locator(".answer")).to_contain_text(re.compile("25-5-3.*Mine, Plus, Ring", re.S))


def test_a_refused_label_is_explained_and_a_diverged_run_says_so(visit, server):
    page = visit(f"{server.url}/train")
    choose_data(page, "Your table")
    upload(page, "t.csv", "\n".join(["size,kind", *(f"{n}.{n}1,{'ab'[n % 2]}" for n in range(40))]).encode())
    pick(page, "Label column", "size")
    click(page, "Classes")
    expect(page.locator(".notice.warning")).to_contain_text("size")
    choose_data(page, "Circles")
    click(page, "Settings")
    pick(page, "Hidden activation", "relu")
    pick(page, "Output activation", "linear")
    fill(page, "Initial scale", "30")
    fill(page, "Learning rate", "1000")
    click(page, "Start")
    expect(page.get_by_text("Diverged at update")).to_be_visible()
    expect(page.locator(".figures dd").first).to_have_text("∞")
