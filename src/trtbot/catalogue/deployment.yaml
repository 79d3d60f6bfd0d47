# A deployment file that does not suit the model, and the team's own gates.
- id: deployment-unusable
  category: usage
  summary: "{source} cannot be used: {reason}."
  fixes: ["Mend that, or put the command with its values into `trtexec_args` in trtbot.yml."]

- id: deployment-disagrees
  category: shape-profile
  summary: "{source} does not fit the model: {reason}."
  explanation: Production would fail to build or load this model in the same way.
  fixes: ["Change the file to match the model, or export the model as the file expects."]

- id: metric-unsuitable
  category: usage
  summary: "The metric {metric} cannot judge the output '{output}': {reason}."
  fixes: [Correct `outputs` in trtbot.yml.]

- id: over-budget
  category: budget
  summary: Its {what} is {measured}, and the budget is {limit}.
  fixes: ["Make the model cheaper, or raise `budget.{key}` in trtbot.yml."]
  cases:
    slower:
      summary: Its {what} is {measured}, and the budget is {limit}. The extra time goes to {nodes}.
    slowest:
      summary: Its {what} is {measured}, and the budget is {limit}. Most time goes to {nodes}.
    unmeasured:
      summary: Its {what} could not be measured here, so the budget of {limit} is not met.
      fixes: ["Run it on a target with a GPU, or give `budget.{key}` only for the targets that have one."]
