"""Networks at work: finding bugs, steering a language model, and repairing text."""
