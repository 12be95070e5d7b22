"""Back-propagation, written to be read. Start with `backprop.py`."""
