"""Operators that are a fixed linear map, as a matrix product or a convolution."""

import math

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, rank_of, require, size_of
from trtbot.graph.rewrites.evaluate import evaluate
from trtbot.graph.rewrites.replace import Rules
from trtbot.graph.rewrites.shape_inference import constant_array

_LONGEST_AXIS = 4096  # the matrix grows with its square


def _multiply_along(op: Emitter, value: ir.Value, axis: int, matrix: ir.Value) -> ir.Value:
    order = list(range(rank_of(value)))
    if axis == order[-1]:
        return op.MatMul(value, matrix)
    order[axis], order[-1] = order[-1], order[axis]
    return op.Transpose(op.MatMul(op.Transpose(value, perm=order), matrix), perm=order)


def resize(op: Emitter) -> ir.Value:
    """Resize works on each axis apart, so resizing an identity matrix gives that axis's weights."""
    transformation = op.attribute("coordinate_transformation_mode")
    require(op.attribute("antialias") or transformation == "half_pixel_symmetric")
    require(transformation != "tf_crop_and_resize" and op.attribute("keep_aspect_ratio_policy", "stretch") == "stretch")
    value, by_size = op.input(0), op.optional_input(3) is not None
    require(known(value.dtype).is_floating_point())
    axes = [axis % rank_of(value) for axis in op.attribute("axes", range(rank_of(value)))]
    targets = _trailing_sizes(op) if by_size else op.constant_input(2).tolist()
    for axis, target in zip(reversed(axes), reversed(targets), strict=False):
        if target != (known(value.shape)[axis] if by_size else 1):
            value = _multiply_along(op, value, axis, _resize_matrix(op, size_of(value, axis), target, by_size))
    return value


def _trailing_sizes(op: Emitter) -> list[int]:
    """Return the last axes' new sizes. Exporters copy those of the first axes from the input's shape."""
    sizes = constant_array(op.input(3))
    if sizes is None:
        concat = known(op.input(3).producer())
        require(concat.op_type == "Concat" and len(concat.inputs) == 2 and not op.attribute("axes"))
        source = known(known(concat.inputs[0]).producer())
        if source.op_type == "Slice" and len(source.inputs) < 5 and not known(constant_array(source.inputs[1])).any():
            source = known(known(source.inputs[0]).producer())
        require(
            source.op_type == "Shape" and source.inputs[0] is op.input(0) and not source.attributes.get_int("start")
        )
        sizes = known(constant_array(concat.inputs[1]))
    return list(sizes.tolist())


def _resize_matrix(op: Emitter, size: int, target: float, by_size: bool) -> ir.Value:
    require(size <= _LONGEST_AXIS)
    attributes = {name: attribute for name, attribute in op.node.attributes.items() if name != "axes"}
    identity = np.eye(size, dtype=np.float32).reshape(size, 1, 1, size)
    scales = None if by_size else np.array([1, 1, 1, target], np.float32)
    sizes = np.array([size, 1, 1, target], np.int64) if by_size else None
    (weights,) = evaluate(ir.node("Resize", [], attributes), [identity, None, scales, sizes], op.opset)
    return op.constant(weights.reshape(size, -1), known(op.input(0).dtype))


def dft(op: Emitter) -> ir.Value:
    signal, rank, inverse = op.input(0), rank_of(op.input(0)), op.attribute("inverse")
    given_axis = op.constant_input(2).item() if op.optional_input(2) else -2
    axis = (given_axis if op.opset >= 20 else op.attribute("axis", 1)) % rank
    size, parts = size_of(signal, axis), size_of(signal, -1)
    halved_input = inverse and op.attribute("onesided")
    length = op.constant_input(1).item() if op.optional_input(1) else 2 * (size - 1) if halved_input else size
    require(max(size, length) <= _LONGEST_AXIS)
    # Row k is the transform of the k-th real number in the signal, whose parts are interleaved.
    basis = np.kron(np.eye(size), np.array([[1], [1j]])[:parts])
    if halved_input:
        matrix = np.fft.irfft(basis, length)[..., None]
    else:
        spectrum = (np.fft.ifft if inverse else np.fft.fft)(basis, length)
        spectrum = spectrum[:, : length // 2 + 1] if op.attribute("onesided") else spectrum
        matrix = np.stack([spectrum.real, spectrum.imag], axis=-1)
    order = list(range(rank))
    order[axis], order[-2] = order[-2], order[axis]
    rows = op.Reshape(op.Transpose(signal, perm=order), [0] * (rank - 2) + [size * parts])
    product = op.MatMul(rows, op.constant(matrix.reshape(size * parts, -1), known(signal.dtype)))
    return op.Transpose(op.Reshape(product, [0] * (rank - 2) + list(matrix.shape[1:])), perm=order)


def stft(op: Emitter) -> ir.Value:
    signal, step = op.input(0), op.constant_input(1).item()
    if rank_of(signal) == 2:  # as PyTorch writes a real signal, and ONNX Runtime takes it
        signal = op.Unsqueeze(signal, [2])
    require(size_of(signal, 2) == 1)
    window = op.constant_input(2) if op.optional_input(2) else np.ones(op.constant_input(3).item())
    require(len(window) <= _LONGEST_AXIS)
    spectrum = (np.fft.rfft if op.attribute("onesided", 1) else np.fft.fft)(np.diag(window.astype(np.float64)))
    filters = np.stack([spectrum.real, spectrum.imag], axis=-1).reshape(len(window), -1).T[:, None]
    frames = op.Conv(op.Transpose(signal, perm=[0, 2, 1]), op.constant(filters, known(signal.dtype)), strides=[step])
    return op.Reshape(op.Transpose(frames, perm=[0, 2, 1]), [0, 0, -1, 2])


def col2im(op: Emitter) -> ir.Value:
    """Each position in the block is a channel that a transposed convolution puts in its place."""
    columns, image, block = op.input(0), op.constant_input(1), op.constant_input(2)
    strides, dilations = (np.array(op.attribute(name, [1] * len(image))) for name in ("strides", "dilations"))
    pads = op.attribute("pads", [0] * 2 * len(image))
    steps, left_over = np.divmod(image + np.reshape(pads, (2, -1)).sum(axis=0) - dilations * (block - 1) - 1, strides)
    taps = math.prod(block.tolist())
    planes = op.ConvTranspose(
        op.Reshape(columns, [-1, taps, *(steps + 1).tolist()]),
        op.constant(np.eye(taps).reshape(taps, 1, *block), known(columns.dtype)),
        strides=strides.tolist(),
        dilations=dilations.tolist(),
        pads=pads,
        output_padding=left_over.tolist(),
    )
    return op.Reshape(planes, op.Concat(op.size(columns, 0), [-1, *image.tolist()], axis=0))


RULES: Rules = {"Resize": resize, "DFT": dft, "STFT": stft, "Col2Im": col2im}
