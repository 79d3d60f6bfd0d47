"""Rewrites of quantized models. They move values by up to a step, so their error is measured and stated."""
