"""Looking for a checker's bugs, which hide in valid strings of unusual shapes."""
