import os
import subprocess
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

from bpnn.ui.calculator.state import CalculatorState
from bpnn.ui.framework.navigation import PAGES
from tests.support.browser import FIRST_SIGHT, ROOT, Server, button, click, free_port, refresh
from tests.support.client import link
from tests.support.pool import until
from tests.support.wire import Wire, load_whole


@pytest.mark.parametrize("name", PAGES)
def test_a_first_visit_is_small_and_a_second_is_next_to_nothing(browser, server, name):
    sizes = []
    with Wire(server.port) as wire, browser.new_context() as context:
        for _ in range(2):
            wire.reset()
            page = context.new_page()
            page.goto(f"{wire.url}/{name}".removesuffix("home"))
            expect(page.locator(FIRST_SIGHT[name]).first).to_be_visible()
            load_whole(page, wire)
            sizes.append(wire.total / 1e6)
            has_charts = page.locator(".chart").count()
            page.close()
    assert 0.9 < sizes[0] < (2.8 if has_charts else 1.3 if name in ("home", "practice") else 1.5)
    assert sizes[1] < 0.1


def test_train_can_be_used_before_plotly_has_come(browser, server):
    with browser.new_context() as context:
        page = context.new_page()
        page.route("**/plotly.js", lambda _: None)  # it never comes
        page.goto(f"{server.url}/train", wait_until="commit")
        click(page, "One update")
        expect(page.get_by_text("update 1.")).to_be_visible()


def test_a_built_wheel_serves_the_app_from_another_folder(visit, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert "bpnn/app/.streamlit/config.toml" in wheel.namelist()
    with Server(folder=tmp_path / "site") as server:
        page = visit(f"{server.url}/train")
        click(page, "MNIST")
        click(page, "One update")
        expect(page.get_by_text("update 1.")).to_be_visible()
        expect(page.get_by_text("Deploy")).to_have_count(0)
        page.close()
    assert "Traceback" not in server.log


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_no_process_outlives_the_server(visit, how):
    with Server() as server:
        page = visit(f"{server.url}/train")
        click(page, "Start")
        expect(page.get_by_text("of 2,000, update")).to_be_visible()
        expect(button(page, "Pause")).to_be_visible()
        children = psutil.Process(server.process.pid).children(recursive=True)
        page.close()
        server.stop() if how == "stop" else server.process.kill()
    psutil.wait_procs(children, timeout=10)
    assert children
    assert not [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]


def test_in_a_rush_a_link_opens_and_a_refresh_keeps_the_work(visit):
    crowded = "from bpnn.cli import main; from bpnn.ui.framework import turns; turns.CROWDED_SECONDS = -1; main()"
    with Server(command=(sys.executable, "-c", crowded)) as server:
        page = visit(f"{server.url}/calculator?{link('calculator', CalculatorState(step=4))}")
        click(page, "Next")
        refresh(page)
        expect(page.get_by_text("Step 6 of")).to_be_visible()
        page.close()
    assert "Traceback" not in server.log


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for a browser is a shell command")
def test_streamlit_run_serves_the_app_and_opens_a_browser(visit, tmp_path):
    port, opened = free_port(), tmp_path / "opened"
    command = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py", f"--server.port={port}"]
    settings = {"BROWSER": f"sh -c 'echo %s > {opened}'", "STREAMLIT_SERVER_HEADLESS": "false"}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | settings) as process:
        try:
            until(lambda: opened.exists() and opened.read_text())
            assert opened.read_text().strip() == f"http://127.0.0.1:{port}"
            page = visit(f"http://127.0.0.1:{port}/train")
            click(page, "One update")
            expect(page.get_by_text("update 1.")).to_be_visible()
            page.close()
        finally:
            process.terminate()
