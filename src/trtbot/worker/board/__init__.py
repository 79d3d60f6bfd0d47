"""The far end of an ssh link to an attached board."""
