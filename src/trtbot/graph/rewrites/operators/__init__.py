"""Exact replacements for forms of standard operators that TensorRT refuses or computes wrongly."""
