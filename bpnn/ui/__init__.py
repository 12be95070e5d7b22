"""Everything that touches Streamlit or Plotly."""

from bpnn.pool import one_blas_thread  # noqa: F401
