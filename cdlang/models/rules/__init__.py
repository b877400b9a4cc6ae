"""Rules: typed expressions over the cells of a question."""
