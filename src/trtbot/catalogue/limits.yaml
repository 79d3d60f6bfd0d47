# A model that is over one of the config's `limits`.
- id: limit-file-size
  category: size-limit
  summary: The model takes {size} bytes, and the limit is {limit}.
  fixes: ["If the model really is this large, raise `limits.file_size` in trtbot.yml."]

- id: limit-nodes
  category: size-limit
  summary: The model has {count} nodes, and the limit is {limit}.
  fixes: ["If the model really is this large, raise `limits.nodes` in trtbot.yml."]

- id: limit-nesting
  category: size-limit
  summary: Its subgraphs are nested {depth} deep, and the limit is {limit}.
  fixes: ["If the model really is this large, raise `limits.nesting` in trtbot.yml."]

- id: limit-tensor-size
  category: size-limit
  summary: The tensor '{name}' has shape {shape}, which takes {size} GiB; the limit is {limit} GiB.
  fixes: ["If the model really is this large, raise `limits.tensor_size` in trtbot.yml."]
  cases:
    input: {summary: "At its max shape {shape}, the input '{name}' takes over {limit} GiB."}
    sample: {summary: "The sample '{sample}' unpacks to more than {limit} bytes."}
