- id: model-not-readable
  follows_errors: true
  category: invalid-model
  confidence: high
  match:
    - 'Could not open file (?P<path>\S+\.onnx)'
    - 'Input is not a regular file: (?P<path>.+)'
    - 'Failed to (?:open|read from) file: (?P<path>\S+\.onnx)(?!\S)'
    - 'No such file or directory: \W(?P<path>[^"'']+\.onnx)\W$'
    - 'Input file cannot be found, or is not a regular file: (?P<path>.+)'
    - 'ONNX file (?P<path>\S+) (?:not found|does not exist)'
    - 'NO_SUCHFILE : Load model from (?P<path>\S+)'
    - '(?:Failed to open TLT encoded model|Cannot access (?:ONNX|UFF|caffe|prototxt)) file \W?(?P<path>[^\s'']+)'
  explains: [model-not-protobuf]
  summary: There is no readable model file at {path}.
  explanation: The parser reports a wrong path, a folder or a missing permission as a failure to parse.
  fixes:
    - Check that the path exists and names the .onnx file itself. A relative path starts at the working directory.
    - In a container, check that the file is mounted and readable.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  reproduced: true
  examples:
    - "[E] ModelImporter.cpp:1000: Input is not a regular file: models/"

- id: model-is-lfs-pointer
  category: invalid-model
  confidence: high
  match: 'ModelProto\W* has no field named \W*version\b'
  explains: [model-not-protobuf]
  summary: The file is a Git LFS pointer and not the model.
  explanation: A pointer is three lines of text that begin with `version`, which is the word that the parser stumbles on.
  fixes:
    - summary: "Download the real file with Git LFS. In GitHub Actions, give actions/checkout `lfs: true`."
      command: git lfs pull
  source: https://github.com/spmallick/learnopencv/issues/617
  examples:
    - '[libprotobuf ERROR text_format.cc:298] Error parsing text-format onnx2trt_onnx.ModelProto: 1:9: Message type "onnx2trt_onnx.ModelProto" has no field named "version".'

- id: model-not-protobuf
  category: invalid-model
  confidence: high
  match:
    - 'Error parsing text-format'
    - 'ParseFrom(?:CodedStream|Array|String)\(.{0,60}Failed to parse'
    - 'MODEL_DESERIALIZE_FAILED'
    - 'In function deserialize_?onnx_?model'
    - '(?<![a-z])DecodeError: '
    - 'Protobuf parsing failed'
    - 'Unable to parse proto from'
    - 'Wire format was corrupt'
  summary: "The file is not a whole ONNX model: it is truncated, corrupt, a Git LFS pointer or in another format."
  explanation: It could not be decoded at all, so no operator or setting is to blame.
  fixes:
    - Download or export the ONNX model again (`git lfs pull` if it is kept in LFS), and compare its size with the original's.
    - Check it with `onnx.checker.check_model(path)`. A model over 2 GB must keep its weights as external data.
  source: https://github.com/NVIDIA/TensorRT/issues/1589
  reproduced: true
  examples:
    - "google.protobuf.message.DecodeError: Error parsing message with type 'onnx.ModelProto'"

- id: external-weights-missing
  category: invalid-model
  confidence: high
  match:
    - '(?:WeightsContext|onnx2trt_utils|importerUtils|weightUtils)\.cpp:\d+: Failed to open file: ?(?P<path>\S+)?'
    - 'Failed to open file: ?(?P<path>\S+(?:[._]data|\.weight|\.bias|\.pb|\.bin))$'
    - 'Failed to read weights from external file: ?(?P<path>\S+)?'
    - 'should be stored in (?P<path>[^\s,]+), but it'
    - 'External data path .{0,200}does not exist'
    - 'Failed to (?:get|map|mmap|open) .{0,40}external (?:weights?|data|file)'
  summary: The model keeps its weights in a separate file, and {path|that file} could not be read.
  explanation: >-
    The file is looked for beside the model. `parser.parse(bytes)` does not know where the model is, so it looks in the
    working directory.
  fixes:
    - Put the external weights file in the same directory as the .onnx file, under the name it was exported with.
    - when: {trtbot: false}
      summary: Use `parser.parse_from_file(path)`, or pass the model's path as the second argument of `parse`.
  source: https://github.com/onnx/onnx-tensorrt/issues/542
  reproduced: true
  examples:
    - "[E] [TRT] WeightsContext.cpp:178: Failed to open file: model.onnx_data"

- id: external-weights-outside-folder
  category: invalid-model
  confidence: high
  match:
    - 'paths? .{0,30}not allowed in ONNX external weights'
    - 'points outside the directory'
  summary: The model refers to weights outside its own folder, which the parser refuses.
  explanation: This keeps a model from reading other files of the machine.
  fixes:
    - Save the model again with its external data beside it, as a plain file name in `location`.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/WeightsContext.cpp
  reproduced: true
  examples:
    - "[E] Relative paths to parent (../) are not allowed in ONNX external weights! Normalized path is: ../w.bin"

- id: weights-size-mismatch
  category: invalid-model
  confidence: high
  match:
    - 'Size mismatch when importing initializer: (?P<tensor>[^\s,]+?)\.?(?: |$)'
    - 'Unexpected size for the external weights'
  summary: The stored data of {tensor|a weight} does not fit its declared shape and type.
  explanation: The weights file is truncated or from another export, or a tool changed the type and not the data.
  fixes:
    - Export the model again, and copy the .onnx file and its external data together.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/WeightsContext.cpp
  reproduced: true
  examples:
    - "[E] Size mismatch when importing initializer: fc.weight. Expected size: 8 , actual size: 12"

