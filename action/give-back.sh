#!/usr/bin/env bash
# A container's root leaves files that the runner's user cannot replace, which breaks that runner's later jobs.
set -euo pipefail

[[ $EUID -eq 0 ]] || exit 0
# The runner made its temporary folder itself, so that folder's owner is its user.
owner=$(stat -c %u:%g "$RUNNER_TEMP")
for folder in "$GITHUB_WORKSPACE" "$RUNNER_TEMP" "$RUNNER_TOOL_CACHE"/trtbot-*; do
  if [[ -d $folder ]]; then chown -hR "$owner" "$folder"; fi
done
