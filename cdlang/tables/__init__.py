"""Datasets and tables in users' files."""
