"""Builds ONNX models with TensorRT, compares them with ONNX Runtime, and explains what broke."""

# Nothing is imported here: under `python -m`, the working directory is still on the path at this point.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from trtbot.api import check, diagnose
    from trtbot.resources import VERSION as __version__  # noqa: N811

__all__ = ["__version__", "check", "diagnose"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'trtbot' has no attribute '{name}'")
    if name == "__version__":
        from trtbot.resources import VERSION

        return VERSION
    import trtbot.api

    return getattr(trtbot.api, name)
