"""Exhaustive search, which settles whether a model has the fewest nodes."""
