"""Common descriptions: what they are, and what they do."""
