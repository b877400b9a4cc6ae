"""Repair: the fewest edits that make a text valid. The network suggests; the checker decides."""
