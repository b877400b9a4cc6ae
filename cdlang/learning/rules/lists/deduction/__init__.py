"""Works top-down, from the wanted values to the steps that give them. `solver.py` is the way in."""
