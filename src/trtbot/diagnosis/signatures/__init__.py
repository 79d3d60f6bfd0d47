"""The signature files, their schema and their loader."""
