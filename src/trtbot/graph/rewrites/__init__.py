"""Graph rewrites that keep a model's outputs."""
