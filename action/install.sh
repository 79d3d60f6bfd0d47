#!/usr/bin/env bash
# Installs trtbot into a cached environment of its own, and sets the step's `python` output.
# Nothing goes into the system's Python, and TensorRT stays the runner's own.
set -euo pipefail

# Away from the checkout, where a pull request's venv.py, uv.toml or .python-version would be picked up.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

uv_requirement=$(grep '^uv==' action/constraints.txt | cut -d' ' -f1)
# The host and every container share the tool cache, and an environment works only with the Python that made it.
system=$({ cat /etc/os-release; python3 -I -VV; id -u; } 2>&1 | sha256sum | cut -c1-8) || true
home=${RUNNER_TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}}/trtbot-action-$(uname -m)-$system
sources=$(find action pyproject.toml src templates workflows -type f -not -name '*.pyc' -print0 |
  LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -c1-16)
environment=$home/env-$sources

# Any Python with pip can fetch uv, JetPack 5's 3.8 included.
find_uv() {
  local folder=$home/${uv_requirement/==/-} pip=(python3 -I -m pip)
  if command -v uv; then return; fi
  if [[ ! -x $folder/bin/uv ]]; then
    if ! "${pip[@]}" --version >/dev/null 2>&1; then
      if ! python3 -I -m venv --clear "$home/pip" >/dev/null 2>&1; then
        echo "::error::trtbot needs uv or pip on the runner. Run: sudo apt-get install python3-pip" >&2
        return 1
      fi
      pip=("$home/pip/bin/python" -I -m pip)
    fi
    "${pip[@]}" install --quiet --disable-pip-version-check --only-binary=:all: --upgrade --target "$folder" \
      "$uv_requirement" >&2 || return 1
  fi
  echo "$folder/bin/uv"
}

pip_setting() {
  local variable=PIP_${1^^}
  # The list is sorted, so `install` comes after `global`, as it does in pip's own order.
  printenv "${variable//-/_}" ||
    python3 -I -m pip config list 2>/dev/null | sed -En "s/^(global|install)\.$1='(.*)'$/\2/p" | tail -n 1 | grep .
}

# uv reads none of pip's settings, which is where a company names its mirror and its certificate authority.
pass_pip_settings_to_uv() {
  local value
  if [[ -z ${UV_DEFAULT_INDEX:-}${UV_INDEX_URL:-} ]] && value=$(pip_setting index-url); then
    export UV_DEFAULT_INDEX=$value
  fi
  if [[ -z ${UV_INDEX:-}${UV_EXTRA_INDEX_URL:-} ]] && value=$(pip_setting extra-index-url); then
    export UV_EXTRA_INDEX_URL=${value//\\n/ } UV_INDEX_STRATEGY=${UV_INDEX_STRATEGY:-unsafe-best-match} # as pip does
  fi
  if [[ -z ${SSL_CERT_FILE:-} ]] && value=$(pip_setting cert); then export SSL_CERT_FILE=$value; fi
}

install_trtbot() {
  local uv oldest=3.10
  # For 3.10 there is only an ONNX Runtime that crashes on a Jetson whose power mode switches cores off.
  if [[ $(uname -m) == aarch64 ]]; then oldest=3.11; fi
  pass_pip_settings_to_uv
  uv=$(find_uv)
  export UV_PYTHON_INSTALL_DIR=${UV_PYTHON_INSTALL_DIR:-$home/python} UV_SYSTEM_CERTS=${UV_SYSTEM_CERTS:-true}
  rm -rf "$environment"
  # uv takes a Python that the machine has, and downloads one only if none is new enough.
  "$uv" venv --quiet --no-project --python ">=$oldest,<3.15" "$environment"
  "$uv" pip install --quiet --python "$environment/bin/python" --constraint action/constraints.txt \
    --reinstall-package trtbot '.[samples]' "$uv_requirement"
}

mkdir -p "$home"
exec 9>"$home/lock" # runners on one machine may share the folder
flock 9
if [[ ! -f $environment/ready ]] || ! "$environment/bin/python" -I -c 'import trtbot' 2>/dev/null; then
  install_trtbot
fi
touch "$environment/ready"
find "$home" -mindepth 2 -maxdepth 2 -name ready -mtime +30 -printf '%h\0' | xargs -0 rm -rf
echo "python=$environment/bin/python" >>"${GITHUB_OUTPUT:-/dev/stdout}"
