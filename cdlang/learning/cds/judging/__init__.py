"""Runs whole models on the examples, to see which facts they need and what they cost."""
