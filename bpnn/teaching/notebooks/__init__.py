"""Notebooks that do in PyTorch what a page did. They need nothing of bpnn."""
