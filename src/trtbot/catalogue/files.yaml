# Faults in a model's files, found before TensorRT sees them.
- id: model-is-git-lfs-pointer
  category: invalid-model
  summary: "{file} is a Git LFS pointer, not {expected|an ONNX model}."
  fixes:
    - "Run `git lfs pull`. In a workflow, install git-lfs on the runner or check out with `lfs: true`."

- id: model-is-dvc-pointer
  category: invalid-model
  summary: "{file} is a DVC pointer, not an ONNX model."
  fixes: ["Run `dvc pull`, and check the file that it brings."]

- id: model-is-web-page
  category: invalid-model
  summary: "{file} is an HTML or XML page, not an ONNX model."
  fixes:
    - Download it again from the raw link (on Hugging Face, `resolve` in place of `blob`), logged in if need be.

- id: model-is-zip-archive
  category: invalid-model
  summary: "{file} is a zip archive or a PyTorch checkpoint, not an ONNX model."
  fixes:
    - Unzip it and check the .onnx file inside, or export the checkpoint with `torch.onnx.export`.

- id: model-is-compressed-file
  category: invalid-model
  summary: "{file} is a compressed archive, not an ONNX model."
  fixes: [Unpack it first.]

- id: model-is-other-format
  category: invalid-model
  summary: "{file} is a model in another format, not an ONNX model."
  fixes:
    - Export the model to ONNX, for example with `torch.onnx.export`, and check that file.
  cases:
    pickle: {summary: "{file} is a Python pickle, not an ONNX model."}

- id: model-is-engine-file
  category: invalid-model
  summary: "{file} is a TensorRT engine, not an ONNX model."
  fixes: [Check the ONNX file that the engine was built from.]

- id: model-unreadable
  category: invalid-model
  summary: "{file} cannot be read: {reason}."
  fixes: ["Check the path, and that the file was committed or exported."]
  cases:
    dvc: {fixes: [Run `dvc pull`.]}

- id: model-is-empty
  category: invalid-model
  summary: "{file} is empty."
  fixes: [Export or download it again.]

- id: model-not-fetched
  category: invalid-model
  summary: "{reason|The model's files could not be downloaded.}"
  fixes: ["Check the model's `url` and `sha256`, or that its Git LFS files were pushed."]

- id: path-outside-checkout
  category: invalid-model
  summary: "{file} resolves outside the checkout, so trtbot will not read it."
  explanation: TensorRT's parser follows a link anywhere, and puts the bytes that it finds into the engine.
  fixes: ["Put the file itself in the repository, or link to a file that is inside it."]

- id: weights-outside-model-folder
  category: invalid-model
  summary: "{file} is named by an absolute path or with '..', which TensorRT and ONNX Runtime both refuse."
  fixes: ["Save the model again with its weights beside it: `onnx.save(..., location='model.data')`."]

- id: weights-missing
  category: invalid-model
  summary: "{file} is missing."
  fixes: [Put it beside the model under that exact name. Check that .gitignore did not keep it out.]

- id: weights-truncated
  category: invalid-model
  summary: "{file} is truncated: it has {size} bytes and the model needs {needed}."
  fixes: [Export or download it again.]

- id: model-over-protobuf-limit
  category: size-limit
  summary: The file is over 2 GiB, which is more than one ONNX file can hold.
  fixes: ["Save the weights as external data: `onnx.save(model, path, save_as_external_data=True)`."]

- id: model-corrupt
  category: invalid-model
  summary: "The file is not a whole ONNX model: it is truncated, corrupt or in another format."
  fixes: ["Export or download it again, and compare its size with the original's."]

- id: model-has-no-outputs
  category: invalid-model
  summary: "The file holds no graph with an output: it is truncated, or is not an ONNX model."
  fixes: ["Export it again, with at least one output."]

- id: model-name-not-utf8
  category: invalid-model
  summary: The name of the input or output '{name}' is not UTF-8 text, which ONNX requires.
  fixes: ["Rename it in plain letters, and export again."]

- id: model-malformed
  category: invalid-model
  summary: "The graph is malformed, and onnx cannot read it: {reason}."
  fixes: ["Run `onnx.checker` on it, and export it again."]
  cases:
    conversion:
      summary: "The model is not valid ONNX, so it cannot be converted: {reason}."
      fixes: ["Mend that, or export it again."]

- id: model-function-recursive
  category: invalid-model
  summary: The function '{name}' calls itself, which ONNX does not allow.
  fixes: ["Export the model again, with a Loop in place of the recursion."]

- id: valid-form-refused
  category: unsupported-form
  summary: TensorRT refuses a form that is valid ONNX. {complaint}
  explanation: ONNX's checker and ONNX Runtime both accept this model, so the limit is TensorRT's.
  fixes: ["Export the model in a more common form, or simplify it with `polygraphy surgeon sanitize --fold-constants`."]
  remedies: [fold-constants, inline-functions]

- id: no-model-found
  category: invalid-model
  summary: No model was found at '{place}', so nothing there was checked.
  fixes:
    - >-
      Correct or remove that entry in trtbot.yml, whose paths start at the repository's root with no leading slash. If
      the models are exported, in DVC or in a submodule, bring them in with a step before trtbot's.
