"""One problem, worked out number by number."""
