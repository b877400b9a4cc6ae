"""Benchmarks of the work on tables: python -m benchmarks.tables"""
