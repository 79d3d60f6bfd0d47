"""What is known about TensorRT's releases, and the platforms that ship them."""
