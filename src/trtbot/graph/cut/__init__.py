"""Cuts parts out of a model."""
