"""The Python API, a front end like the others. Import its names from `cdlang`."""