- id: duplicate-tensor-name
  category: invalid-model
  confidence: high
  match:
    - 'Output name is not unique:? ?(?P<tensor>\S+)?'
    - 'duplicate tensor name: ?(?P<tensor>\S+)?'
    - 'must be in single static assignment'
    - 'Duplicate definition of name'
    - 'requires conditional subgraphs to have different output tensor names'
    - 'Repeated (?:tensor|layer) name: (?P<tensor>\S+)'
  explains: [graph-not-sortable]
  summary: Several tensors have the same name ({tensor|possibly an empty one}).
  explanation: Every output must be written once. Merging graphs or an optimizer's unused optional outputs can break that.
  fixes:
    - Give every node output a unique name and remove empty ones, or build from the export before it was edited.
    - use: upgrade
  remedies: [drop-optional-outputs, sort-nodes]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/toposort.hpp
  reproduced: true
  examples:
    - "ERROR: Output name is not unique: hidden"

- id: graph-not-sortable
  category: invalid-model
  confidence: high
  match:
    - 'Failed to sort the model topologically'
    - 'Assertion failed: toposort\('
    - 'Graph contains a cycle'
    - 'must be topologically sorted'
    - 'graph is not acyclic'
  summary: The graph's nodes cannot be put in order, because of a cycle or a name that is used twice.
  explanation: This usually follows an edit of the graph, or a conversion to FP16.
  fixes:
    - Run `onnx.checker.check_model` to find the node, mend it, and sort the graph (GraphSurgeon's `cleanup().toposort()`).
  remedies: [sort-nodes]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/toposort.hpp
  reproduced: true
  examples:
    - '[5] Assertion failed: toposort(graph.node(), &topoOrder) && "Failed to sort the model topologically."'

- id: tensor-never-produced
  category: invalid-model
  confidence: medium
  match:
    - 'Node input was not registered'
    - 'output (?:tensor )?was not registered'
    - 'Assertion failed: \(?(?:ctx->|_importer_ctx\.|mImporterCtx\.)?tensors(?:\(\))?\.count\('
    - 'is not a graph input, initializer, or output of a previous node'
    - 'tensors\(\)\.at\(output\.name\(\)\)\.is_tensor'
    - 'Trying to access weights or a null tensor'
  summary: The graph uses a tensor that nothing produces.
  explanation: A node was removed or renamed, or an older parser met an optional input that was left empty.
  fixes:
    - Run `onnx.checker.check_model` to find the tensor, then mend the edit or export the model again.
    - use: upgrade
  remedies: [sort-nodes, fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  reproduced: true
  examples:
    - '[5] Assertion failed: (ctx->tensors().count(inputName)) && "Node input was not registered."'

- id: node-malformed
  category: invalid-model
  confidence: medium
  match:
    - 'Attribute not found: \w+'
    - 'Attribute \w+ is missing'
    - '(?:operator|Convolution|node) requires? (?:exactly|at least|between) [\d -]+ inputs?'
    - 'subgraphs should have the same number of outputs'
    - 'must have the same number of outputs'
    - 'checker\.ValidationError: '
    - 'This is an invalid model\. (?!Type Error)'
  summary: "{op|A node} lacks an attribute, input or output that its definition requires."
  explanation: The node does not follow the model's opset, as happens when the opset number is changed without converting.
  fixes:
    - Check the model with `onnx.checker.check_model`, and export it again at the opset that you need.
    - use: upgrade
  remedies: [convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/OnnxAttrs.cpp
  reproduced: true
  examples:
    - "what():  Attribute not found: axes"

- id: weights-not-importable
  category: invalid-model
  confidence: medium
  rank: symptom
  match:
    - 'Failed to import initiali?zer: (?P<tensor>[^\s"]+)$'
    - 'Failed to import initiali?zer'
    - 'Assertion failed: convert_?onnx_?weights\('
  summary: The parser could not read the weight {tensor|of a node}.
  explanation: Most often its external data file is not beside the model. A type that TensorRT lacks has the same effect.
  fixes:
    - Put the external weights file beside the model, and parse with `parse_from_file(path)`.
    - Convert DOUBLE, UINT8 or 16-bit integer weights to FP32 or INT32.
  remedies: [cast-types]
  source: https://github.com/NVIDIA/TensorRT/issues/586
  reproduced: true
  examples:
    - '[8] Assertion failed: convertOnnxWeights(initializer, &weights, ctx) && "Failed to import initializer."'

- id: model-file-not-parsed
  category: invalid-model
  confidence: medium
  rank: symptom
  match:
    - 'Failed to parse ONNX model from file'
    - 'Failed to parse the ONNX model\.'
    - 'Does the model file exist and contain a valid ONNX model'
  when:
    not_log: 'While parsing node|In node \d'
  summary: The file could not be read as an ONNX model.
  explanation: The parser names no node, so it did not get as far as the graph.
  fixes:
    - Check the path and the file's size, and download or export the model again (`git lfs pull` if it is kept in LFS).
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  examples:
    - "[E] [TRT] ModelImporter.cpp:735: Failed to parse ONNX model from file: net.onnx"

- id: model-is-empty
  category: invalid-model
  confidence: high
  match: 'ONNX IR version: 0\.0\.0$'
  when: {log: 'Opset version: 0$'}
  summary: The model file is empty, or holds something other than an ONNX model.
  explanation: Protobuf reads an empty file as a model with no nodes, so the error that follows is about missing outputs.
  fixes:
    - Download or export the ONNX model again, and check the file's size.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  reproduced: true
  examples:
    - |
      [I] ONNX IR version:  0.0.0
      [I] Opset version:    0
      [E] Network must have at least one output
