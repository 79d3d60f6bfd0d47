"""Finds where an engine's answers go wrong, and why."""
