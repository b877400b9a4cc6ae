"""Bottom-up enumeration of what shallow CDs compute."""
