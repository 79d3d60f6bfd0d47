"""The values that a job is run on: the user's samples, and generated feeds."""
