"""What stands before Streamlit's routes, on a real server."""

import asyncio
import gzip
import os
import re
import socket
import sys
import threading
from http.client import HTTPConnection
from unittest.mock import Mock

import psutil
import pytest
from streamlit.runtime import Runtime
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from bpnn.errors import InputError
from bpnn.ui.framework import turns
from bpnn.ui.framework.internals import run_again
from bpnn.ui.framework.navigation import PAGES
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.serve.seats import most_students
from bpnn.ui.train.state import TrainState
from tests.support.browser import Server
from tests.support.client import Client, link
from tests.support.pool import until

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has neither this limit nor this signal")


def get(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    response.content = response.read()
    connection.close()
    return response


def test_every_file_of_the_page_comes_compressed_and_is_kept_for_good():
    with Server(path="week/3") as server:
        page = get(server, "/week/3/calculator?v=2")
        names = re.findall(r'"\./(\S*\.(?:js|css))"', page.content.decode())
        assert {name.split("/")[0] for name in names} == {"static", "own"}
        assert page.headers["Cache-Control"] == "no-cache"
        assert get(server, "/week/3/", If_None_Match=page.headers["ETag"]).status == 304
        for name in names:
            plain, packed = get(server, f"/week/3/{name}"), get(server, f"/week/3/{name}", Accept_Encoding="gzip, br")
            assert gzip.decompress(packed.content) == plain.content
            assert (packed.headers["Content-Encoding"], plain.headers["Content-Encoding"]) == ("gzip", None)
            assert "immutable" in packed.headers["Cache-Control"]
            assert ("javascript" if name.endswith("js") else "text/css") in packed.headers["Content-Type"]
        assert get(server, "/week/3/static/js/none.js").headers["Cache-Control"] == "no-cache"
        assert get(server, "/calculator").status == 404


def test_a_full_server_turns_newcomers_away_and_lets_its_own_back_in(monkeypatch):
    def tab(cookie=""):
        return connect(f"ws{server.url[4:]}/_stcore/stream", additional_headers={"Cookie": cookie})

    monkeypatch.setenv("BPNN_MAX_STUDENTS", "2")
    with Server() as server:
        first, second = (get(server, "/").headers["Set-Cookie"].split(";")[0] for _ in range(2))
        assert get(server, "/train").status == 503  # while those two are still loading
        with tab(first), tab(second):
            full = get(server, "/join?code=ABCDEF", Cookie="bpnn_seat=0123456789abcdef")
            assert (full.status, b"room for 2 students" in full.content) == (503, True)
            with pytest.raises(InvalidStatus):
                tab()
            assert get(server, "/", Cookie=first).status == 200
            with tab(first) as again:  # the server has yet to notice that the old connection is dead
                assert again.ping().wait(30)
        until(lambda: get(server, "/").status == 200)


def test_the_seats_follow_the_open_files_that_the_system_grants(monkeypatch):
    assert [most_students(files) for files in (256, 1024, 10_240)] == [48, 240, 300]
    monkeypatch.setenv("BPNN_MAX_STUDENTS", "many")
    with pytest.raises(InputError, match="whole number"):
        most_students(1024)


@posix_only
def test_a_server_started_with_few_open_files_takes_more_students_than_that():
    async def hall(url):
        students = [Client("join") for _ in range(70)]
        await asyncio.wait_for(asyncio.gather(*(student.open(url) for student in students)), 120)
        await asyncio.gather(*(student.close() for student in students))
        return students

    with Server(command=("sh", "-c", 'ulimit -Sn 48; exec "$0" -m bpnn "$@"', sys.executable)) as server:
        assert all("door" in student.components for student in asyncio.run(hall(server.url)))


@posix_only
def test_ctrl_c_ends_the_server_while_an_upload_is_stalled():
    async def stall_and_stop():
        student = Client("train", link("train", TrainState(data=DataChoice(kind="table"))))
        await student.open(server.url)
        await student.upload("a.csv", b"x,y\n0,a\n1,b\n")
        with socket.create_connection(("127.0.0.1", server.port)) as phone:
            head = f"PUT {student.upload_place.upload_url} HTTP/1.1\r\nHost: here\r\n{student.upload_headers}"
            phone.sendall(f"{head}Content-Length: 99999\r\n\r\n--edge\r\n".encode())
            await student.go_to("home")  # by now the server is reading it
            await asyncio.to_thread(server.stop)  # which fails unless it ends

    with Server() as server:
        asyncio.run(stall_and_stop())
    assert "Traceback" not in server.log


def test_the_watch_over_a_class_may_outlive_the_server(monkeypatch):
    (loop := asyncio.new_event_loop()).close()
    stopped = Mock(**{"_get_async_objs.return_value.eventloop": loop})
    monkeypatch.setattr(Runtime, "_instance", stopped)
    run_again("a student's tab")  # an error here would be printed after Ctrl-C
    stopped._get_async_objs.assert_called_once()


def test_pages_are_drawn_in_turn_and_one_that_waits_holds_nobody_up(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN", 60)
    drawn = []

    def draw():
        with turns.in_turn():
            drawn.append(turns.is_crowded())

    with turns.in_turn():
        (second := threading.Thread(target=draw)).start()
        second.join(0.2)
        assert not drawn
        with turns.giving_way():
            second.join(30)
        assert drawn == [True]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
def test_no_page_loads_pandas():
    async def see_every_page(url):
        student = Client("home")
        await student.open(url)
        for page in PAGES:
            await student.go_to(page)
        await student.close()
        return student

    with Server() as server:
        assert "canvas" in asyncio.run(see_every_page(server.url)).components
        loaded = " ".join(mapping.path for mapping in psutil.Process(server.process.pid).memory_maps())
    assert "/numpy/" in loaded
    assert "/pandas/" not in loaded
