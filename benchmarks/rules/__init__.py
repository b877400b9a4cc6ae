"""Benchmarks of rules for text, numbers and dates."""
