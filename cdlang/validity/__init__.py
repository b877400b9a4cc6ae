"""Learning what makes a string valid, from nothing but a checker's verdicts."""
