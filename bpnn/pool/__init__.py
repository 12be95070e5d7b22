"""Many students, few cores: runs take turns in a small pool of worker processes."""
