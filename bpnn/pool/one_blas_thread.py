"""Importing this, before NumPy, gives every BLAS library one thread, in this process and in those that it starts.

Each worker has one core. The number of threads also changes the order of additions, and so the last digits: with one
everywhere, the pages, the workers and the command line give the same numbers.
"""

import os

from threadpoolctl import threadpool_limits

# A library reads its variable as it loads. For Apple's Accelerate (VECLIB), threadpoolctl has no other way.
os.environ.update(
    OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", BLIS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1"
)
threadpool_limits(1)  # under `streamlit run`, a page may have loaded NumPy already
