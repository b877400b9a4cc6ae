"""The debugger: a view of a recorded trace, so that going back costs nothing."""
