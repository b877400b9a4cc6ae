"""Running validators so that no hang, crash or output of theirs reaches us."""
