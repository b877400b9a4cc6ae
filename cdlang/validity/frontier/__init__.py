"""Our strategy: learn where strings die, by asking about strings near valid ones."""
