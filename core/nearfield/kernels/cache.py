"""Where compiled kernels are kept. This module is free of numba."""

import hashlib
import os
import sys
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("nearfield", False)
    return Path(root) / "kernels"


def is_first_use_of_cache() -> bool:
    """Answer yes just once for these kernels, and never where the cache cannot be written."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    key = hashlib.sha256(b"".join([sys.version.encode(), *sources])).hexdigest()
    try:
        cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        (cache_folder().parent / f"used-{key[:24]}").touch(exist_ok=False)
    except OSError:
        return False
    return True
