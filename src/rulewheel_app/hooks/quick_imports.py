"""Imports are most of the hook's time. This shortens them, and only in the hook's own process."""

from __future__ import annotations

import marshal
import os
import sys
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, PathFinder
    from importlib.util import MAGIC_NUMBER, cache_from_source
else:  # the same, without importing importlib
    from _frozen_importlib import ModuleSpec
    from _frozen_importlib_external import MAGIC_NUMBER, PathFinder, cache_from_source

_OWN = ("rulewheel.", "rulewheel_app.")


def quicken_imports() -> None:
    sys.meta_path.insert(0, _OwnBytecode())
    # `dataclasses` imports these two, and seldom uses them.
    _defer("inspect")
    _defer("copy")
    _defer("hashlib", sha256=_sha256)
    sys.meta_path.insert(0, _ParserAlone())


class _OwnBytecode:
    """Goes straight to the usual .pyc file. If that is missing or stale, Python does the import."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[str, str, str]] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if not (path and name.startswith(_OWN)):
            return None
        stem = name.rpartition(".")[2]
        package = f"{path[0]}{os.sep}{stem}"
        return self._spec(name, path[0], stem) or self._spec(name, package, "__init__")

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(vars(module)["__spec__"].loader_state, vars(module))

    def _spec(self, name: str, folder: str, stem: str) -> ModuleSpec | None:
        source = f"{folder}{os.sep}{stem}.py"
        try:
            status = os.stat(source)
            with open(cached := self._cached(folder, stem), "rb", buffering=0) as stream:
                data = stream.read()
        except OSError:
            return None
        fields = 0, int(status.st_mtime), status.st_size  # as in PEP 552
        header = MAGIC_NUMBER + b"".join([(n % 2**32).to_bytes(4, "little") for n in fields])
        if not data.startswith(header):
            return None
        code = marshal.loads(data[len(header) :])
        spec = ModuleSpec(name, self, origin=source, loader_state=code)  # type: ignore[arg-type]
        spec.submodule_search_locations = [folder] if stem == "__init__" else None
        spec.has_location, spec.cached = True, cached
        return spec

    def _cached(self, folder: str, stem: str) -> str:
        if folder not in self._places:
            self._places[folder] = cache_from_source(f"{folder}{os.sep}*.py").rpartition("*")
        start, _, end = self._places[folder]
        return start + stem + end


class _ParserAlone:
    """ast-grep's package only adds type hints to its extension, and they are slow to make."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "ast_grep_py" or not (usual := PathFinder.find_spec(name)):
            return None
        spec = ModuleSpec(name, self, loader_state=usual.loader)  # type: ignore[arg-type]
        spec.submodule_search_locations = usual.submodule_search_locations
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        try:
            extension = __import__("ast_grep_py.ast_grep_py", fromlist=["SgRoot"])
            vars(module).update(SgNode=extension.SgNode, SgRoot=extension.SgRoot)
        except (ImportError, AttributeError):  # a release that is laid out otherwise
            vars(module)["__spec__"].loader_state.exec_module(module)


def _sha256(data: bytes = b"") -> object:
    """Python's own, since loading OpenSSL's takes longer than all of a hook's hashing."""
    try:
        return __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256(data)
    except ImportError:
        return __import__("hashlib").new("sha256", data)


def _defer(name: str, **ready: object) -> None:
    """Importing it costs nothing until a name is used that is not `ready`."""
    stand_in = ModuleType(name)

    def load(attribute: str) -> object:
        if attribute == "__path__":  # asked by `from ... import`, to tell a package
            raise AttributeError(attribute)
        if sys.modules[name] is stand_in:
            del sys.modules[name]
        return getattr(__import__(name), attribute)

    vars(stand_in).update(ready, __getattr__=load)
    sys.modules.setdefault(name, stand_in)
