"""Converts a graph to another floating-point type, for the TensorRT releases that build a graph as it is typed."""
