"""The nginx configuration in docs/hosting.md, with two replicas on loopback and beside a default site."""

import json
import re
import shutil
import subprocess
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from bpnn.formats.links import MAX_CHARACTERS
from tests.support.browser import DIGITS, ROOT, Server, click, download, draw, free_port, upload

HOSTS = ["localhost", "127.0.0.1", "lecture.example"]
STOCK_SITE = """
server {
    listen 80 default_server;
    listen [::]:80 default_server;
    server_name _;
    location / { try_files $uri $uri/ =404; }
}
"""


def has_ipv6():
    return any(entry.address == "::1" for entries in psutil.net_if_addrs().values() for entry in entries)


@pytest.fixture(scope="module")
def hall(browser):
    if not shutil.which("nginx"):
        pytest.skip("nginx is not installed")
    documented = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8"), re.S)[1]
    with Server(path="bpnn") as one, Server(path="bpnn") as other, tempfile.TemporaryDirectory() as folder:
        port, ports = free_port(), {"8501": one.port, "8502": other.port}
        site = re.sub("850[12]", lambda found: str(ports[found[0]]), documented)
        site = (site + STOCK_SITE).replace("listen 80", f"listen 127.0.0.1:{port}").replace("[::]:80", f"[::1]:{port}")
        if not has_ipv6():
            site = re.sub(r"listen \[::1\].*", "", site)
        site = site.replace("add_header", "add_header X-Replica $upstream_addr; add_header")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        Path(folder, "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; error_log stderr; events {} "
            f"http {{ access_log off; {scratch} {site} }}"
        )
        nginx = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf"])
        try:
            for _ in range(100):
                with suppress(OSError):
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/bpnn/_stcore/health").close()
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/bpnn"
        finally:
            nginx.terminate()
            nginx.wait()


def test_the_longest_link_reaches_the_app_by_any_name_or_address(hall):
    link = f"{hall}/calculator?s={'a' * MAX_CHARACTERS}"
    requests = [urllib.request.Request(link, headers={"Host": host, "Referer": link}) for host in HOSTS]
    if has_ipv6():
        requests.append(urllib.request.Request(link.replace("127.0.0.1", "[::1]")))
    for request in requests:
        with urllib.request.urlopen(request) as response:
            assert response.headers["X-Replica"]


def test_two_replicas_under_a_sub_path(hall, visit):
    def replica(page):
        return page.request.get(f"{hall}/_stcore/health").headers["x-replica"]

    page = visit(f"{hall}/test")
    draw(page, DIGITS["7"])
    expect(page.locator(".winner")).to_have_text("7")
    home = replica(page)

    page.goto(f"{hall}/calculator")
    click(page, "Save and load")
    problem = json.loads(download(page, "Problem file"))
    upload(page, "problem.json", json.dumps(problem | {"rate": 0.123}).encode())
    expect(page.get_by_text("rate η = 0.123")).to_be_visible()
    click(page, "Nudge a weight")
    expect(page.locator(".chart .point").first).to_be_visible()
    assert replica(page) == home

    for _ in range(30):  # each new student lands on either replica
        student = visit(page.url)
        if replica(student) != home:
            break
        student.close()
    assert replica(student) != home
    expect(student.locator(".stage")).to_have_text(page.locator(".stage").text_content())
    expect(student.get_by_text("rate η = 0.123")).to_be_visible()
