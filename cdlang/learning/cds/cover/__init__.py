"""Weighted set cover: which CDs, as cases and negatives, get the examples right."""
