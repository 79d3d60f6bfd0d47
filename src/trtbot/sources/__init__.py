"""Finds models and brings in their files, for every verb. It knows nothing of GitHub."""
