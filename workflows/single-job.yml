# trtbot on one GPU runner. The job holds a write token while it builds, so it refuses pull requests from forks.
# In the branch's rules, require the status named "trtbot/verdict", and not this job.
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
  build:
    name: build
    if: >-
      (github.event.action != 'edited' || github.event.changes.base) &&
      (github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository) &&
      (github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && contains(github.event.comment.body, '/trtbot') &&
      !contains(github.event.comment.body, '/trtbot apply')))
    runs-on: [self-hosted, gpu]
    timeout-minutes: 180
    permissions:
      contents: read # the models; `write` lets pushes record to `history.branch`
      checks: write # the check run
      statuses: write # the commit status
      pull-requests: write # the comment and reactions
    steps:
      # No checkout is needed: trtbot fetches the commits, and the Git LFS files that it uses.
      - uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in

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
