"""Metrics in the terms of a model's task, which `outputs` sets: a file for each."""
