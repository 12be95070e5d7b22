"""The loss of a tiny network over one or two weights, and the ways down it."""
