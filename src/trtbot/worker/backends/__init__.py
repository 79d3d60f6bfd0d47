"""The ways to drive TensorRT."""
