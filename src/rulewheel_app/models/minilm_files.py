"""Finds MiniLM's files: in a folder, in the Hugging Face cache, or on the hub."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rulewheel.errors import ModelUnavailableError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
# The hub's own user agent names the coding agent that the command runs in.
_HEADERS = {"user-agent": "rulewheel"}


@dataclass(frozen=True)
class ModelFiles:
    weights: Path
    tokenizer: Path


def in_folder(folder: Path) -> ModelFiles:
    for name in (WEIGHTS, TOKENIZER):
        if not (folder / name).is_file():
            raise ModelUnavailableError(f"the MiniLM folder {folder} has no {name}")
    return ModelFiles(folder / WEIGHTS, folder / TOKENIZER)


def from_hub(notify: Callable[[str], None]) -> ModelFiles:
    # Read as the hub's library is imported. Later versions of it report more than a header.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    return _cached() or _download(notify)


def _cached() -> ModelFiles | None:
    # Not hf_hub_download: that may call the hub even when told to use local files only.
    from huggingface_hub import try_to_load_from_cache

    weights = try_to_load_from_cache(REPOSITORY, WEIGHTS, revision=REVISION)
    tokenizer = try_to_load_from_cache(REPOSITORY, TOKENIZER, revision=REVISION)
    if isinstance(weights, str) and isinstance(tokenizer, str):
        return ModelFiles(Path(weights), Path(tokenizer))
    return None


def _download(notify: Callable[[str], None]) -> ModelFiles:
    # The hub lets the errors of its own HTTP client through, and that is httpx, not httpx2.
    from httpx import HTTPError, InvalidURL
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import XetDownloadError
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        # A download retries an absent hub for half a minute; this asks once.
        url = hf_hub_url(REPOSITORY, WEIGHTS, revision=REVISION)
        get_hf_file_metadata(url, token=False, headers=_HEADERS)
        notify(f"Downloading the embedding model {REPOSITORY} (23 MB, once).")
        with disable_progress_bars():
            weights, tokenizer = (
                hf_hub_download(REPOSITORY, name, revision=REVISION, token=False, headers=_HEADERS)
                for name in (WEIGHTS, TOKENIZER)
            )
    # The hub's Xet transfers fail with a plain RuntimeError.
    except (OSError, ValueError, RuntimeError, HTTPError, InvalidURL, XetDownloadError) as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelUnavailableError(f"cannot download {REPOSITORY}: {cause}") from error
    return ModelFiles(Path(weights), Path(tokenizer))
