"""Names in scope; a statement goes in, and a result comes out."""
