"""Reads the files that a team deploys with, each as its own program does. Nothing in them is ever run."""
