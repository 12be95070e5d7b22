"""Figures and notebooks, as they come out of a real browser."""

import csv
import io
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from bpnn.teaching.descent.landscapes import LANDSCAPES
from bpnn.teaching.markup import PALETTE
from tests.support.browser import FIRST_SIGHT, choose_data, click, download, settle, upload
from tests.support.notebooks import run_notebook

SHOWN = ".figure-tool.shown"
PLAIN = {
    "svg",
    "defs",
    "g",
    "clipPath",
    "marker",
    "rect",
    "circle",
    "line",
    "path",
    "polygon",
    "text",
    "tspan",
    "image",
}


def take(page, figure, kind):
    page.locator(figure).first.hover(position={"x": 9, "y": 9}, force=True)
    page.locator(SHOWN).get_by_label("Download this figure").click()
    with page.expect_download() as started:
        page.locator(SHOWN).get_by_text(kind).click()
    assert started.value.suggested_filename.endswith(f".{kind.lower()}")
    page.mouse.move(0, 0)
    return Path(started.value.path()).read_bytes()


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def in_the_dark(page):
    page.emulate_media(color_scheme="dark")
    page.reload()
    settle(page)
    assert pixels(page.screenshot())[-5, 5].max() < 50
    return page


@pytest.mark.parametrize(
    ("path", "figure", "words"),
    [
        ("", ".hero svg", "Cross"),
        ("perceptron", ".plot", "target 1"),
        ("descent", ".plot", "Momentum"),
        ("calculator", ".stage svg", "sigmoid"),
        ("train", ".nine", "Ring"),
        ("sigmoid", ".plot", "sum u"),
    ],
)
def test_a_dark_pages_figure_stands_alone_on_white(visit, server, path, figure, words):
    page = in_the_dark(visit(f"{server.url}/{path}"))
    page.wait_for_selector(FIRST_SIGHT[path or "home"], state="attached")
    expect(page.locator(SHOWN)).to_have_count(0)
    svg = take(page, figure, "SVG")
    drawing = ElementTree.fromstring(svg)
    assert words in " ".join(drawing.itertext())
    assert {element.tag.split("}")[1] for element in drawing.iter()} <= PLAIN
    assert not any(css in svg for css in (b"var(", b"color(", b"currentColor"))
    lettering = [str(text.attrib) for text in drawing.findall(".//{*}text") if words in "".join(text.itertext())]
    assert all("#31333f" in style or "rgb(49, 51, 63)" in style for style in lettering)
    picture = pixels(take(page, figure, "PNG"))
    assert max(picture.shape) == 1920
    assert picture[0, 0].tolist() == picture[-1, -1].tolist() == [255, 255, 255]
    assert 0.002 < np.mean(picture.min(axis=2) < 160) < 0.4


@pytest.mark.parametrize(("path", "figure"), [("perceptron", ".plot .area"), ("descent", ".plot .area")])
def test_a_traced_scene_looks_as_it_does_on_screen(visit, server, path, figure):
    page = visit(f"{server.url}/{path}")
    page.set_viewport_size({"width": 1500, "height": 900})
    expect(page.locator(".scene[data-moving]")).to_have_count(0)
    page.add_style_tag(content=".lit::before, .vector .knob { display: none }")  # these are for working with it
    page.wait_for_timeout(500)
    on_screen, svg = page.locator(figure).first.screenshot(), take(page, figure, "SVG")
    drawing = ElementTree.fromstring(svg)
    area = {name: float(value) for name, value in drawing.find(".//{*}clipPath/{*}rect").items()}
    left, top, *_ = map(float, drawing.get("viewBox").split())
    alone = page.context.new_page()
    alone.set_viewport_size({"width": 1500, "height": 900})
    alone.set_content(f"<body style='margin:0'>{svg.decode()}")
    traced = alone.screenshot(clip=area | {"x": area["x"] - left, "y": area["y"] - top})
    a, b = (np.asarray(Image.open(io.BytesIO(png)).convert("RGB").resize((60, 60)), int) for png in (on_screen, traced))
    assert np.mean(np.abs(a - b).max(axis=2) > 20) < 0.01


def test_the_first_layers_weights_keep_their_colours(visit, server):
    page = in_the_dark(visit(f"{server.url}/train"))
    click(page, "MNIST")
    picture = pixels(take(page, ".tiles", "PNG"))
    for sign in ("positive", "negative"):
        assert (picture == ImageColor.getrgb(PALETTE[sign])).all(axis=2).any()


