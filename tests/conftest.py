import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

CASES = Path(__file__).parents[2] / "shared" / "cases"
NO_CASES = "../shared/cases, the outside material, is not here"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def one_blas_thread():
    """As in the workers and on the command line, so that results can be compared exactly."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module")
def workers():
    """For tests that run pages in this process: the pages' worker processes are stopped afterwards."""
    import streamlit

    yield
    streamlit.cache_resource.clear()


@pytest.fixture(scope="session")
def postgres():
    from tests.support.classes import Postgres, postgres_folder

    if not postgres_folder():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as running:
        yield running


@pytest.fixture(autouse=True, scope="session")
def no_real_classes(tmp_path_factory):
    """Whatever a test starts, it never opens the classes of whoever runs it."""
    os.environ["BPNN_DATABASE_URL"] = f"sqlite:///{tmp_path_factory.mktemp('classes')}/classes.sqlite"


@pytest.fixture(scope="session")
def cases():
    if not CASES.is_dir():
        pytest.skip(NO_CASES)
    return CASES


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI nothing may skip, except for want of the outside material, which is not part of the project."""
    report = yield
    if report.skipped and os.environ.get("CI") and (CASES.is_dir() or NO_CASES not in str(report.longrepr)):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
