"""Data sets, and the way from files and pictures to the numbers that a network receives."""
