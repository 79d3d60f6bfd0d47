"""Records of past runs, in a folder or on a branch."""
