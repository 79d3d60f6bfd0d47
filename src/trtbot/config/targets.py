"""The `targets` section: the machines and TensorRT releases to check on."""

import re
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from trtbot.config.values import AlsoWrittenAs, OneOrMore, Section, lower_case

LOCAL_TARGET = "local"
_SSH_ADDRESS = re.compile(r"(?:(\w[\w.@-]*)@)?(?:(\w[\w.-]*)|\[(\w*:[\w:.%-]+)\])(?::([1-9]\d{0,4}))?", re.ASCII)


class SshAddress(NamedTuple):
    user: str | None
    host: str
    port: str | None


def parse_ssh_address(text: str) -> SshAddress:
    match = _SSH_ADDRESS.fullmatch(text.removeprefix("ssh://"))
    if not match or int(match[4] or 0) >= 2**16:
        raise ValueError(f"{text!r} is not `[user@]host[:port]`; keys and other options belong in ~/.ssh/config")
    return SshAddress(match[1], match[2] or match[3], match[4])


def _check_ssh_address(text: str) -> str:
    parse_ssh_address(text)
    return text


def _refuse_bare_version(text: str) -> str:
    if match := re.fullmatch(r"v?(\d+(?:\.\d+)*)(?:\.[x*])?", text.strip()):
        package = "tensorrt-rtx" if match[1].partition(".")[0] == "1" else "tensorrt-cu12"
        wildcard = ".*" if match[1].count(".") < 3 else ""
        raise ValueError(f"{text} needs a package's name: write {package}=={match[1]}{wildcard}")
    return text


class Target(Section):
    runs_on: OneOrMore[str] = Field([], alias="runs-on", description="Labels of the runner for this target's job.")
    shards: int = Field(1, ge=1, le=64, description="Jobs that share this target's models, in the fleet workflow.")
    container: str | None = Field(None, description="Image that this target's job runs in, in the fleet workflow.")
    volumes: OneOrMore[str] = Field([], description="What to mount in the `container`, as `HOST:INSIDE[:ro]`.")
    container_options: str = Field("", description="More options of `docker create` for the `container`.")
    tensorrt: Annotated[str, AfterValidator(_refuse_bare_version)] | None = Field(
        None, description="A pip requirement to install apart. By default, the runner's own."
    )
    backend: Annotated[Literal["auto", "polygraphy", "trtexec"], BeforeValidator(lower_case)] = Field(
        "auto", description="How to drive TensorRT."
    )
    trtexec: str | None = Field(None, description="Path of trtexec.")
    python: str | None = Field(None, description="The interpreter that has TensorRT's bindings.")
    ssh: Annotated[str, AfterValidator(_check_ssh_address)] | None = Field(
        None, description="An attached board, as `[user@]host[:port]`."
    )
    gpu: Annotated[str, AlsoWrittenAs("integer")] | None = Field(None, description="An index, UUID or name, or `none`.")
    dla_core: int | None = Field(None, ge=0, description="Build for this DLA core, with fallback to the GPU.")
    plugins: OneOrMore[str] = Field([], description="TensorRT plugin libraries for this target alone.")

    @property
    def builds_only(self) -> bool:
        return (self.gpu or "").lower() == "none"

    @property
    def wanted_gpu(self) -> str | None:
        return None if self.builds_only else self.gpu

    @property
    def needs_gpu(self) -> bool:
        return not self.builds_only and bool(self.runs_on or self.ssh or self.gpu)
