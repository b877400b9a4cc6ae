"""The grid: every row of a file with its answer, to be corrected."""
