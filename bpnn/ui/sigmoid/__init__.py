"""The Sigmoid page."""
