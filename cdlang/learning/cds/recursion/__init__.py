"""Deep CDs, which answer by asking their own model about subproblems."""
