"""The system's Firefox, over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.browser import free_port

# Nothing but the page under test is asked for: whatever is not on loopback goes to a proxy that is not there.
OFFLINE = {"network.proxy.type": 1, "network.proxy.socks": "127.0.0.1", "network.proxy.socks_remote_dns": True}


def firefox_path():
    return shutil.which("firefox") or shutil.which("firefox-esr")


def eventually(attempt, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


class Tab:
    def __init__(self, socket):
        self.socket, self.numbers = socket, count()
        self.command("session.new", capabilities={})
        self.context = self.command("browsingContext.create", type="tab")["context"]

    def command(self, method, **parameters):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (answer := json.loads(self.socket.recv(60))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def reload(self):
        self.command("browsingContext.reload", context=self.context, wait="complete")

    def value(self, script):
        expression, target = f"JSON.stringify(({script}) ?? null)", {"context": self.context}
        answer = self.command("script.evaluate", expression=expression, target=target, awaitPromise=False)
        return json.loads(answer["result"]["value"]) if answer["type"] == "success" else None

    def shows(self, selector, text):
        return eventually(lambda: text in (self.value(f"document.querySelector('{selector}').textContent") or ""))

    def drag(self, selector, points):
        """With the mouse, through points measured from an element's top left corner."""
        box = eventually(lambda: self.value(f"document.querySelector('{selector}').getBoundingClientRect()"))
        first, *rest = ({"type": "pointerMove", "x": round(box["x"] + x), "y": round(box["y"] + y)} for x, y in points)
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self.command("input.performActions", context=self.context, actions=[mouse])


@contextmanager
def firefox(profile, preferences):
    preferences, port = OFFLINE | {"network.proxy.socks_port": free_port()} | preferences, free_port()
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items())
    )
    command = [firefox_path(), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", str(port)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        eventually((profile / "WebDriverBiDiServer.json").exists)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()
