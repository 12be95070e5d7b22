import subprocess
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

from bpnn.ui.framework.navigation import PAGES
from tests.support.browser import FIRST_SIGHT, ROOT, Server, button, click


@pytest.mark.parametrize("name", PAGES)
def test_each_page_as_the_first_visit_to_a_cold_server(visit, name):
    with Server() as server:
        page = visit(f"{server.url}/{name}".removesuffix("/home"))
        expect(page.locator(FIRST_SIGHT[name]).first).to_be_visible()
        expect(page.get_by_test_id("stTopNavLink")).to_have_count(len(PAGES))
        page.close()
    assert "Traceback" not in server.log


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
