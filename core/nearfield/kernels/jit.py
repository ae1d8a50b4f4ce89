"""The `kernel` decorator, and the disk cache that spares later launches from compiling.

numba's own cache looks at one source file, so it misses an edited callee, and a damaged entry
fails every launch. Here an entry is named after all that its machine code depends on, carries a
checksum, and is simply compiled again if it cannot be read.
"""

import hashlib
import pickle
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, codegen, compiler, serialize
from numba.core.runtime import rtsys

from nearfield.files import TEMPORARY_PREFIX, replacing
from nearfield.kernels.cache import SHIPPED, cache_folder, fingerprint
from nearfield.messages import InputError

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on its first call, without the GIL, and cache it on disk."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _DiskCache(function)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Compile a small function that only kernels call, and have LLVM inline it there."""
    jit = numba.njit(
        error_model="numpy",
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        pipeline_class=_InlineCompiler,
    )
    return cast(Function, jit(function))


def borrowing(function: Function) -> Function:
    """Compile a `kernel`, and the functions it calls, without reference counts.

    numba counts every array in a tuple at every call, atomically, which costs more than a search
    spends at a node. Such a kernel cannot allocate: its caller passes the working space.
    """
    cast(Any, function).targetoptions["_nrt"] = False
    return function


class _UnfinishedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into a kernel, which optimises it and makes machine code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _InlineCompiler(compiler.Compiler):  # type: ignore[misc]
    """numba would finish every function on its own, and again within each caller.

    With this, the kernels for k-means, KNN and their regions compile from an empty cache in 16.7 s
    of processor time, against 20.5 s without.
    """

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state = self.state
        state.library = _UnfinishedLibrary(state.targetctx.codegen(), function.__qualname__)
        state.flags.no_compile = True
        compiled = super().compile_extra(function)
        key = object().__sizeof__  # numba files it under a built-in; this one refuses any call
        compiled.target_context.insert_user_function(key, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=key)


def _clear_leftovers(folder: Path) -> None:
    """Remove what a killed process left half written. A young file may be a living one's."""
    for file in folder.glob(f"{TEMPORARY_PREFIX}*"):
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > 3600:
                file.unlink()


class _DiskCache(caching.NullCache):  # type: ignore[misc]
    """One file for each kernel and signature."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__qualname__
        self._sources = fingerprint(Path(str(sys.modules[function.__module__].__file__)))

    def entry(self, signature: Any, codegen: Any) -> str:
        triple, *processor = codegen.magic_tuple()
        system = triple.rstrip("0123456789.")  # macOS adds its version, which the code ignores
        key = (self._sources, signature, system, processor, numba.__version__, sys.version)
        return f"{self._name}-{hashlib.sha256(str(key).encode()).hexdigest()[:24]}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        entry = self.entry(signature, context.codegen())
        for folder in (SHIPPED, cache_folder()):
            try:
                payload = zlib.decompress((folder / entry).read_bytes())
            except (OSError, zlib.error):
                continue
            rtsys.initialize(context)  # all that loading needs; numba's own cache imports far more
            return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            return  # such code holds addresses that are good for this process alone
        path = cache_folder() / self.entry(signature, compiled.codegen)
        with suppress(OSError, InputError):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            _clear_leftovers(path.parent)
            with replacing(path) as temporary:
                temporary.write_bytes(zlib.compress(serialize.dumps(compiled._reduce()), 1))
