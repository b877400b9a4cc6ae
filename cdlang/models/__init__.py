"""Models and datasets: what they are, how they answer, and their exports."""
