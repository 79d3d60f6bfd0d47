# Shapes, values and samples that do not suit the model.
- id: input-rank-unknown
  category: shape-profile
  summary: >-
    The model declares no shape for the input '{name}', so TensorRT takes it for a scalar. It cannot take the shape
    {shape}.
  fixes:
    - Unless it is one, export the model with that input's dimensions declared, even if all are dynamic.

- id: config-shape-conflict
  category: shape-profile
  summary: The config gives '{name}' the shape {shape}, but the model declares {declared}.
  fixes: ["Correct the shape in trtbot.yml, or export the model with that dimension dynamic."]

- id: config-unknown-name
  category: shape-profile
  summary: "{mistakes|The config sets an input or a dimension that this model does not have.}"
  fixes: [Correct the name in trtbot.yml.]

- id: config-value-count
  category: usage
  summary: The config gives '{name}' {count} values, but its shape is {shape}.
  fixes: ["Give one value, or one for each element."]

- id: profile-beyond-model
  category: shape-profile
  summary: ONNX Runtime cannot run the profile's {points} shape ({shapes}).
  fixes: ["Narrow `dims` in trtbot.yml to the sizes that the model supports, or export it for these."]

- id: sample-unusable
  category: usage
  summary: "The sample '{sample}' cannot be read: {reason}."
  fixes:
    - Save each sample with `numpy.savez(path, input_name=array, ...)`, in the model's types and shapes.
  cases:
    no-files:
      summary: No sample file matches '{pattern}'.
      fixes: [Correct `samples` in trtbot.yml. It is relative to the folder of that file.]
    media:
      fixes: ["Mend or remove that file, or correct `preprocess` or `tokenizer` in trtbot.yml."]
    preprocessor:
      summary: "{file} cannot be used to preprocess the samples: {reason}."
      fixes: ["Give `preprocess` its keys in trtbot.yml instead."]
    unknown-kind:
      summary: "'{pattern}' matches {files}, but trtbot reads only arrays, pictures, sound and .txt files."
      fixes: ["Convert them to .npz, .png or .wav."]
    pickled: {summary: "The sample '{sample}' cannot be read: it holds pickled objects, or is not a NumPy file."}
    empty: {summary: "The sample '{sample}' holds no arrays."}
    unnamed: {summary: "The sample '{sample}' has one unnamed array, and the model has several inputs."}
    unknown-input: {summary: "The sample '{sample}' has an array '{name}', but the model has no such input.{hint|}"}
    shape: {summary: "In the sample '{sample}', '{name}' has shape {shape}, but the model takes {declared}."}
    no-batch:
      summary: >-
        In the sample '{sample}', '{name}' has shape {shape}, but the model takes {declared}. It lacks the batch
        dimension.
    type:
      summary: In the sample '{sample}', '{name}' is {dtype}, but the model takes {declared}.
      fixes: ["Preprocess it as the model expects, and save it with `.astype('{declared}')`."]
    outside-profile:
      summary: In the sample '{sample}', '{name}' has shape {shape}, which is outside the profile of {low} to {high}.
      fixes: ["Widen `dims` in trtbot.yml, or leave that sample out."]
