"""The program that drives TensorRT. It runs by path in the target's interpreter, where trtbot is not installed.

So it is valid Python 3.8, and imports only the standard library, NumPy, Polygraphy and TensorRT.
"""
