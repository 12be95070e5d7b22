"""Everything that touches Streamlit or Plotly."""
