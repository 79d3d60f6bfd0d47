name: trtbot
description: Builds a pull request's ONNX models with TensorRT, checks their outputs, and explains and fixes what broke.
branding:
  icon: cpu
  color: green

inputs:
  stage:
    description: One of plan, check, build, watch, report, record and apply. Empty does it all in this job.
    default: ""
  plan:
    description: The `plan` output of the plan stage. Every later stage needs it.
    default: ""
  target:
    description: The target that this job of the check stage serves.
    default: ""
  token:
    description: The token for git and the REST API. No process that opens a model gets it.
    default: ${{ github.token }}

outputs:
  plan:
    description: From the plan stage, for the `plan` input of the others. Empty if there is nothing more to do.
    value: ${{ steps.trtbot.outputs.plan }}
  matrix:
    description: From the plan stage, a JSON list of objects with `target`, `runs-on` and `container`.
    value: ${{ steps.trtbot.outputs.matrix }}
  commit:
    description: The commit that is checked.
    value: ${{ steps.trtbot.outputs.commit }}
  record:
    description: From the plan stage, `true` if the results belong on the history branch.
    value: ${{ steps.trtbot.outputs.record }}
  conclusion:
    description: The check run's conclusion, such as `success` or `failure`. Empty if this job reached none.
    value: ${{ steps.trtbot.outputs.conclusion }}
  report:
    description: The folder with report.json, report.html and junit.xml.
    value: ${{ steps.trtbot.outputs.report }}

runs:
  using: composite
  steps:
    - name: Install trtbot
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Download the targets' results
      if: inputs.stage == 'report' || inputs.stage == 'record'
      continue-on-error: true # a result that is missing is reported as such
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: trtbot-result-*
        merge-multiple: true
        path: ${{ runner.temp }}/trtbot/results

    - name: Run trtbot
      id: trtbot
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        TRTBOT_PLAN: ${{ inputs.plan }}
        TRTBOT_TARGET: ${{ inputs.target }}
        # The Kubernetes hook gives a container no id, but it mounts the workspace where Docker does.
        TRTBOT_JOB_CONTAINER: ${{ job.container.id }}
        STAGE: ${{ inputs.stage }}
        PYTHON: ${{ steps.install.outputs.python }}
      # `exec` lets a cancellation reach trtbot, and -I keeps the checkout off sys.path. With one stream, the guard
      # against workflow commands cannot be overtaken by what it guards.
      run: |
        export PATH="$PATH:${PYTHON%/*}" # for uv, and last, so that python3 stays the one with TensorRT
        if [[ $GITHUB_WORKSPACE == /__w/* ]]; then
          export TRTBOT_JOB_CONTAINER=yes
          # A container's home is emptied for each job.
          export TRTBOT_CACHE_DIR=${TRTBOT_CACHE_DIR:-$RUNNER_TOOL_CACHE/trtbot-cache}
        fi
        exec "$PYTHON" -I -m trtbot ci ${STAGE:+"$STAGE"} --out "$RUNNER_TEMP/trtbot" 2>&1

    - name: Hand the result to the report job
      if: always() && steps.trtbot.outputs.result-artifact != ''
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.trtbot.outputs.result-artifact }}
        path: ${{ runner.temp }}/trtbot/results
        overwrite: true
        retention-days: 7

    - name: Upload the report and logs
      if: always() && steps.trtbot.outputs.files-artifact != ''
      continue-on-error: true # a full quota must not change the verdict
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.trtbot.outputs.files-artifact }}
        path: ${{ runner.temp }}/trtbot/files
        overwrite: true

    - name: Give the files back to the runner's user
      if: always() && job.container.id != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/give-back.sh"
