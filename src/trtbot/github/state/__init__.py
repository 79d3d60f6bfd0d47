"""The plan of a run, and the results that are known for a commit."""
