"""Steering a language model, whose tokens hold many symbols, toward valid strings."""
