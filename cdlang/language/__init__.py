"""The .cd language: text to statements, checks, and values back to text."""
