- id: standard-operator-without-importer
  category: unsupported-operator
  confidence: high
  match:
    - 'Plugin not found, are the plugin name'
    - '(?:could not|Cannot) find plugin:? (?P<op>[\w.:]+?),? version'
    - 'In function (?:import|check)FallbackPluginImporter:$'
    - 'No importer registered for op: (?P<op>\w+)(?!\w|\. Attempting)'
  when:
    node: {kind: standard}
  summary: This TensorRT cannot import the standard ONNX operator {op}.
  explanation: >-
    The parser looks for a plugin whenever it has no importer for an operator, so the error speaks of a plugin. No
    library is missing: the operator is just not supported by this release.
  fixes: &replace-operator
    - when: {known: route}
      summary: Upgrade to {route}. TensorRT imports {op} from {since} on.
    - use: rewrite-operator
    - use: upgrade
    - use: fold-constants
    - Leave that part of the model to ONNX Runtime, whose TensorRT provider splits the graph around it.
  remedies: [inline-functions, replace-operator, fold-constants, convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/faq.md
  reproduced: true
  examples:
    - "[E] [TRT] 3: getPluginCreator could not find plugin: GridSample version: 1"
    - |
      [I] No importer registered for op: Trilu. Attempting to import as plugin.
      In node 12 (importFallbackPluginImporter): UNSUPPORTED_NODE: Assertion failed: creator && "Plugin not found, are the plugin name, version, and namespace correct?"
    - "[8] No importer registered for op: OneHot"
    - |
      [E] While parsing node number 9 [Sign -> "s"]:
      [E] ERROR: builtin_op_importers.cpp:4000 In function importFallbackPluginImporter:

- id: operator-refused-outright
  category: unsupported-operator
  confidence: high
  match:
    - 'In function check(?P<op>\w+): (?:\[8\]|UNSUPPORTED_NODE:) (?:Assertion failed: )?false\W*$'
    - '\(check(?P<op>\w+)\): UNSUPPORTED_NODE: (?:Assertion failed: )?false\W*$'
    - 'Op type (?P<op>\w+) is not supported in TensorRT'
  summary: This TensorRT does not support the standard ONNX operator {op}.
  explanation: >-
    The parser keeps a list of operators that it knows and cannot import. For most its whole message is `false`, and
    no attribute or input would make a difference.
  explains: [unsupported-input-type]
  fixes: *replace-operator
  remedies: [inline-functions, replace-operator, fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpCheckers.cpp
  reproduced: true
  examples:
    - |
      [E] ModelImporter.cpp:151: ERROR: onnxOpCheckers.cpp:1100 In function checkDet:
      [8] false
    - "In node 4 with name: /pool/Unpool and operator: MaxUnpool (checkMaxUnpool): UNSUPPORTED_NODE: false"
    - |
      [E] While parsing node number 0 [Swish -> "y"]:
      [E] ERROR: ModelImporter.cpp:300 In function parseNodeStaticCheck:
      [1] Op type Swish is not supported in TensorRT-RTX.

- id: sequence-operator
  category: unsupported-operator
  confidence: high
  match:
    - 'In function check(?P<op>\w+): (?:\[8\]|UNSUPPORTED_NODE:) (?:Assertion failed: )?false\W*$'
    - '\(check(?P<op>\w+)\): UNSUPPORTED_NODE: (?:Assertion failed: )?false\W*$'
    - 'Plugin not found, are the plugin name'
    - '(?:could not|Cannot) find plugin:? (?P<op>\w+),? version'
    - 'Op type (?P<op>\w+) is not supported in TensorRT'
  when:
    node: {kind: standard, op: '\w*Sequence(?<!ReverseSequence)\w*|Optional\w*'}
  summary: TensorRT has no sequences or optional values, so it cannot import {op}.
  explanation: >-
    An exporter writes these operators for Python lists and None that survive into the graph, typically from scripted
    code, or from `split`, `unbind` or `repeat_interleave` with sizes that are not constant.
  explains: [unsupported-input-type]
  fixes:
    - Replace the list with a tensor (stack or slice it), or give the split constant sizes, and export again.
    - Export by tracing with static shapes, which unrolls lists, then fold constants or run onnxsim to remove {op}.
  remedies: [fold-constants, replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - "In node 9 with name: /split and operator: SplitToSequence (checkSplitToSequence): UNSUPPORTED_NODE: false"
    - "[E] [TRT] 3: getPluginCreator could not find plugin: SequenceEmpty version: 1"
    - "[1] Op type SequenceAt is not supported in TensorRT-RTX."

- id: operator-needs-plugin-on-rtx
  category: unsupported-operator
  confidence: high
  match:
    - ' plugin was not found in the plugin registry'
    - 'failed to load (?P<op>\w+) plugin'
  when: {rtx: true, node: {kind: standard}}
  summary: TensorRT-RTX cannot build the standard ONNX operator {op}.
  explanation: The parser imports this operator through a plugin of NVIDIA's, which TensorRT-RTX does not ship.
  fixes: &avoid-rtx-plugin
    - use: rewrite-operator
    - Build with classic TensorRT, which supports more operators than TensorRT-RTX.
  remedies: [inline-functions, replace-operator, fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - tensorrt: 1.7.1
      log: "In node 0 with name: mix and operator: LinearAttention (importLinearAttention): INVALID_NODE: failed to load LinearAttention plugin."

- id: nonzero-on-rtx
  category: unsupported-operator
  confidence: high
  match: '(?P<op>NonZero) plugin creator version \d+ was not found'
  summary: This TensorRT cannot build NonZero, whose output shape depends on the data.
  explanation: >-
    NonZero is a standard operator, which an exporter writes for boolean-mask indexing and `torch.nonzero`.
    TensorRT-RTX imports it through a plugin that it does not ship, so there is no library to load.
  fixes: *avoid-rtx-plugin
  remedies: [fold-constants, replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - "[8] Assertion failed: creator: NonZero plugin creator version 1 was not found in plugin registry."

- id: operator-without-runner
  category: unsupported-operator
  confidence: medium
  match: '(?P<node>(?<= )\S+) has no runners that implement it'
  summary: This TensorRT parses {op|the operator of this node} but has no code to run it ({node|one layer}).
  explanation: >-
    The builder reports an internal assertion, but the layer is simply not part of this build. TensorRT-RTX does so for
    NonMaxSuppression.
  fixes: *avoid-rtx-plugin
  remedies: [replace-operator, other-release]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - "[E] Error Code 2: Internal Error (Assertion !layerImpls.empty() failed. /head/NMS_1 has no runners that implement it)"

- id: aten-fallback-operator
  category: unsupported-operator
  confidence: medium
  match:
    - 'Plugin not found, are the plugin name'
    - '(?:could not|Cannot) find plugin:? (?P<op>[\w.:]+?),? version'
    - 'In function (?:import|check)FallbackPluginImporter:$'
    - 'No importer registered for op: (?P<op>\w+)(?!\w|\. Attempting)'
    - 'Op type (?P<op>\w+) is not supported in TensorRT'
  when:
    node: {kind: custom, op: 'ATen|PythonOp|prim::\w+|aten::\w+'}
  summary: The exporter left a PyTorch operator in the graph as {op}, which only PyTorch can run.
  explanation: The ATen fallback keeps operators that have no ONNX form at the chosen opset, where it would otherwise fail.
  fixes:
    - Export again without `ONNX_ATEN_FALLBACK`, at a newer opset, and replace what the exporter then rejects.
  source: https://github.com/onnx/onnx-tensorrt/issues/220
  reproduced: true
  examples:
    - "[E] [TRT] 3: getPluginCreator could not find plugin: ATen version: 1"
    - "[1] Op type ATen is not supported in TensorRT-RTX."

- id: framework-operator-without-converter
  category: unsupported-operator
  confidence: high
  match:
    - 'Unsupported operator: (?P<operator>\w+::[\w.]+)'
    - 'Unsupported operators listed below:(?: - (?P<operator>[\w.:]+))?'
    - 'Conversion of (?:function|module|method) (?:of type )?(?P<operator>\S+) not currently supported'
    - 'but no such converter was found'
    - 'No corresponding output TRT Tensor found for TorchScript'
    - 'Exporting the operator \W?(?P<operator>[\w:]+)\W? to ONNX opset version \d+ is not supported'
    - 'No ONNX function found for <?(?P<operator>[^\s>]+)'
    - 'Validator error: \S+ Unsupported operation _?(?P<operator>\w+)'
    - 'Encountered known unsupported method (?P<operator>\S+)'
  summary: The converter has no translation for {operator|an operator of the model}.
  explanation: The failure comes from an exporter or a converter such as Torch-TensorRT, before TensorRT sees the graph.
  fixes:
    - Replace {operator|the operator} with supported operators, or upgrade the converter and use a newer opset.
    - With Torch-TensorRT, leave it to PyTorch with `require_full_compilation=False` or `torch_executed_ops`.
  source: https://github.com/pytorch/TensorRT/issues/829
  examples:
    - "ERROR: [Torch-TensorRT] - Unsupported operator: aten::roll(Tensor self, int[1] shifts) -> (Tensor)"

- id: opset-not-supported
  category: unsupported-operator
  confidence: medium
  match:
    - 'Pre-opset \d+ \w+ is unsupported'
    - 'Assertion failed: \(?ctx->getOpsetVersion\(\) [<>]'
    - 'Unsupported model IR version'
    - 'Opset \d+ is under development and support for this is limited'
  summary: The model's opset or IR version is outside what this parser supports.
  explanation: TensorRT 8.5 and 8.6 read opsets up to 17, and TensorRT 10.0 reads 9 to 20.
  fixes:
    - Export the model again at opset 17, or convert it with `onnx.version_converter`.
    - use: upgrade
  remedies: [convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - "[8] Assertion failed: ctx->getOpsetVersion() >= 7: Pre-opset 7 broadcasting is unsupported in this version of the ONNX parser"

- id: standard-operator-looked-up-as-plugin
  category: unsupported-operator
  confidence: medium
  rank: symptom
  match: 'No (?:importer|checker) registered for op: (?P<op>\w+)\. Attempting'
  when:
    stage: [parse]
    not_log: 'Successfully created plugin|In function |In node \d'
    node: {kind: standard}
  summary: This TensorRT has no importer for the standard ONNX operator {op}, and parsing failed.
  explanation: The log lacks the parser's error, but it shows the parser falling back to a search for a plugin.
  fixes: *replace-operator
  remedies: [inline-functions, replace-operator, fold-constants, convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/faq.md
  examples:
    - |
      [I] No importer registered for op: Mish. Attempting to import as plugin.
      [E] Failed to parse onnx file
