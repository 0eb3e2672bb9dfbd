"""The default embedder: all-MiniLM-L6-v2, on this machine's processor."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from rulewheel_app.models import minilm_files

if TYPE_CHECKING:
    from rulewheel_app.models.minilm_network import Network

CACHED_VECTORS = 4096


class MiniLM:
    """Loads on the first `embed`, from `folder` or else from the Hugging Face hub's cache."""

    name = f"minilm:{minilm_files.REPOSITORY}"

    def __init__(
        self, folder: Path | None = None, notify: Callable[[str], None] = lambda _: None
    ) -> None:
        self._folder = folder
        self._notify = notify
        self._loading = Lock()
        self._network: Network | None = None
        self._vector = lru_cache(CACHED_VECTORS)(lambda text: self._loaded().vector(text))

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        # One text at a time: the quantized model scales by the whole batch's range of values.
        return [self._vector(text).tolist() for text in texts]

    def _loaded(self) -> "Network":
        with self._loading:
            if self._network is None:
                self._network = self._load()
            return self._network

    def _load(self) -> "Network":
        if self._folder is None:
            files = minilm_files.from_hub(self._notify)
        else:
            files = minilm_files.in_folder(self._folder)
        # onnxruntime reports its use over the network unless this is set when it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from rulewheel_app.models.minilm_network import Network

        return Network(files)
