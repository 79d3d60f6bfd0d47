# A failure that no signature fits.
- id: unknown
  category: unknown
  confidence: low
  summary: "Unrecognised error: {error}"
  explanation: No signature fits this failure, so trtbot does not guess at its cause.
  fixes: ["Once you know the cause, fill in the signature template, so that it is named next time."]
  cases:
    elsewhere: {summary: "It failed, but the log has no output of TensorRT's: {error}"}
    silent: {summary: It failed without an error message.}

- id: parser-crash
  category: compiler-bug
  summary: TensorRT's parser crashes with {signal} on the {operator} node '{node}'.
  explanation: It crashed twice, each time in a fresh process. A parser should refuse a node with a message, so this is its bug.
  fixes: ["Export the model without this node, which in a detector is usually part of the post-processing."]
  remedies: [cut-postprocessing, fold-constants, replace-operator, other-release]
