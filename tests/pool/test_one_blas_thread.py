import json
import os
import subprocess
import sys

import pytest

from tests.support.browser import ROOT

# Accelerate cannot be asked, so this notes what it would have read when NumPy loaded it.
PROBE = """
import json, os, sys
seen = {}
sys.addaudithook(
    lambda event, about: event == "import" and about[0] == "numpy"
    and seen.setdefault("accelerate", os.environ.get("VECLIB_MAXIMUM_THREADS"))
)
exec(sys.argv[1])
import numpy, scipy.linalg.blas, threadpoolctl
print(json.dumps([seen["accelerate"], [library["num_threads"] for library in threadpoolctl.threadpool_info()]]))
"""


def threads_after(code):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2", "VECLIB_MAXIMUM_THREADS": "2"}
    command = [sys.executable, "-c", PROBE, code]
    return json.loads(subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("module", ["cli", "make_bundled", "pool.worker", "ui.framework.server_tuning"])
def test_each_way_in_limits_every_library_before_it_loads(module):
    accelerate, others = threads_after(f"import bpnn.{module}")
    assert accelerate == "1"
    assert set(others) <= {1}


def test_libraries_that_were_loaded_first_are_limited_too():
    assert set(threads_after("import bpnn.training, bpnn.ui.framework.server_tuning")[1]) <= {1}


def test_the_engine_leaves_a_programs_threads_alone():
    assert threads_after("import bpnn.training") == threads_after("pass")
