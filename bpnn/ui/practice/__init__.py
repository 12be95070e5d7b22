"""The Practice page. Its state is in `bpnn/teaching/practice/state.py`."""
