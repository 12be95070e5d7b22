"""One student's runs and networks, and the server's pool and data that all students share."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache, cached

from bpnn.data.kinds import BUILT_IN
from bpnn.fitting.recipe import Recipe
from bpnn.pool.job import TO_THE_END, Job
from bpnn.pool.scheduler import Pool
from bpnn.pool.shared import SharedData
from bpnn.storage import Model
from bpnn.ui.framework.tab import held, tab, while_waiting
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.runs.tables import Uploads

MAX_WORKERS = 4  # each takes about 60 MB
_TABLES_IN_USE: WeakValueDictionary[DataChoice, SharedData] = WeakValueDictionary()  # a class on one file holds it once
_SHARING = threading.Lock()


@st.cache_resource(show_spinner=False, on_release=Pool.close)
def pool() -> Pool:
    return Pool(max(1, int(os.environ.get("BPNN_WORKERS", min(os.cpu_count() or 1, MAX_WORKERS)))))


def in_a_worker[Result](function: Callable[..., Result], *arguments: Any, is_long: bool = False) -> Result:
    """`is_long` is for what may take seconds. The workers are started only once something needs them."""
    with while_waiting(is_long) as tell:

        def waiting(ahead: int) -> None:
            tell(f"{ahead:,} {'is' if ahead == 1 else 'are'} ahead of you." if ahead else "")

        return pool().call(function, *arguments, is_long=is_long, waiting=waiting)


def wait_for(job: Job, seconds: float, updates: int = TO_THE_END) -> None:
    with while_waiting():
        pool().wait(job, seconds, updates)


@cached({}, condition=threading.Condition())
def _built_in(kind: str) -> SharedData:
    return SharedData(DataChoice.standard(kind), BUILT_IN[kind]())


@cached(LRUCache(30), condition=threading.Condition())
def _made_by_hand(choice: DataChoice) -> SharedData | None:
    """A class on one link makes it once."""
    made = choice.made_by_hand()
    return SharedData(choice, made) if made else None


@dataclass
class Student:
    is_present: Callable[[], bool] = field(default_factory=lambda: tab().holdings.is_present)
    runs: dict[str, Job] = field(default_factory=dict)  # one for each kind of data
    loaded: dict[str, Model] = field(default_factory=dict)  # from files, one for each kind of data
    testing_loaded: set[str] = field(default_factory=set)  # the kinds for which Test asks the file, not the run
    uploads: Uploads = field(default_factory=lambda: Uploads(partial(in_a_worker, is_long=True)))
    encoded: SharedData | None = None  # the table that was last used
    newest: str | None = None  # the kind that the Test page should turn to

    def data(self, choice: DataChoice) -> SharedData:
        if made := _made_by_hand(choice):
            return made
        return _built_in(choice.kind) if choice.kind in BUILT_IN else self._table_data(choice)

    def _table_data(self, choice: DataChoice) -> SharedData:
        if self.encoded and self.encoded.key == choice:
            return self.encoded
        dataset = self.uploads.dataset(choice.table)  # refuses a student who has only the link, and not the file
        with _SHARING:
            self.encoded = _TABLES_IN_USE.get(choice) or _TABLES_IN_USE.setdefault(choice, SharedData(choice, dataset))
        return self.encoded

    def job(self, choice: DataChoice, recipe: Recipe) -> Job:
        return Job(self.data(choice), recipe, self.is_present)

    def rebuild(self, experiment: Experiment) -> Job:
        job = self.job(experiment.data, experiment.recipe)
        pool().play(job, TO_THE_END if experiment.until is None else experiment.until)
        return job

    def adopt(self, kind: str, job: Job) -> None:
        """Make this the student's run for its kind of data."""
        if self.runs.get(kind, job) is not job:
            self.drop(kind)
        self.runs[kind] = job
        self.test_next(kind, loaded=False)

    def test_next(self, kind: str, loaded: bool) -> None:
        self.newest = kind
        (self.testing_loaded.add if loaded else self.testing_loaded.discard)(kind)

    def drop(self, kind: str) -> None:
        if job := self.runs.pop(kind, None):
            pool().pause(job)

    def model(self, kind: str) -> Model | None:
        if kind in self.testing_loaded:
            return self.loaded[kind]
        job = self.runs.get(kind)
        return Model.of(job.run, job.data.dataset) if job and (job.run.updates or job.run.stop) else None


def student() -> Student:
    return held(Student)
