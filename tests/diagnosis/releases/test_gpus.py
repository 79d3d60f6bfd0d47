import pytest

from trtbot.diagnosis.releases.gpus import gpu_support
from trtbot.results import Environment, Gpu, Jetson


@pytest.mark.parametrize(
    ("release", "capability", "is_supported", "cure"),
    [
        ("8.5.2.2", "7.2", True, None),
        ("10.4.0", "7.0", True, None),
        ("10.16.1.11", "7.0", False, "10.4 is the last"),
        ("10.0.1", "6.1", False, "8.6 is the last"),
        ("10.7.0", "12.0", False, "10.8 is the first"),
        ("10.13.2.6", "11.0", True, None),
        ("11.2.1", "9.0", True, None),
        ("11.2.1", "13.0", None, None),
        ("1.4.0.76", "8.9", True, None),
        ("1.4.0.76", "9.0", False, "does not list"),
    ],
)
def test_releases_and_gpus(release, capability, is_supported, cure):
    product = "tensorrt-rtx" if release.startswith("1.") else "tensorrt"
    gpu = Gpu(name="GPU", compute_capability=capability)
    support = gpu_support(Environment(tensorrt=release, product=product, gpu=gpu))
    assert support.is_supported is is_supported
    assert cure in support.objection if cure else support.objection is None


@pytest.mark.parametrize(("release", "is_supported"), [("11.3.0.9", False), ("11.4.1.2", True)])
def test_some_releases_leave_out_jetpack(release, is_supported):
    thor = Gpu(name="Thor", compute_capability="11.0")
    assert gpu_support(Environment(tensorrt=release, gpu=thor, jetson=Jetson())).is_supported is is_supported
