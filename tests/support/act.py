"""Runs a shipped workflow under `act`, for a push to a pull request and then for `/trtbot retry fp32`.

act reaches for the network whatever its flags say, so this module is a program, started in a network namespace that
has only the loopback interface. It prints what it saw as JSON.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import onnx.parser

from tests.support.github import NAME, HostedRepository, git, write_files
from tests.support.github_server import WRITE_TOKEN

PROJECT = Path(__file__).parents[2]
TOOLS = PROJECT / ".tools"
ACT = TOOLS / "conda/bin/act"
WITHOUT_NETWORK = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
CONFIG = """
models: [{path: models, precisions: [fp32, fp16]}]
targets:
  server: {runs-on: [self-hosted, gpu], gpu: none}
  orin: {runs-on: [self-hosted, jetson-orin], gpu: none}
"""
MODEL = '<ir_version: 9, opset_import: ["": 17]> square (float[2,2] x) => (float[2,2] y) { y = MatMul(x, x) }'
# GitHub's own actions are bundles that cannot be had offline. Each stand-in has their inputs, and one command.
STAND_INS = {
    "actions/checkout": (
        "ref persist-credentials",
        'git init -q && git fetch -q --depth=1 "file://$HOSTED" "${{ inputs.ref }}" && git checkout -q FETCH_HEAD',
    ),
    "actions/upload-artifact": (
        "name path overwrite retention-days",
        'cp -rT "${{ inputs.path }}" "${ARTIFACTS:?}/${{ inputs.name }}"',
    ),
    "actions/download-artifact": (
        "pattern path merge-multiple",
        'mkdir -p "${{ inputs.path }}" && cp "$ARTIFACTS"/${{ inputs.pattern }}/* "${{ inputs.path }}"',
    ),
}


def why_unavailable():
    if not ACT.exists() or not (TOOLS / "uv-cache").exists():
        return "needs act and the Action's cached downloads: run .ci/tools"
    if not shutil.which("unshare") or subprocess.run([*WITHOUT_NETWORK, "true"], capture_output=True).returncode:
        return "needs `unshare` and `ip`, and the right to make a network namespace"
    return None


def run_workflow(workflow, folder):
    command = [*WITHOUT_NETWORK, sys.executable, "-m", __name__, workflow, folder]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _main(workflow, folder):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    hosted = HostedRepository(folder)
    workflow_file = PROJECT / "workflows" / workflow
    hosted.push_to_main({"trtbot.yml": CONFIG, ".github/workflows/trtbot.yml": workflow_file})
    hosted.github.jobs = [{"name": f"check ({name})", "status": "in_progress"} for name in ("server", "orin")]
    options = _local_actions(folder / "actions", workflow_file)
    files = {"models/square.onnx": onnx.parser.parse_model(MODEL), "venv.py": "raise SystemExit('imported')"}
    pushed = _act(hosted, "pull_request", hosted.push_to_pull_request(files), options)
    git(hosted.clone, "checkout", "--quiet", hosted.main)
    retried = _act(hosted, "issue_comment", hosted.comment("/trtbot retry fp32"), options)
    print(json.dumps([pushed, retried]))


def _local_actions(folder, workflow_file):
    for name in ("action", "src", "templates", "workflows"):
        shutil.copytree(PROJECT / name, folder / "trtbot" / name, ignore=shutil.ignore_patterns("__pycache__"))
    write_files(
        folder / "trtbot", {name: PROJECT / name for name in ("action.yml", "pyproject.toml", "README.md", "LICENSE")}
    )
    options = [f"--local-repository=OWNER/trtbot@REF={folder / 'trtbot'}"]
    used = (workflow_file.read_text() + (PROJECT / "action.yml").read_text()).split()
    for name, (inputs, command) in STAND_INS.items():
        steps = [{"shell": "bash", "run": command}]
        action = {"inputs": {each: {} for each in inputs.split()}, "runs": {"using": "composite", "steps": steps}}
        write_files(folder / name, {"action.yml": json.dumps(action)})
        options += {f"--local-repository={word}={folder / name}" for word in used if word.startswith(f"{name}@")}
    return options


def _index_settings():
    """uv's cache is kept by index, so the Action must see the indexes that `.ci/tools` saw, under another HOME."""
    listed = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    found = re.findall(r"(?m)^(?:global|install)\.((?:extra-)?index-url)='(.*)'$", listed)
    settings = {f"PIP_{key.upper().replace('-', '_')}": value for key, value in found}
    return settings | {name: value for name, value in os.environ.items() if re.match("(PIP|UV)_.*INDEX", name)}


def _act(hosted, event_name, event, options):
    job = hosted.job(event_name, event)
    artifacts = job.folder / "artifacts"
    artifacts.mkdir()
    variables = {name: job.variables[name] for name in ("GITHUB_API_URL", "GITHUB_SERVER_URL", "GITHUB_RUN_ID")}
    variables |= {"GITHUB_REPOSITORY": NAME, "GITHUB_GRAPHQL_URL": hosted.server.url}
    variables |= {"HOSTED": hosted.bare, "ARTIFACTS": artifacts, "UV_OFFLINE": 1, "UV_CACHE_DIR": TOOLS / "uv-cache"}
    command = [
        ACT,
        event_name,
        "--eventpath",
        job.variables["GITHUB_EVENT_PATH"],
        f"--secret=GITHUB_TOKEN={WRITE_TOKEN}",
    ]
    command += [f"--platform={label}=-self-hosted" for label in ("ubuntu-latest", "self-hosted")]
    command += [f"--env={name}={value}" for name, value in variables.items()]
    command += ["--container-daemon-socket=-", "--action-offline-mode", "--no-cache-server", "--no-skip-checkout"]
    command += ["--cache-server-addr=127.0.0.1", "--artifact-server-addr=127.0.0.1", *options]
    # The tests' own interpreter plays the runner's Python, the one that has TensorRT.
    environment = {
        "PATH": f"{Path(sys.executable).parent}:/usr/sbin:/usr/bin:/bin",
        "HOME": str(hosted.folder),
        "CUDA_VISIBLE_DEVICES": "",
        "ACT_DISABLE_VERSION_CHECK": "1",
        "DOCKER_HOST": f"unix://{hosted.folder}/none.sock",
        **_index_settings(),
    }
    done = subprocess.run(command, cwd=hosted.clone, env=environment, capture_output=True, text=True, check=False)
    return {
        "status": done.returncode,
        "log": done.stdout + done.stderr,
        "comments": hosted.bot_comments,
        "conclusions": [run["conclusion"] for run in hosted.github.check_runs],
        "reports": [json.loads(path.read_text()) for path in artifacts.glob("trtbot-report/report.json")],
    }


if __name__ == "__main__":
    _main(sys.argv[1], Path(sys.argv[2]))
