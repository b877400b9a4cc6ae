"""The search for rules over lists and numbers. Start reading at `proposals.py`."""
