"""Run each as a module from the project's root, such as `python -m benchmarks.engine`."""
