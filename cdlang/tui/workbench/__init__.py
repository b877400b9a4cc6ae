"""The workbench: learning, training and a command line, on one session."""
