"""A target's TensorRT, its GPUs and releases, child processes, and the cache."""
