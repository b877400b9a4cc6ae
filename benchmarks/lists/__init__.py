"""Benchmarks of rules over lists and numbers."""
