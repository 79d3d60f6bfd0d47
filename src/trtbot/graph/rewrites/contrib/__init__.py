"""ONNX Runtime's own operators, written in standard ones."""
