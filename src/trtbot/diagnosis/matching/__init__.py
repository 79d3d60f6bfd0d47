"""Finds the signatures that fit a failure, ranks them, and writes them up."""
