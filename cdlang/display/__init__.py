"""Results as Rich renderables or JSON. Users' text always stays text."""
