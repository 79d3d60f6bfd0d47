# On a release tag, checks every model on every target, and uploads the engines that passed with their manifests.
# Anyone who can read the repository can download them, and they hold the models' weights.
name: TensorRT engines

on:
  push:
    tags: ["v*"]

permissions: {}

concurrency:
  group: trtbot-engines-${{ github.ref }}

jobs:
  plan:
    name: plan
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read # the config, and what changed
      checks: write # the check run
      statuses: write # the commit status
    outputs:
      plan: ${{ steps.trtbot.outputs.plan }}
      matrix: ${{ steps.trtbot.outputs.matrix }}
      commit: ${{ steps.trtbot.outputs.commit }}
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
          stage: build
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
    steps:
      - uses: OWNER/trtbot@REF # zizmor: ignore[unpinned-uses] `trtbot init --action OWNER/REPO@REF` fills this in
        with:
          stage: report
          plan: ${{ needs.plan.outputs.plan }}
