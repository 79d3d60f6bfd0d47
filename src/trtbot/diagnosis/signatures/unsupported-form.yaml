# Limits that many operators share. Those of single operators are in unsupported-form-operators.yaml.
- id: input-must-be-constant
  category: unsupported-form
  confidence: high
  match:
    - ' an initializer(?<=(?:must|required to|should|has to)(?: be)? an initializer)'
    - 'must be a initializer'
    - 'should be a constant tensor'
    - 'only supports (?:the )?[\w ]{1,40} as an initializer'
    - 'must resolve to a build-time constant'
    - 'Assertion failed: \(?[\w.()]{1,40}\.is_weights\(\)'
    - 'axis is not a constant'
    - 'does not support dynamic (?:axes|CumSum|ReverseSequence)'
    - 'allowed only in explicit.quantization mode'
    - 'only supports multi-input conv for explicit precision'
    - 'must be (?:a )?build[- ]time constant'
    - 'should be initializers'
  summary: "{op|An operator} needs a constant for an input that the graph computes."
  explanation: >-
    TensorRT reads axes, sizes and the like while it builds. Exporters often write such a value as a few nodes, although
    it never changes.
  fixes:
    - use: fold-constants
    - use: upgrade
    - If the value is really an input of the model, make it a constant and export one model for each value.
  remedies: [fold-constants, replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/faq.md
  reproduced: true
  examples:
    - '[8] Assertion failed: inputs.at(1).is_weights() && "Axis input must be an initializer!"'
    - "In node 30 (importPad): UNSUPPORTED_NODE: Assertion failed: inputs.at(1).is_weights()"

- id: computed-shape-parameter
  category: unsupported-form
  confidence: medium
  match:
    - 'is a shape tensor and must have type'
    - 'Assertion !isInFlight'
  when:
    node: {op: 'Resize|Upsample|Range|OneHot|Loop'}
  summary: The output shape of {op} depends on floating-point values that are known only at run time.
  explanation: TensorRT works out shapes before it runs the model, and takes only integers as inputs to that.
  fixes:
    - Make the scales, limits or depth constants, or pass the output size as an INT64 input.
    - use: fold-constants
  remedies: [fold-constants, cast-types]
  source: https://github.com/NVIDIA/TensorRT/issues/2301
  reproduced: true
  examples:
    - "In node 3 with name: up and operator: Resize (parseNode): INVALID_NODE: Network input ratio is a shape tensor and must have type Int32 or Int64."

- id: unsupported-input-type
  category: unsupported-form
  confidence: high
  match:
    - '(?P<tensor>(?<!\S)\S+):\d+ In function importInput: .*convertDtype'
    - 'convertDtype\(onnx\w+\.elem_type\(\)'
    - 'Failed to convert ONNX dat[ae] type to TensorRT data type'
  explains: [unsupported-data-type]
  summary: The model's input {tensor|or output} has a type that TensorRT does not have.
  explanation: >-
    TensorRT has no strings, sequences, 16-bit or wide unsigned integers, or complex numbers. UINT8 inputs came with
    8.5. An output with no type at all, as after an edit by hand, is refused too; `onnx.shape_inference` gives it one.
  fixes: &change-type
    - Change the type to FP32 or INT32, by exporting again or with ONNX GraphSurgeon, and convert the data outside.
    - use: upgrade
  remedies: [cast-types]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  reproduced: true
  examples:
    - |
      Unsupported ONNX data type: UINT8 (2)
      ERROR: image:0:191 In function importInput:
      [8] Assertion failed: convertDtype(onnxDtype.elem_type(), &trtDtype)

- id: unsupported-data-type
  category: unsupported-form
  confidence: high
  match:
    - 'Unsupported ONNX data type: (?P<type>[A-Z]\w+)'
    - 'Found unsupported datatype \(\w+\)(?: when importing initializer: (?P<tensor>\S+))?'
    - 'Unsupported data type for the Cast operator'
    - 'Unsupported data type in \w+'
    - 'invalid weights type of (?P<type>\w+)'
    - 'Unable to process \w+ of type (?P<type>at::k\w+|Double|Long)'
  summary: The model uses a data type that this TensorRT does not have ({type|see the evidence}).
  explanation: A weight, a Cast or a generator asks for the type, so the parser cannot make the tensor.
  fixes: *change-type
  remedies: [cast-types, fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/WeightsContext.cpp
  reproduced: true
  examples:
    - '[6] Assertion failed: convertDtype(onnxType, &newType) && "Unsupported data type for the Cast operator!"'

- id: uint8-inside-graph
  category: unsupported-form
  confidence: high
  match:
    - 'does not support UINT8 types for intermediate tensors'
    - 'Found (?:unsupported|invalid) input type of UINT8'
    - 'But type is UInt8'
    - 'input has type UInt8 but must have type'
  explains: [shape-mismatch]
  summary: "{op|A node} computes on UINT8, which TensorRT allows only for the model's inputs and outputs."
  explanation: A UINT8 input must go straight into a Cast to FP32 or FP16, and a UINT8 output must come straight from one.
  fixes:
    - Cast the tensor to float (or INT32) before any other operation, or use bool for a mask, and export again.
  remedies: [cast-types]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  reproduced: true
  examples:
    - '[8] Assertion failed: legalUINT8 && "TensorRT does not support UINT8 types for intermediate tensors!"'

- id: operator-type-unsupported
  category: unsupported-form
  confidence: high
  match:
    - "(?:does not|doesn't) support (?:activations on )?(?:INT32|INT64|BOOL)"
    - 'Found (?:unsupported|invalid) input type of (?!UINT8)\w+'
    - 'does not support the given (?:operator|inputs)'
    - 'only supports [\w, -]{1,50} (?:inputs?|input types|input indices|scales input)\b(?<=(?:float|int\d\d)[\w, -]+)'
    - '\bOnly [\w, /]{1,70} (?:input is|inputs are|are|inputs/outputs) supported(?<=(?:float|fp\d\d).+)'
    - 'The fmod attribute is set to 0'
    - 'Assertion failed: [^"]{0,80}getType\(\) != [\w:]*DataType::k\w+\)?$'
    - 'cannot use precision Int32 with weights of type'
    - 'Inputs must be either (?:all )?FLOAT'
    - 'requires inputs with type .{0,120} But type is (?!UInt8)'
    - '(?:operation|layer)s? \w* ?not (?:allowed|supported) (?:on|for) (?:type )?(?:Int32|Int64|Bool)'
    - 'version of TensorRT only supports INT32'
    - 'tensors? must be of type (?:FLOAT|INT32)'
    - 'requires inputs with activation or Int32 type'
    - 'Layer only supports [\w, ]{1,60} data types'
    - 'only activation types allowed as input'
  summary: TensorRT supports {op|this operator}, but not for this data type.
  explanation: ONNX allows more types for most operators than TensorRT has kernels for, above all integers and booleans.
  fixes:
    - when: {node: {op: Mod}}
      summary: Write a floating-point remainder as `a - floor(a / b) * b`, or cast the operands to INT32.
    - Cast the inputs to float32 (or a boolean to INT32) before {op|the operator}, and cast the result back.
    - use: upgrade
  remedies: [cast-types, replace-operator, fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - '[8] Assertion failed: (type != kINT32) && "This version of TensorRT does not support INT32 input for the TopK operator."'
    - "[8] Only FLOAT and HALF are supported in GlobalLpPool. The current type = INT32."

- id: optional-output-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'Node has more output tensors than TRT expected'
    - "doesn't support mo[rd]e than \\d+ outputs"
    - 'only supports \w+ nodes with one output'
    - 'does not support the indices output'
    - 'Assertion failed: \(?node\.output\(\)\.size\(\) <='
  summary: "{op|A node} declares optional outputs that TensorRT does not produce."
  explanation: >-
    Examples are the indices of MaxPool, and the mean and variance of a normalization. A plugin with fewer outputs than
    its node fails in the same way.
  fixes:
    - Remove the extra outputs from the node if nothing reads them. Exporting in `eval()` mode drops most of them.
    - If they are used, compute them with other operators.
  remedies: [drop-optional-outputs, inline-functions]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpCheckers.cpp
  reproduced: true
  examples:
    - "[8] This version of TensorRT doesn't support mode than 1 outputs for LayerNormalization nodes!"

- id: training-mode
  category: unsupported-form
  confidence: high
  match:
    - 'does not support training_mode'
    - 'operator (?:in|with) training mode'
  explains: [optional-output-unsupported]
  summary: The model was exported in training mode, which TensorRT does not support for {op|this operator}.
  explanation: In training mode, batch normalization updates its statistics and dropout is random.
  fixes:
    - Call `model.eval()` before exporting. A BatchNorm with `track_running_stats=False` needs replacing too.
  remedies: [drop-optional-outputs, inline-functions]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpCheckers.cpp
  reproduced: true
  examples:
    - '[8] !isTraining && "This version of TensorRT does not support training_mode == 1 in BatchNormalization."'

- id: rank-unsupported
  category: unsupported-form
  confidence: medium
  match:
    - 'must have 2D inputs'
    - 'should be at least \dD'
    - 'must be at least \dD and at most'
    - 'only supports (?:\w+ on )?\dD,? '
    - 'must be in (?:the )?NCHW format'
    - 'Only 2D tensors are supported'
    - 'cannot be a scalar'
    - '0D input data is not allowed'
    - 'tensor must be [03](?:D| dimensional)'
    - 'condition: .{0,60}getDimensions\(\)\.nbDims'
    - 'Assertion failed: \(?(?!scale)[\w.>()-]{0,50}nbDims\)? (?:==|>=|<=|>|<) \d(?!.*scales input)'
    - 'The past_cache tensor is required to be'
  summary: TensorRT supports {op|this operator}, but not for an input with this number of dimensions.
  explanation: Many layers are implemented only for the ranks that image models use.
  fixes:
    - Reshape or unsqueeze the input to the rank that the message asks for, and reshape the result back.
    - use: upgrade
  remedies: [replace-operator, inline-functions]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - '[8] Assertion failed: nbDims >= 3 && "Input to normalization should be at least 3D!"'

- id: rank-above-eight
  category: unsupported-form
  confidence: high
  match:
    - 'Failed to convert ONNX dimensions to TensorRT dimensions'
    - '(?P<tensor>(?<!\S)\S+):\d+ In function importInput: .*convertOnnxDims'
    - 'Dims::MAX_DIMS'
    - 'rank of the input tensor exceeds the maximum'
  summary: A tensor has more than eight dimensions, which is TensorRT's limit.
  explanation: Window partitions and pixel shuffles that are written as one reshape get there.
  fixes:
    - Merge dimensions that stay adjacent, or split the reshape and transpose into two steps.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/importerUtils.cpp
  reproduced: true
  examples:
    - "[E] IShuffleLayer::setReshapeDimensions: Error Code 3: API Usage Error (Number of dimensions (9) is not in the valid range [-1, Dims::MAX_DIMS].)"

- id: dimension-must-be-static
  category: unsupported-form
  confidence: high
  match:
    - 'Cannot infer squeeze dimensions from a dynamic shape'
    - 'Set the axes input to control which dimensions are squeezed'
    - 'does not (?:work for dynamically shaped|support \w+ on dynamic shapes)'
    - 'Assertion failed: \(?!isDynamic\('
    - 'channel (?:dimension|axis|count) (?:cannot|must not) be dynamic'
    - 'number of channels .{0,60}(?:must be|build-time) constant'
    - 'does not support dynamic (?:input|shape)s?\b'
  summary: "{op|An operator} needs a dimension to be fixed, and in this graph it is dynamic."
  explanation: A channel count or a squeezed axis can look dynamic only because it comes out of a computed shape.
  fixes:
    - Export with static shapes for all but the dimensions that really vary, and give `squeeze` an explicit axis.
    - use: fold-constants
  remedies: [fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - '[8] Assertion failed: !isDynamic(shape) && "Cannot infer squeeze dimensions from a dynamic shape!"'

- id: form-not-supported
  category: unsupported-form
  confidence: medium
  rank: symptom
  match:
    - 'In function \w+: .{0,400}?(?:n.t support|only support|unsupported|not supported|supported (?:currently|for now))(?!_NODE)'
    - 'UNSUPPORTED_NODE\w*: .{0,400}?(?:n.t support|only support|unsupported|not supported)'
    - 'This version of TensorRT (?:does not|only) support'
    - "TensorRT (?:does not|doesn't|only) supports? (?!(?:natively|INT64 weights))"
  when:
    not_stage: [run]
  summary: TensorRT supports {op|this operator}, but not in the form that this node uses.
  explanation: The parser's message, in the evidence, names the attribute or input that it cannot take.
  fixes: &change-the-node
    - >-
      Export again at a recent opset and simplify the model with constant folding. If that does not help, change the
      attribute or input that the message names, or replace {op|the node} with equivalent operators.
    - use: upgrade
  remedies: [fold-constants, inline-functions, replace-operator, convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - "In node 2 (importArgMax): UNSUPPORTED_NODE: Per-opset 12 ONNX does not support the select_last_index attribute."

- id: importer-assertion
  category: unsupported-form
  confidence: low
  rank: symptom
  match:
    - 'In function (?!parse|importInput|importModel|importInit|\w+FallbackPlugin)\w+: (?:\[\d+\]|[A-Z_]+:)'
    - 'In node \d+ .{0,400}?\((?!parse|\w+FallbackPlugin)\w+\): [A-Z_]+:'
    - 'Invalid Node - .{0,300}Parameter check failed'
  summary: The parser's importer for {op|an operator} refused a node.
  explanation: One of the importer's checks failed. Most often the node uses an attribute or input that it cannot take.
  fixes: *change-the-node
  remedies: [fold-constants, inline-functions, replace-operator, convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "In node 7 (importTile): UNSUPPORTED_NODE: Assertion failed: repeats.size() == rank"

- id: node-refused
  category: unsupported-form
  confidence: low
  rank: symptom
  match: ['Invalid Node - \S*$', 'While parsing node number']
  when:
    not_log: ['In function \w+: (?!.*Invalid Node - \S*$)', 'Invalid Node - \S+ \S', Assertion, Error Code]
  summary: The parser refused a {op|single} node, and the log does not say why.
  explanation: The log is cut short, or a required attribute or input is missing and the importer threw an exception.
  fixes:
    - Check the model with `onnx.checker.check_model`, and compare the node with TensorRT's operator support table.
    - use: upgrade
  remedies: [fold-constants, inline-functions, convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  reproduced: true
  examples:
    - "[E] ERROR: ModelImporter.cpp:473 In function parseNode: [6] Invalid Node - /body/Concat"
