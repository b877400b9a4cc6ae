"""The three strategies of Janz et al. (2017), as published: our baselines."""
