- id: profile-missing
  category: shape-profile
  confidence: high
  match:
    - 'no optimization profile has been defined'
    - '(?P<tensor>(?<![^\s(])[^\s(]+): dynamic input is missing dimensions in profile'
    - 'Dynamic input tensor (?P<tensor>\S+) is missing dimensions in profile'
    - 'is missing dimensions in profile'
    - 'does not have shapes set in this profile'
    - 'all the dynamic shape inputs with associated profiles'
    - 'have no associated shape profiles'
    - 'Found invalid or missing shape spec'
    - 'Input is not present in this OptimizationProfile'
  summary: The model has dynamic inputs, and no optimization profile gives the range of {tensor|their shapes}.
  explanation: TensorRT plans memory and picks kernels for a min, opt and max shape of every dynamic input.
  fixes:
    - use: set-profile
    - Export the model with static shapes.
  remedies: [correct-profile]
  source: https://github.com/NVIDIA/TensorRT/issues/532
  reproduced: true
  examples:
    - "[E] 4: [network.cpp::validate::3000] Error Code 4: Internal Error (Network has dynamic or shape inputs, but no optimization profile has been defined.)"

- id: shape-input-without-values
  category: shape-profile
  confidence: high
  match:
    - '(?P<tensor>(?<![^\s(])[^\s(]+): optimization profile is missing values for shape input'
    - 'missing values for shape (?:input|tensor)'
    - 'Shape input tensor (?P<tensor>\S+) is missing'
  summary: The values of {tensor|an input} decide a shape, and the profile gives no range for them.
  explanation: For such an input the profile bounds the values, not the dimensions.
  fixes:
    - when: {trtbot: false}
      summary: Call `profile.set_shape_input(name, min, opt, max)` for {tensor|that input}, in place of `set_shape`.
    - Make {tensor|that input} a constant, or derive it from another input's shape, and export again.
  remedies: [correct-profile]
  source: https://github.com/NVIDIA/TensorRT/issues/4199
  reproduced: true
  examples:
    - "[E] Error Code 4: Internal Error (length: optimization profile is missing values for shape input)"