def test_the_curves_are_the_true_ones(visit, server):
    heading, *points = rows(take(visit(f"{server.url}/sigmoid"), ".plot", "CSV"))
    u, y = np.array([point[1:] for point in points if point[0] == "sigmoid"], float).T
    assert heading == ["series", "sum u", "output f(u)"]
    assert len(u) > 100
    assert y == pytest.approx(1 / (1 + np.exp(-u)), rel=1e-5)

    page = visit(f"{server.url}/descent")
    click(page, "One weight")
    w, loss = np.array([row[1:] for row in rows(take(page, ".plot", "CSV")) if row[0] == "loss"], float).T
    x, t = np.array(list(LANDSCAPES["bowl", 1].data.items())).T
    assert (w[0], w[-1]) == pytest.approx((-2, 4), abs=0.02)
    assert loss == pytest.approx(np.mean((t - w[:, None] * x) ** 2, axis=1) / 2, abs=0.01 * loss.max())


def test_users_text_is_no_formula_and_no_markup(visit, server):
    page, names = visit(f"{server.url}/train"), ["=1+1", "<b>a</b> & b;@c"]
    choose_data(page, "Your table")
    lines = "".join(f"{n % 2 + n / 99},{n % 7}.5,{names[n % 2]}\n" for n in range(60))
    upload(page, "mine.csv", f"+x,-y,class\n{lines}".encode())
    heading, *points = rows(take(page, ".chart:has(image)", "CSV"))
    assert [name[:3] for name in heading[1:]] == ["'+x", "'-y"]
    assert {"'=1+1", "<b>a</b> & b;'@c"} < {point[0] for point in points}
    assert set(names) < set(ElementTree.fromstring(take(page, ".chart:has(image)", "SVG")).itertext())


def test_by_keyboard(visit, server):
    page = visit(f"{server.url}/perceptron")
    page.wait_for_selector(".figure-tool", state="attached")
    page.locator(".scene button").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator(SHOWN)).to_be_in_viewport()
    with page.expect_download() as started:
        for key in ("Enter", "Tab", "Enter"):
            page.keyboard.press(key)
    assert started.value.suggested_filename == "the-input-plane.svg"
    expect(page.get_by_label("Download this figure")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.locator(SHOWN)).to_have_count(0)


def test_by_thumb_without_placing_a_point(visit, server):
    page = visit(f"{server.url}/train", phone=True)
    choose_data(page, "Your points")
    chart = page.locator(".chart.takes-points:has(.point)")
    chart.tap(position={"x": 12, "y": 60}, force=True)
    page.locator(SHOWN).get_by_label("Download this figure").tap()
    with page.expect_download() as started:
        page.locator(SHOWN).get_by_text("CSV").tap()
    settle(page)
    assert sum(row[0] in "AB" for row in rows(Path(started.value.path()).read_bytes())) == 8
    expect(chart.locator(".scatterlayer .point")).to_have_count(8)


def test_trains_notebook_gives_the_figures_on_screen(visit, server):
    page = visit(f"{server.url}/train")
    choose_data(page, "XOR")
    click(page, "Save and load")
    before = download(page, "Take it with you")
    click(page, "Start")
    expect(page.get_by_text("Reached the tolerance")).to_be_visible()
    history = rows(download(page, "History as CSV"))
    last = dict(zip(history[0], history[-1], strict=True))
    for notebook in (before, download(page, "Take it with you")):
        losses = run_notebook(notebook.decode())["losses"]
        assert (len(losses), losses[-1]) == pytest.approx((float(last["epoch"]), float(last["train_loss"])), rel=2e-3)


def test_large_data_stays_outside_the_notebook(visit, server):
    page = visit(f"{server.url}/train")
    click(page, "MNIST")
    click(page, "Save and load")
    assert b"train-images-idx3-ubyte.gz" in download(page, "Take it with you")
    click(page, "Results")
    choose_data(page, "Your table")
    table = io.BytesIO()
    heading = ",".join([*(f"x{n}" for n in range(59)), "class"])
    np.savetxt(table, np.random.default_rng(0).integers(0, 9, (10_000, 60)), "%d", ",", header=heading, comments="")
    upload(page, "large.csv", table.getvalue())
    page.wait_for_selector(".status")
    click(page, "Save and load")
    names = zipfile.ZipFile(io.BytesIO(download(page, "Take it with you"))).namelist()
    assert names == ["network.ipynb", "network-data.npz"]


def test_the_calculators_notebook(visit, server):
    page = visit(f"{server.url}/calculator")
    click(page, "Save and load")
    assert "Every δ agrees: 14 checked" in run_notebook(download(page, "PyTorch notebook").decode())["printed"]
