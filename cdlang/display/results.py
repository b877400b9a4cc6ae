"""Gives `render` with every kind of result registered."""

from cdlang.display import help, learned, models, tables, validity, values
from cdlang.display.render import render

__all__ = ["help", "learned", "models", "render", "tables", "validity", "values"]
