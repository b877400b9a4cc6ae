"""Benchmarks of `learn` and `teach`. Importing the families registers them."""

from benchmarks.learning import deep_families, memory_families, shallow_families

__all__ = ["deep_families", "memory_families", "shallow_families"]
