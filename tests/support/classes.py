"""A small lesson with every kind of task, and a real PostgreSQL on loopback."""

import os
import shutil
import subprocess
import tempfile
from glob import glob
from pathlib import Path

from bpnn.teaching.course.lesson import Lesson
from bpnn.teaching.course.marking import variant
from bpnn.ui.sigmoid.state import SigmoidState
from tests.support.browser import free_port

VOTE, NUMBER, EXERCISE, GOAL = range(4)
_SIGMOID = {"page": "sigmoid", "state": SigmoidState(u=1.0).model_dump(mode="json")}
LESSON = Lesson.checked(
    {
        "title": "Slopes",
        "screens": [
            {
                "title": "Vote",
                "text": "Where is the sigmoid steepest?",
                "task": {
                    "kind": "choice",
                    "options": [
                        {"text": "Far out", "reply": "It is flat there."},
                        {"text": "In the middle", "reply": "Just so.", "right": True},
                    ],
                },
                "explanation": "A quarter at most.",
            },
            {
                "title": "Number",
                "text": "What is 1234 + 4321?",
                "task": {"kind": "number", "answer": "5555", "slips": [{"value": "3087", "reply": "You subtracted."}]},
            },
            {"title": "Exercise", "task": {"kind": "exercise", "assignment": {"level": "output-delta"}}},
            {
                "title": "Goal",
                "task": {"kind": "goal", "conditions": [{"of": "y", "at_least": "0.9"}]},
                "shown": _SIGMOID,
            },
        ],
    }
)


def worked(dice, slip=""):
    """A student's answers to the exercise, with that slip in the δ."""
    exercise = variant(LESSON.screens[EXERCISE].task, dice).exercise
    return {
        one.name: f"{one.slips[slip](exercise.values) if slip and one.name == 'δ o1' else one.value:.4f}"
        for one in exercise.questions
    }


def postgres_folder():
    found = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Postgres:
    def __init__(self):
        self._folder, self._port = tempfile.mkdtemp(), free_port()
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "bpnn", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        self._databases = 0

    def _run(self, program, *arguments):
        environment = {**os.environ, "PGDATA": f"{self._folder}/data"}
        options = {"cwd": self._folder, "user": self._user, "env": environment, "stdout": subprocess.DEVNULL}
        subprocess.run([postgres_folder() / program, *arguments], check=True, **options)

    def new_database(self):
        self._databases += 1
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "bpnn", f"test{self._databases}")
        return f"postgresql://bpnn@127.0.0.1:{self._port}/test{self._databases}"

    def start(self):
        settings = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "start", "-l", f"{self._folder}/log", "-o", settings)

    def crash(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)
