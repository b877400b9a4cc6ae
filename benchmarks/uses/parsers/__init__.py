"""Small parsers of four formats, each with three planted bugs. All of it is model-written.

A parser raises `ParseError` for an invalid text. Each bug is in the stage after parsing, so only a
valid text reaches it, and no example does. `BUGS` maps the function that fails to the shortest
text that makes it fail.
"""
