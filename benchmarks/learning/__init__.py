"""Benchmarks of `learn` and `teach`."""
