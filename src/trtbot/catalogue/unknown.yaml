# A failure that no signature fits.
- id: unknown
  category: unknown
  confidence: low
  summary: "Unrecognised error: {error}"
  explanation: No signature fits this failure, so trtbot does not guess at its cause.
  fixes: ["Once you know the cause, fill in the signature template, so that it is named next time."]
  cases:
    silent: {summary: It failed without an error message.}
