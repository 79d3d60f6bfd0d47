"""Writes a tiny text encoder whose normalization overflows FP16 as T5's does, with a tokenizer and some sentences."""

from pathlib import Path

import numpy as np
import onnx
from tokenizers import Tokenizer, models, pre_tokenizers

SENTENCES = "the cat sat on the mat\na dog ran in the park\nthe dog sat\n"
words = {word: number for number, word in enumerate(["[UNK]", *sorted(set(SENTENCES.split()))])}
tokenizer = Tokenizer(models.WordLevel(words, "[UNK]"))
tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
tokenizer.save("tokenizer.json")
Path("sentences.txt").write_text(SENTENCES)

model = onnx.parser.parse_model("""<ir_version: 9, opset_import: ["": 17]>
encoder (int64[batch, sequence] input_ids) => (float[batch, 32] embedding) <float two = {2}, float tiny = {1e-6}> {
    ["/embed/Gather"] hidden = Gather(table, input_ids)
    ["/layer_norm/Pow"] squares = Pow(hidden, two)
    ["/layer_norm/ReduceMean"] variance = ReduceMean <axes = [-1]> (squares)
    ["/layer_norm/Add"] padded = Add(variance, tiny)
    ["/layer_norm/Sqrt"] length = Sqrt(padded)
    ["/layer_norm/Div"] normalized = Div(hidden, length)
    ["/dense/MatMul"] mixed = MatMul(normalized, dense)
    ["/pool/ReduceMean"] embedding = ReduceMean <axes = [1], keepdims = 0> (mixed)
}""")
random = np.random.default_rng(0)
for name, values in {
    "table": random.normal(0, 300, (len(words), 32)),
    "dense": random.normal(0, 0.2, (32, 32)),
}.items():
    model.graph.initializer.append(onnx.numpy_helper.from_array(values.astype("f"), name))
onnx.save(model, "encoder.onnx")
