"""Learn readable programs from examples, and a sense of validity from a checker."""
