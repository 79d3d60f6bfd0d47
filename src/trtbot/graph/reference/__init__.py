"""Runs a model in ONNX Runtime: the reference, its noise floor, and a simulation of FP16."""
