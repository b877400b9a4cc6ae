"""The benchmarks of validity networks: `python -m benchmarks.validity --help`."""
