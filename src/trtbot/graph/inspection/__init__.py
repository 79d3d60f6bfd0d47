"""Reads facts from a graph."""
