# What each release refuses to build. `since` and `rtx_since` are the first releases of TensorRT and TensorRT-RTX that
# take it; without one, none does. `rtx_since: "1.0"` means that every TensorRT-RTX from 1.4, the oldest tried, takes it.
#
# Sources: `parser` is docs/operators.md and docs/Changelog.md on onnx-tensorrt's release branches, up to 10.1.
# `changelog` is CHANGELOG.md of NVIDIA/TensorRT, up to 11.1. `run` is ONNX's node cases on TensorRT-RTX 1.4 to 1.7,
# which is also where every `rtx_since` comes from.

- &operator
  reason: it has no importer for {op}
  source: parser
  rtx_since: "1.0"
  since: "7.2"
  op: Celu CumSum EyeLike GatherElements GreaterOrEqual If LessOrEqual LpNormalization LpPool ReverseSequence
- {<<: *operator, since: "8.0", op: ScatterND}
- {<<: *operator, since: "8.0", rtx_since: null, op: NonMaxSuppression}
- {<<: *operator, since: "8.2", op: Einsum GatherND IsNaN Round Scatter ScatterElements Sign}
- {<<: *operator, since: "8.4", op: HardSwish Shrink Xor}
- {<<: *operator, since: "8.5", op: GridSample MeanVarianceNormalization Mod OneHot RandomNormal RandomNormalLike Trilu}
- {<<: *operator, since: "8.5", rtx_since: null, op: NonZero RoiAlign}
- {<<: *operator, since: "8.6", op: GroupNormalization IsInf LayerNormalization}
- {<<: *operator, since: "10.0", op: CastLike Gelu Hardmax Mish}
- {<<: *operator, source: changelog, since: "10.1", rtx_since: null, op: DeformConv}
- {<<: *operator, source: changelog, since: "10.4", op: BlackmanWindow HammingWindow HannWindow}
- {<<: *operator, source: changelog, since: "10.5", op: STFT}
- {<<: *operator, source: changelog, since: "10.14", op: Attention}
- {<<: *operator, source: changelog, since: "10.15", op: RMSNormalization RotaryEmbedding TensorScatter}
- {<<: *operator, source: changelog, since: "11.0", rtx_since: "1.5", op: Swish}
- <<: *operator
  since: null
  rtx_since: null
  op: >-
    AffineGrid Bernoulli BitShift BitwiseAnd BitwiseNot BitwiseOr BitwiseXor CenterCropPad Col2Im Compress
    ConcatFromSequence ConvInteger DFT Det DynamicQuantizeLinear ImageDecoder MatMulInteger MaxRoiPool MaxUnpool
    MelWeightMatrix Multinomial NegativeLogLikelihoodLoss Optional OptionalGetElement OptionalHasElement QLinearConv
    QLinearMatMul RegexFullMatch SequenceAt SequenceConstruct SequenceEmpty SequenceErase SequenceInsert SequenceLength
    SequenceMap SoftmaxCrossEntropyLoss SplitToSequence StringConcat StringNormalizer StringSplit TfIdfVectorizer Unique
- <<: *operator
  source: run
  since: null
  rtx_since: null
  op: >-
    Adagrad Adam ArrayFeatureExtractor Binarizer BitCast CastMap CategoryMapper CausalConvWithState CumProd
    DequantizePacked DictVectorizer Expm1 FeatureVectorizer FlexAttention GeGLU Gradient GroupedMatMul Imputer
    LabelEncoder LinearAttention LinearClassifier LinearRegressor Log1p LogCumSumExp Momentum Normalizer OneHotEncoder
    Pack SVMClassifier SVMRegressor Scaler SwiGLU TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor Unpack ZipMap

# Types
- reason: it has no {type} tensors
  source: parser
  tensor_type: 'u?int(16|2)|uint(4|32|64)|string|complex\d+|float8e4m3fnuz|float8e5m2\w*|float6\w+|sequence|optional|map'
- {reason: "it has no {type} tensors", source: parser, since: "10.0", rtx_since: "1.0", tensor_type: bfloat16|float8e4m3fn|int4}
- {reason: "it has no {type} tensors", source: changelog, since: "10.8", rtx_since: "1.0", tensor_type: float4e2m1}
- reason: uint8 is only for the network's inputs and outputs
  source: parser
  tensor_type: uint8
  not_op: Cast CastLike Identity Shape Constant
