"""Inferring a grammar from examples by asking the checker. `inference.py` shows the method."""
