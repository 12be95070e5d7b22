"""Classes, their students' answers and marks, and the store that keeps them. No Streamlit."""
