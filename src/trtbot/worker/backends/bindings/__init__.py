"""The backend that drives TensorRT's Python bindings through Polygraphy."""
