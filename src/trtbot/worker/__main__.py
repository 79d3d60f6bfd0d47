"""Usage: python WORKER_FOLDER POLYGRAPHY_FOLDER"""

import importlib
import importlib.util
import sys
from pathlib import Path


def load_package(name: str, folder: Path) -> None:
    """Import one package without putting its neighbours, built for another interpreter, on the path."""
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    if spec is None or spec.loader is None:
        raise ImportError(f"No package in {folder}")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


if __name__ == "__main__":
    worker_folder = Path(sys.path.pop(0))
    # Where PyTorch is installed, Polygraphy imports it on the first inference, which takes seconds.
    sys.modules["torch"] = None  # type: ignore[assignment]
    load_package("trtbot_worker", worker_folder)
    importlib.import_module("trtbot_worker.serve").serve(lambda: load_package("polygraphy", Path(sys.argv[1])))