- id: profile-contradicts-model
  category: shape-profile
  confidence: high
  match:
    - 'in profile \d+ has min=.{0,60} but tensor has'
    - 'for dimension number \d+ in profile \d+ does not match network definition'
    - 'has static dimensions that don.t match k(?:MIN|OPT|MAX)'
    - 'Dimension mismatch for tensor (?P<tensor>\S+) and profile'
    - 'k(?:MIN|OPT|MAX) dimensions in profile \d+ are .{0,80} but input has'
    - 'number of dimensions .{0,60}(?:in|of) profile'
    - 'in profile \d+ .{0,60}(?:has|have|specifies) \d+ dimensions'
    - 'Static model does not take explicit shapes'
    - 'provided shapes do not match the static shapes'
    - 'but profile \d+ (?:has|specifies)'
    - 'the model expects \d+ dimensions \(shape'
  summary: The profile asks for a shape that contradicts a fixed dimension of {tensor|the model's input}.
  explanation: A profile can vary only the dimensions that the ONNX file declares as dynamic.
  fixes:
    - Export the model again with `dynamic_axes` (dynamic shapes) for the dimensions that should vary.
    - Or make the profile's min, opt and max match the model's static shape, or remove the shape options.
  remedies: [correct-profile]
  source: https://github.com/NVIDIA/TensorRT/blob/main/samples/common/sampleEngines.cpp
  reproduced: true
  examples:
    - "[E] Static model does not take explicit shapes since the shape of inference tensors will be determined by the model itself"

- id: profile-out-of-order
  category: shape-profile
  confidence: high
  match:
    - 'must satisfy MIN ?<= ?OPT ?<= ?MAX'
    - 'Profile is not valid, please provide profile data'
    - 'Shape provided for (?:min|opt|max) is inconsistent'
    - 'setDimensions\b.{0,200}condition'
    - 'condition: .{0,30}profile->isValid\(\)'
    - 'Optimization profile \d* ?is (?:invalid|not valid)'
    - 'failed to parse minShapes/optShapes/maxShapes'
    - 'Explicit config dims is invalid'
    - 'Invalid optimization profiles for input tensors'
  explains: [profile-missing]
  summary: The profile's min, opt and max shapes are not consistent.
  explanation: They must have the same rank, no negative size, and min <= opt <= max in every dimension.
  fixes:
    - Give concrete sizes, with no -1, so that min <= opt <= max holds in every dimension of every input.
  remedies: [correct-profile]
  source: https://github.com/NVIDIA/Stable-Diffusion-WebUI-TensorRT/pull/57
  reproduced: true
  examples:
    - "[E] 4: Specified optimization profiles must satisfy MIN<=OPT<=MAX."

- id: profile-splits-named-dimension
  category: shape-profile
  confidence: high
  match:
    - '(?P<dimension>(?<![^\s(])[^\s(]+): Input dimensions with this name have different'
    - 'Input dimensions with this name have different'
    - 'Dimensions with name (?P<dimension>\S+) must be equal.*'
  summary: Inputs that share the dimension {dimension|name} were given different sizes for it.
  explanation: TensorRT takes dimensions with the same name to be equal, in the profile and at run time.
  fixes:
    - Give {dimension|that dimension} the same min, opt and max, and the same actual size, in every input.
    - If the dimensions are independent, export the model again with a different name for each.
  remedies: [correct-profile]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/ModelImporter.cpp
  reproduced: true
  examples:
    - "[E] Error Code 7: Internal Error (Dimensions with name batch must be equal. Condition '==' violated: 2 != 1.)"

- id: profile-names-unknown-input
  category: shape-profile
  confidence: high
  match:
    - 'Cannot find input tensor with name "(?P<input>[^"]*)"'
    - 'Invalid inputs were provided to the optimization profile: \W*(?P<input>[^''"}]+)'
    - 'Invalid tensor names found in --shapes'
  summary: Shapes are given for {input|a name}, but the model has no input of that name.
  explanation: The name must be exactly the one in the ONNX file.
  fixes:
    - summary: Look up the model's real input names, and use them in the shape options.
      command: polygraphy inspect model {model|model.onnx}
  source: https://github.com/NVIDIA/TensorRT/blob/main/samples/common/sampleEngines.cpp
  examples:
    - '[E] Cannot find input tensor with name "data" in the network inputs! Please make sure the input tensor names are correct.'

- id: profile-end-not-runnable
  category: shape-profile
  confidence: medium
  match:
    - 'k(?P<end>MIN|MAX) values for profile \d+ violate shape constraints.*'
    - 'Error Code.{0,40}Profile k(?P<end>MIN|OPT|MAX) values are not self-consistent.*'
  when:
    not_log: 'kOPT values for profile \d+ violate'
  summary: The model cannot run at the profile's {end} shapes.
  explanation: >-
    A dimension is too small for a window or a reshape, or inputs that must agree in a dimension were given different
    ranges.
  fixes:
    - Narrow the profile to shapes that the model can run, and give dimensions that must agree the same min, opt and max.
    - If the model should take these shapes, export it again with dynamic axes and no fixed sizes in its reshapes.
  remedies: [correct-profile]
  source: https://github.com/NVIDIA/TensorRT/issues/1947
  examples:
    - "[E] Error Code 4: Internal Error (kMIN values for profile 0 violate shape constraints: reshape would change volume 8 to 16)"

- id: shape-outside-profile
  category: shape-profile
  confidence: high
  match:
    - 'does not satisfy any optimization profile(?:.{0,40}profile \d+: (?P<range>\[[^\]]*\]\.\.\[[^\]]*\]))?'
    - 'condition: profile(?:Min|Max)Dims'
    - 'exceed min ~ max range'
    - 'Supplied binding (?:dimension|shapes?) .{0,200}(?:exceed|profile)'
    - 'condition: satisfyProfile'
    - 'failed to set shape to'
    - 'failed to call nvinfer1::IExecutionContext::setInputShape'
    - 'model expected the shape of dimension \d+ to be between'
    - 'Backend has maxBatchSize \d+ whereas \d+ has been requested'
    - 'No valid profile found'
    - 'but engine max batch size was'
  explains: [input-shape-not-set, runtime]
  summary: An input's shape lies outside the engine's profile ({range|its min to max range}).
  explanation: An engine runs only the shapes between the min and max that it was built for.
  fixes:
    - Rebuild the engine with a profile whose min and max shapes (`--minShapes`, `--maxShapes`) cover this input.
    - Resize, pad or split the input so that it fits the range.
  source: https://github.com/grimoire/mmdetection-to-tensorrt/issues/97
  examples:
    - "[E] IExecutionContext::setInputShape: Error Code 3: API Usage Error (Set dimension [9,3] for tensor x does not satisfy any optimization profiles. Valid range for profile 0: [1,3]..[8,3].)"

- id: shape-differs-from-engine
  category: shape-profile
  confidence: high
  match:
    - 'Static dimension mismatch while setting input shape'
    - 'condition: engineDims\.(?:d\[i\]|nbDims) =='
    - 'condition: .{0,40}dimensions\.nbDims == '
    - 'Got invalid dimensions for input'
    - 'input size torch\.Size.{0,60} (?:not equal to|>) max model size'
  explains: [input-shape-not-set, runtime, shape-outside-profile]
  summary: An input's shape differs from the engine's in a dimension that is fixed.
  explanation: Only dimensions that were dynamic in the ONNX file, and given a range in the profile, can change.
  fixes:
    - Feed the shape that the engine was built for, batch dimension and layout included, by resizing or padding.
    - Export the model with dynamic axes, and rebuild the engine with a profile (`--minShapes`, `--maxShapes`).
  source: https://github.com/grimoire/mmdetection-to-tensorrt/issues/97
  examples:
    - "[E] IExecutionContext::setInputShape: Error Code 3: API Usage Error (Parameter check failed, condition: engineDims.d[i] == dims.d[i].)"

- id: input-shape-not-set
  category: shape-profile
  confidence: medium
  match:
    - 'allInput(?:Dimensions|Shapes)Specified'
    - 'inputDimensionSpecified'
    - 'Not all (?:input )?(?:shapes|dimensions) are specified'
  summary: The engine was run before every dynamic input had a shape.
  explanation: Each execution context needs the actual shapes, and a shape that it refused counts as not set.
  fixes:
    - >-
      Call `context.set_input_shape(name, shape)` (`setInputShape`, or `set_binding_shape` and `setBindingDimensions`
      before TensorRT 10) for every dynamic input, and check what it returns.
    - If that call fails, the shape lies outside the engine's profile, so build with a wider min and max.
  source: https://github.com/NVIDIA/TensorRT/issues/532
  examples:
    - "[E] Error Code 3: API Usage Error (Parameter check failed, condition: mContext.allInputDimensionsSpecified(routine))"

- id: profile-index-invalid
  category: shape-profile
  confidence: medium
  match:
    - 'exceeds the number of profiles that the engine holds'
    - 'condition: profileIndex >= 0'
    - 'Set optimization profile failed'
  summary: The context selects a profile that the engine does not have.
  explanation: Profiles are numbered from 0, in the order in which they were added to the builder config.
  fixes:
    - Select an index below `num_optimization_profiles`, or build the engine with more optimization profiles.
  source: https://github.com/NVIDIA/TensorRT/blob/main/samples/common/sampleInference.cpp
  examples:
    - "[E] Selected profile index 2 exceeds the number of profiles that the engine holds."

- id: subgraph-input-without-shape
  category: shape-profile
  confidence: medium
  match: 'TensorRT input: (?P<tensor>\S+) has no shape specified'
  summary: ONNX Runtime hands TensorRT a part of the graph whose input {tensor} has no known shape.
  explanation: It splits the graph around unsupported nodes, and needs shapes for the tensors at the cuts.
  fixes:
    - summary: Run ONNX Runtime's symbolic shape inference on the model first.
      command: python -m onnxruntime.tools.symbolic_shape_infer --input {model|model.onnx} --output inferred.onnx --auto_merge
  source: https://github.com/microsoft/onnxruntime/issues/12781
  examples:
    - "[ONNXRuntimeError] : 1 : FAIL : TensorRT input: /Cast_output_0 has no shape specified. Please run shape inference on the onnx model first."
