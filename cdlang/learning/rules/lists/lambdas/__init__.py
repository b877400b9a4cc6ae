"""Deduces lambdas and conditions from formulas over arrays. Only this package needs numpy.

`methods.py` is the way in.
"""
