"""Reads from a log how TensorRT was set up: its version, the GPU, the command line and the workspace limit."""

from trtbot.diagnosis.matching.patterns import MessageIndex, search
from trtbot.diagnosis.releases.platforms import Platform, find_platform, jetpack_of_l4t

_RELEASE = r"(?P<version>\d{1,2}\.\d{1,2}(?:\.\d{1,4}){0,2})"
_VERSIONS = (
    rf"TensorRT(?:[- _]RTX)? version(?: is)?:? ?{_RELEASE}",
    rf"libnvinfer\w{{0,30}}\.so\.{_RELEASE}",
    rf"TensorRT(?:[-_]RTX|[-_]cu1\d)?(?:[- ]v?|==){_RELEASE}",
    r"libnvinfer\w{0,30}\.so\.(?P<version>\d{1,2})\b(?!: cannot open|'; dlerror)",
)
_GPUS = (
    r"Selected Device: (?P<gpu>.{1,80})",
    r"Device 0: \"(?P<gpu>[^\"]{1,80})\"",
    r"CUDA:0 \((?P<gpu>[^,]{1,80}),",
)
_CAPABILITIES = (r"^Compute Capability: (?P<major>\d{1,2})\.(?P<minor>\d)", r"GPU SM (?P<major>\d{1,2})(?P<minor>\d)\b")
_COMMANDS = (
    r"&&&& (?:RUNNING|FAILED|PASSED) [^#]{1,80}# (?P<command>.+)",
    r"\| Command: (?P<command>.+)",
    r"(?P<command>trtexec(?:\.exe)? +--.+)",
    r"(?P<command>polygraphy (?:run|convert) .+)",
)
_JETSON_SIGNS = (
    "Jetson|JetPack|libnvdla|embedded device|NvMapMem|-tegra|/tegra|NvMedia|NVMEDIA_DLA",
    r"Selected Device: (?:NVIDIA )?(?:Orin|Xavier|Thor|Tegra)|CUDA:0 \((?:Orin|Xavier|NVIDIA Tegra)",
    r"Target GPU SM (?:53|62|72|87)\b",
)
_PLATFORMS = {
    "jetpack": r"JetPack(?: version)?[ :-]{0,3}(?P<version>\d\.\d)",
    "deepstream": r"deepstream(?:-l4t)?[-: ](?P<version>\d\.\d(?:\.\d)?)",
    "ngc": r"(?:NVIDIA Release |nvidia/(?:tensorrt|tritonserver|pytorch):)(?P<version>\d\d\.\d\d)(?!-trtllm)",
    "onnxruntime": r"onnxruntime(?:[-_]gpu)?(?:[- ]v?|==)(?P<version>1\.\d\d)",
}
_CAPABILITY_OF = {
    "Orin": "8.7",
    "Xavier": "7.2",
    "Thor": "11.0",
    "Tegra X2|Jetson TX2": "6.2",
    "Tegra X1|Jetson Nano": "5.3",
}
_MIB_PER_UNIT = {"b": 2**-20, "k": 2**-10, "m": 1, "g": 2**10}


def first_capture(index: MessageIndex, name: str, *patterns: str) -> str | None:
    """Return what the first pattern that matches captures."""
    return next((found.captures.get(name) for pattern in patterns for found in index.find(pattern)), None)


def read_version(index: MessageIndex) -> str | None:
    if packed := first_capture(index, "packed", r"\[TensorRT(?:.RTX)? v(?P<packed>\d{4,6})\]"):
        # The banner has 8602 for 8.6.2, 100300 for 10.3.0, and 10400 for TensorRT-RTX 1.4.0.
        major, rest = divmod(int(packed), 1000 if len(packed) == 4 else 10000)
        return f"{major}.{rest // 100}.{rest % 100}"
    return first_capture(index, "version", *_VERSIONS)


def mentions_rtx(index: MessageIndex) -> bool:
    return bool(index.find(r"tensorrt[-_ ]rtx|NvTensorRTRTX"))


def is_jetson(index: MessageIndex) -> bool:
    return bool(index.find_any(*_JETSON_SIGNS))


def read_gpu(index: MessageIndex) -> str | None:
    return first_capture(index, "gpu", *_GPUS)


def read_compute_capability(index: MessageIndex) -> str | None:
    if found := index.find_any(*_CAPABILITIES):
        return "{major}.{minor}".format(**found[0].captures)
    boards = _CAPABILITY_OF.items() if is_jetson(index) else ()
    return next((capability for name, capability in boards if index.find(rf"\b(?:{name})\b")), None)


def read_platform(index: MessageIndex) -> Platform | None:
    l4t = first_capture(index, "version", r"L4T[ :-]{1,2}R?(?P<version>3\d\.\d(?:\.\d)?)")
    named = (find_platform(kind, first_capture(index, "version", sign) or "") for kind, sign in _PLATFORMS.items())
    return (jetpack_of_l4t(l4t) if l4t else None) or next(filter(None, named), None)


def read_command(index: MessageIndex) -> str | None:
    return first_capture(index, "command", *_COMMANDS)


def read_precision(command: str) -> str | None:
    return next((name for name in ("int8", "bf16", "fp16") if f"--{name}" in command), None)


def read_workspace_mib(index: MessageIndex, command: str, major_version: int | None) -> float | None:
    """Prefer what TensorRT says it was given to what the command asked for."""
    number = r"(?P<size>\d{1,15}(?:\.\d{1,15})?(?:e-?\d\d)?)"
    if size := first_capture(
        index, "size", rf"Memory Pools.{{0,30}}workspace: {number} MiB", rf"^Workspace: {number} M"
    ):
        return float(size)
    flag = search(rf"(?:--workspace[= ]|--memPoolSize=\S*?workspace:){number}(?P<unit>[a-z]*)", command)
    if not flag:
        return None
    # From 10 on trtexec takes the unit from the last character, and before that it ignores the unit.
    unit = flag.get("unit", "m")[-1].lower() if (major_version or 10) >= 10 else "m"
    return float(flag["size"]) * _MIB_PER_UNIT.get(unit, 1)
