"""Facts about a measure, and the parts that a measure is made of. Trusted."""
