# trtbot on every target in trtbot.yml. Jobs that may write never open a model, and those that do may not write.
# In the branch's rules, require the status named "trtbot/verdict", and not these jobs.
name: TensorRT

on: # zizmor: ignore[dangerous-triggers] trtbot obeys a comment only if its author has write access
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited]
  issue_comment:
    types: [created]
  push:
    branches: [main]
  merge_group:
  workflow_dispatch:
    inputs:
      pull_request:
        description: The number of a pull request to check. Leave it empty to check the branch.

permissions: {}

# A push cancels the run for the commit before it. A comment or a new title has a group of its own, and cancels nothing.
concurrency:
  group: >-
    trtbot-${{ (github.event.action != 'edited' || github.event.changes.base) && github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  plan:
    name: plan
    if: >-
      (github.event.action != 'edited' || github.event.changes.base) &&
      (github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && contains(github.event.comment.body, '/trtbot') &&
      !contains(github.event.comment.body, '/trtbot apply')))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read # the config, and what changed
      checks: write # the check run
      statuses: write # the commit status
      pull-requests: write # the comment and reactions
    outputs:
      plan: ${{ steps.trtbot.outputs.plan }}
      matrix: ${{ steps.trtbot.outputs.matrix }}
      commit: ${{ steps.trtbot.outputs.commit }}
      record: ${{ steps.trtbot.outputs.record }}
    steps:
      - id: trtbot
        uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in
        with:
          stage: plan

  check:
    name: check (${{ matrix.target }}) # the watch job goes by this name
    needs: plan
    if: needs.plan.outputs.plan != ''
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ${{ matrix.runs-on }}
    # For targets that name a `container`. zizmor cannot see those images, so pin them by digest in trtbot.yml.
    # container: ${{ fromJSON(matrix.container) }}
    timeout-minutes: 180
    permissions:
      contents: read # this job opens the models, so give it no other permission and no secret
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.plan.outputs.commit }}
          persist-credentials: false
      # Steps that export models go here, and in no other job.
      - uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in
        with:
          stage: check
          plan: ${{ needs.plan.outputs.plan }}
          target: ${{ matrix.target }}

  # GitHub queues a job for a day if its runner is offline. This ends the wait, and exits once every job has started.
  watch:
    name: watch
    needs: plan
    if: needs.plan.outputs.plan != ''
    runs-on: ubuntu-latest
    permissions:
      actions: write # to list this run's jobs, and cancel those that never start
    steps:
      - uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in
        with:
          stage: watch
          plan: ${{ needs.plan.outputs.plan }}

  report:
    name: report
    needs: [plan, check]
    if: always() && needs.plan.outputs.plan != ''
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read # the config and templates
      checks: write # the check run
      statuses: write # the commit status
      pull-requests: write # the comment and reactions
    steps:
      - uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in
        with:
          stage: report
          plan: ${{ needs.plan.outputs.plan }}

  # Apart from the report, so that a job that may push never sees a pull request's results.
  record:
    name: record
    needs: [plan, check]
    if: always() && needs.plan.outputs.record == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write # the history branch
    steps:
      - uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in
        with:
          stage: record
          plan: ${{ needs.plan.outputs.plan }}

  # On a hosted runner, so that no GPU runner holds a token that can push.
  apply:
    name: apply
    if: github.event.issue.pull_request && contains(github.event.comment.body, '/trtbot apply')
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write # the commit
      actions: write # to start the new commit's check
      checks: read # the report
      pull-requests: write # the reply
    steps:
      - uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in
        with:
          stage: apply
