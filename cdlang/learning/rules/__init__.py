"""The search for rules. Nothing here imports numpy or numba."""
