- id: second-gpu-in-process
  category: compiler-bug
  match: 'due to exception Cask \w{1,20} (?:Runner )?Execut\w{1,3}\b'
  when:
    log: 'Engine generation completed'
    tensorrt: ">=10.14,<11.2"
  explains: [no-kernel]
  summary: Kernels fail in this build, after the same process has built an engine, probably on another GPU.
  explanation: >-
    From TensorRT 10.14.1 to 10.16.1, a build fails once the process has switched CUDA device. The node that is named is
    not at fault.
  fixes:
    - Build each engine in a separate process, with one GPU chosen by `CUDA_VISIBLE_DEVICES`.
    - Or use TensorRT 10.13.3 or 11.2.1, which do not have the bug.
  remedies: [other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4845
  examples:
    - |
      [TRT] [I] Engine generation completed in 1.5 seconds.
      [TRT] [E] Error Code: 9: Skipping tactic 0x0123456789abcdef due to exception Cask Pooling Runner Execute Failure
      [TRT] [E] Error Code 10: Internal Error (Could not find any implementation for node /pool/MaxPool.)

- id: empty-engine
  category: compiler-bug
  rank: symptom
  match:
    - 'Attempting to access an empty engine'
    - 'Created engine with size: 0 MiB'
  when:
    not_log: 'Error Code:? \d'
  summary: The build failed without an error, and left an empty engine.
  explanation: >-
    From 10.13, trtexec ignores a failed build when it saves to a file, and still logs `Engine built`. On Jetson Thor
    the compiler is known to fail in this way on inputs above about one megapixel.
  fixes:
    - use: smaller-shapes
    - Delete the empty file, and build again with `--verbose` and without `--saveEngine` to see the builder's own error.
    - use: report
  remedies: [smaller-shapes, optimization-level, other-release]
  source: https://github.com/NVIDIA/TensorRT/blob/v11.1/samples/common/sampleEngines.h
  examples:
    - |
      [I] Engine built in 41.2 sec.
      [E] Assertion failure: false && "Attempting to access an empty engine!"

- id: kernel-fault-during-build
  category: compiler-bug
  match:
    - 'due to exception .{0,200}(?P<fault>misaligned address|illegal memory access|illegal instruction|unspecified launch failure)'
    - 'IBuilder::build\w{1,30}: .{0,200}(?P<fault>misaligned address|illegal memory access|illegal instruction)'
    - 'due to (?:exception|Myelin error).{0,120}CUDA error 7(?:00|1[4-9])\b'
  explains: [no-kernel, runtime, myelin-failed]
  summary: "A kernel crashed the GPU ({fault|a CUDA fault}) while the builder was timing it."
  explanation: >-
    After such a fault every CUDA call fails, so all later kernels are skipped too. A plugin's `enqueue` or a
    calibrator's buffer can also be the culprit.
  fixes: &work-around
    - use: mark-fewer-outputs
    - use: upgrade
    - use: optimization-level
    - use: report
  remedies: &remedies [optimization-level, fold-constants, fp32, smaller-shapes, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4179
  examples:
    - "[E] Error[9]: Error Code: 9: Skipping tactic 0x00000000000003e9 due to exception an illegal memory access was encountered"

- id: gpu-fault-while-building
  category: compiler-bug
  rank: symptom
  match:
    - 'an illegal memory access was encountered'
    - 'Cuda (?:Runtime|Error in) .{0,160}(?:misaligned address|illegal instruction|unspecified launch failure)'
  when:
    stage: build
  summary: A kernel crashed the GPU during the build.
  explanation: The builder runs kernels to time them. A plugin's `enqueue` or a calibrator's buffer can also be at fault.
  fixes:
    - use: upgrade
    - Check that plugins and the calibrator use device buffers of the full size, or build with smaller shapes.
    - use: report
  remedies: [optimization-level, fp32, smaller-shapes, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4179
  examples:
    - {stage: build, log: "[E] Error[1]: Error Code 1: Cuda Runtime (an illegal memory access was encountered)"}

- id: generated-kernel-does-not-compile
  category: compiler-bug
  rank: root
  match:
    - 'NVRTC Compilation failure'
    - 'NVRTC_ERROR_COMPILATION'
    - 'nvrtc_compile\.cpp:\d+: CHECK'
  explains: [no-kernel, myelin-check-failed]
  summary: NVRTC could not compile a kernel that TensorRT generated.
  explanation: The code generator made a mistake for this GPU, or the NVRTC that was loaded is too old for it.
  fixes:
    - use: upgrade
    - use: optimization-level
    - Check that the CUDA toolkit's NVRTC is the version that this TensorRT was built for.
    - use: report
  remedies: *remedies
  source: https://github.com/NVIDIA/TensorRT/issues/4830
  examples:
    - |
      [E] Error[9]: Skipping tactic 0x0 due to exception MyelinCheckException: nvrtc_compile.cpp:1100: CHECK(success) failed. NVRTC Compilation failure
      [E] Error[10]: Could not find any implementation for node {ForeignNode[/Add.../Mul_3]}.

- id: myelin-ssa-validation
  category: compiler-bug
  confidence: high
  rank: root
  match:
    - 'ssa_validation\(\)\) failed'
    - 'SSA validation FAIL'
  explains: [no-kernel, myelin-check-failed]
  summary: TensorRT's compiler corrupted its own graph while optimizing it.
  explanation: The model is not at fault. One such bug was mended in TensorRT 10.11.
  fixes: *work-around
  remedies: *remedies
  source: https://github.com/NVIDIA/TensorRT/issues/4468
  examples:
    - "[E] Internal Error: MyelinCheckException: dce.cpp:90: CHECK(graph().ssa_validation()) failed."

- id: myelin-check-failed
  category: compiler-bug
  match:
    - 'MyelinCheckException: (?P<place>[\w.]{1,60}:\d+)'
    - 'MyelinCheckException'
    - 'myelin\S{0,120}?(?P<place>\w{1,40}\.(?:cpp|h):\d+): .{0,400}Assertion .{1,300} failed'
    - '(?P<place>\w{1,40}\.[ch]pp:\d+): DCHECK\(.{1,200} failed'
  when:
    not_log: 'cuDNN graph compilation failed'
  explains: [no-kernel]
  summary: "An internal check failed in Myelin, TensorRT's compiler, at {place|an unnamed place}."
  explanation: >-
    This is a bug in TensorRT, though shapes that the model cannot really take can provoke it. Run the model in ONNX
    Runtime at the profile's min and max shapes to rule that out.
  fixes: *work-around
  remedies: [optimization-level, decomposable-attention, fold-constants, fp32, smaller-shapes, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4288
  examples:
    - |
      [E] Error[9]: Skipping tactic 0x0 due to exception MyelinCheckException: fusion.cpp:77: CHECK(op != nullptr) failed.
      [E] Error[10]: Could not find any implementation for node {ForeignNode[/Add.../Mul_3]}.
    - "trtexec: /src/myelin/src/compiler/optimizer/formats.cpp:310: void myelin::ir::assign(): Assertion `is_const()' failed."

- id: fused-quantization-untyped
  category: compiler-bug
  match: 'Could not infer output types for operation'
  when:
    log: '\b\d+: (?:de)?quantize: '
  explains: [no-kernel]
  summary: TensorRT's compiler could not type a quantize or dequantize step after fusing it.
  explanation: Its scale has another floating-point type than its result. This is seen in INT8 and FP8 builds that also use FP16.
  fixes:
    - Give the Q/DQ scales and the tensors around them one type. Quantize the FP32 model, and build it without FP16.
    - use: upgrade
    - use: report
  remedies: [fp32, optimization-level, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4832
  examples:
    - "[E] Error Code 9: Could not infer output types for operation: 40: dequantize: y-(f32[1,8]) | x-(i8[]), s:(f16[]), No matching rules found for input operand types"

- id: inserted-layer-rejected
  category: compiler-bug
  rank: root
  match: '(?:squeeze_node_after_|copied_squeeze_after_|Reformatting CopyNode for ).{1,600}must have identical types'
  explains: [type-mismatch]
  summary: TensorRT rejected a layer that it had inserted itself, for changing type.
  explanation: The layer is not in the model. The optimizer adds it after a fused region, here one that ends in a Cast.
  fixes:
    - Use another TensorRT release. A model that fails so on 11.0 is reported to build on 10.x.
    - use: optimization-level
    - use: report
  remedies: *remedies
  source: https://github.com/NVlabs/GR00T-WholeBodyControl/issues/184
  examples:
    - "[E] Error Code 4: API Usage Error (unsqueeze_node_after_{ForeignNode[/a.../b]}_/b_output_0: IShuffleLayer `input` and `output` must have identical types.)"

- id: shape-analyzer-assertion
  category: compiler-bug
  rank: symptom
  match: '(?:graphShapeAnalyzer|shapeContext|symbolic\w{0,20}|shapeCompiler)\.cpp.{0,120}Internal Error \(Assertion (?P<check>.{1,200}?) failed'
  summary: "TensorRT's shape analysis failed an internal assertion: `{check}`."
  explanation: Long chains of shape arithmetic over dynamic dimensions provoke these bugs.
  fixes:
    - use: upgrade
    - Make the dynamic dimensions static where you can, and fold constants (`polygraphy surgeon sanitize --fold-constants`).
    - use: report
  remedies: [fold-constants, optimization-level, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4277
  reproduced: true
  examples:
    - "[E] Error[2]: [graphShapeAnalyzer.cpp::analyzeShapes::1800] Error Code 2: Internal Error (Assertion !mValueMapUndo failed. )"

- id: tactic-assertion
  category: compiler-bug
  rank: symptom
  match: 'Skipping tactic ?\w{1,20} due to exception Assertion (?P<check>.{1,200}?) failed'
  summary: "TensorRT dropped its kernels for a layer on an internal assertion: `{check}`."
  explanation: The layer's parameters or quantization scales are of a kind that the kernels did not expect.
  fixes: *work-around
  remedies: *remedies
  source: https://github.com/NVIDIA/TensorRT/issues/4658
  examples:
    - |
      [E] Error[9]: Skipping tactic 0x00000000000003e8 due to exception Assertion idx < kNB_PACKED_KERNELS failed.
      [E] Error[10]: Could not find any implementation for node /up/Conv.

- id: myelin-rejected-region
  category: compiler-bug
  rank: symptom
  match:
    - 'Skipping tactic \w{1,20} due to Myelin error: (?P<reason>.{1,200})'
    - 'Skipping tactic ?0x0+ due to exception \[\w{1,40}\.(?:cpp|h):[^\]]{1,80}\] (?P<reason>.{1,200})'
  when:
    log: 'Could not find any implementation for node \{ForeignNode'
    not_log: 'CUDA error 3 allocating'
  explains: [no-kernel, workspace-limited-tactics]
  summary: "TensorRT's compiler gave up on a fused region: {reason}"
  explanation: The region has no other kernel, so the error that follows says only that there is no implementation.
  fixes: *work-around
  remedies: *remedies
  source: https://github.com/NVIDIA/TensorRT/issues/2131
  examples:
    - |
      [W] [TRT] Skipping tactic 0 due to Myelin error: Mismatched type for tensor mask', f16 vs. expected type:b.
      [E] Error[10]: Could not find any implementation for node {ForeignNode[/Equal.../Where]}.

- id: myelin-failed
  category: compiler-bug
  rank: fallback
  match:
    - 'Error Code \d+: Myelin \('
    - 'Myelin Error in \w'
    - 'No Myelin Error exists'
  when:
    not_stage: run
  summary: Myelin, TensorRT's compiler, failed on a fused region of the graph.
  explanation: If the model runs in ONNX Runtime at the same shapes, this is a bug or a gap in TensorRT.
  fixes: *work-around
  remedies: *remedies
  source: https://github.com/NVIDIA/TensorRT/issues/3291
  examples:
    - "[TRT] [E] 1: [codeGenerator.cpp::compileGraph::894] Error Code 1: Myelin (No Myelin Error exists)"

- id: internal-assertion
  category: compiler-bug
  rank: fallback
  match:
    # The assertion on a null engine follows every failed build, and says nothing of its own.
    - 'Internal Error \(Assertion (?!engine\w{0,3} != nullptr)(?P<check>.{1,300}?) failed'
    - 'Assertion Error in \S{1,120}: 0 \((?P<check>.{1,300})\)'
    - 'Error Code 2: Internal Error \((?!Assertion|Builder failed while)(?P<check>.{1,300}?)\.? ?\)$'
    - 'Error Code 1: Internal Error \((?P<check>.{1,300}?)\.? ?\)$'
    - 'Unexpected (?:exception|Internal Error):? (?P<check>.{1,200})'
  summary: "TensorRT failed an internal check: `{check}`."
  explanation: >-
    TensorRT should either build a model or say what is wrong with it, so this is a bug in TensorRT. A small change to
    the graph, its shapes or its precision often avoids it.
  fixes: *work-around
  remedies: *remedies
  source: https://github.com/NVIDIA/TensorRT/issues/3883
  examples:
    - "[E] Error[2]: [graphOptimizer.cpp::fuse::412] Error Code 2: Internal Error (Assertion inputs.size() == 2 failed. )"
    - "[TensorRT] ERROR: ../builder/cudnnBuilderBlockChooser.cpp (127) - Assertion Error in buildMemGraph: 0 (mg.nodes[mg.regionIndices[outputRegion]].size == mg.nodes[mg.regionIndices[inputRegion]].size)"

- id: compiler-crash
  category: compiler-bug
  rank: symptom
  when:
    signal: &crashes [SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT]
    log: 'Timing Runner: \{ForeignNode|Compiler backend is used during engine build'
    not_log: 'Engine generation completed|Engine built in|Error Code|Assertion'
  summary: "TensorRT crashed ({signal}) while building, probably in its compiler."
  explanation: >-
    Crashes on a large fused region often depend on the input size. On Jetson Thor, one is known above about one
    megapixel, with memory to spare.
  fixes:
    - use: smaller-shapes
    - use: upgrade
    - use: optimization-level
    - use: report
  remedies: [smaller-shapes, optimization-level, fold-constants, fp32, other-release]
  source: &reporting https://docs.nvidia.com/deeplearning/tensorrt/latest/reference/troubleshooting-reporting.html
  examples:
    - |
      [V] [TRT] --------------- Timing Runner: {ForeignNode[/stem/Conv.../head/Add]} (Myelin[0x80000023])
      Segmentation fault (core dumped)

- id: crash
  follows_errors: true
  category: compiler-bug
  confidence: low
  rank: fallback
  when:
    signal: *crashes
    not_stage: [run, compare]
  summary: "The process crashed ({signal}) with no error from TensorRT."
  explanation: >-
    No model should crash the parser or the builder. A faulty plugin, or libraries from mixed releases, can also do it.
  fixes:
    - use: upgrade
    - when: {log: 'was linked against cu.{1,40} but loaded'}
      summary: Install the CUDA and cuDNN versions that this TensorRT was linked against. The log shows that others were loaded.
    - use: optimization-level
    - use: smaller-shapes
    - use: report
  remedies: *remedies
  source: *reporting
  examples:
    - {stage: build, signal: SIGSEGV}

- id: build-timed-out
  category: compiler-bug
  confidence: low
  rank: symptom
  when:
    stopped: timeout
    not_stage: [run, compare]
  summary: The build did not finish within its time limit.
  explanation: Large models take a long time on small GPUs, and the compiler can also hang on one fused region.
  fixes:
    - If the log was still moving, raise `limits.timeout` in `trtbot.yml`.
    - use: optimization-level
    - use: upgrade
  remedies: [optimization-level, smaller-shapes]
  source: *reporting
  examples:
    - {stage: build, stopped: timeout}