- reason: "{type} is only for quantized values, which a Cast cannot make or read"
  source: run
  op: Cast CastLike
  tensor_type: 'float[48]\w+|int4'
- reason: int8 is only for quantized values
  source: parser
  rtx_since: "1.5"
  op: Add Sub Mul Div Equal Greater GreaterOrEqual Less LessOrEqual Max Min
  tensor_type: int8

# Forms that TensorRT 8 builds without a word, and so computes wrongly. Here `parser` is the importers' code.
- &ignored
  reason: it ignores the axes of {op} from opset 18
  is_ignored: true
  source: parser
  since: "10.0"
  rtx_since: "1.0"
  op: ReduceL1 ReduceL2 ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSumSquare
  inputs_over: 1
- &ignored-attribute
  <<: *ignored
  reason: it ignores the reduction of {op}
  op: ScatterND ScatterElements
  inputs_over: null
  attributes: {reduction: add|mul|max|min}
- {<<: *ignored-attribute, reason: it ignores the start and end of Shape, op: Shape, attributes: {start: '-?[1-9]\d*'}}
- {<<: *ignored-attribute, reason: it ignores the start and end of Shape, op: Shape, attributes: {end: '.+'}}
- {<<: *ignored-attribute, reason: it ignores the antialiasing of Resize, op: Resize, attributes: {antialias: "1"}}

# Inputs that must be known when the engine is built
- &constant
  reason: "the axes of {op} must be constant"
  source: parser
  op: ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare
  input_from_data: 1
- {<<: *constant, source: changelog, since: "10.7", op: Squeeze Unsqueeze}
- {<<: *constant, source: changelog, since: "10.8", rtx_since: "1.0", op: CumSum}
- {<<: *constant, source: changelog, since: "10.3", rtx_since: "1.0", op: Slice, input_from_data: 3}
- {<<: *constant, source: changelog, since: "10.4", rtx_since: "1.0", op: Pad, input_from_data: 3}
- {reason: K of TopK must be constant, source: parser, since: "8.6", rtx_since: "1.0", op: TopK, input_from_data: 1}
- {reason: the depth of OneHot must be constant, source: parser, op: OneHot, input_from_data: 1}
- {reason: the scales of Resize must be constant, source: run, op: Resize, input_from_data: 2}
- {reason: Dropout must not be in training mode, source: run, op: Dropout, input_from_data: 2}
- {reason: the step of STFT must be constant, source: run, op: STFT, input_from_data: 1}

# Forms
- {reason: "{op} cannot be dilated", source: parser, op: AveragePool LpPool MaxPool, attributes: {dilations: '.*([2-9]|\d\d).*'}}
- {reason: "{op} can have only one output", source: parser, op: MaxPool, outputs_over: 1}
- {reason: "{op} can have only one output", source: run, op: LayerNormalization Attention, outputs_over: 1}
- {reason: it has no training mode, source: run, op: BatchNormalization, attributes: {training_mode: "1"}}
- {reason: ScatterND has no reduction, source: parser, op: ScatterND, attributes: {reduction: add|mul|max|min}}
- reason: ScatterElements has no reduction
  source: parser
  since: "10.0"
  op: ScatterElements
  attributes: {reduction: add|mul|max|min}
- {reason: Pad cannot wrap, source: parser, since: "10.0", rtx_since: "1.0", op: Pad, attributes: {mode: wrap}}
- {reason: Resize cannot antialias, source: parser, op: Resize, attributes: {antialias: "1"}}
- reason: Resize has no such mode of coordinates
  source: parser
  op: Resize
  attributes: {coordinate_transformation_mode: tf_crop_and_resize|half_pixel_symmetric}
- reason: Resize cannot keep the aspect ratio
  source: run
  op: Resize
  attributes: {keep_aspect_ratio_policy: not_larger|not_smaller}
- reason: Einsum has no ellipsis
  source: changelog
  since: "10.12"
  rtx_since: "1.0"
  op: Einsum
  attributes: {equation: '.*\.\.\..*'}
- {reason: GridSample takes only 4-D input, source: run, rtx_since: "1.6", op: GridSample, rank_over: 4}
- {reason: Attention has no softcap, source: run, op: Attention, attributes: {softcap: '.*[1-9].*'}}
