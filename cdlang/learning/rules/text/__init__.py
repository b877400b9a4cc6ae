"""The search for rules that spell an answer from pieces, numbers, dates and constants."""
