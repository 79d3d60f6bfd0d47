"""Baselines, regressions and bisection."""
