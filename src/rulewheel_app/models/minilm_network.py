"""Runs MiniLM. Importing this loads numpy, onnxruntime and tokenizers."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnxruntime.capi import onnxruntime_pybind11_state as onnx_errors
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from rulewheel.errors import ModelUnavailableError
from rulewheel_app.models.minilm_files import ModelFiles

MAX_TOKENS = 256
_FATAL_ONLY = 4
# They share no base class but Exception.
_ONNX_ERRORS = (
    onnx_errors.Fail,
    onnx_errors.InvalidArgument,
    onnx_errors.InvalidGraph,
    onnx_errors.InvalidProtobuf,
    onnx_errors.NoModel,
    onnx_errors.NoSuchFile,
    onnx_errors.NotImplemented,
    onnx_errors.RuntimeException,
    RuntimeError,
    ValueError,
)


class Network:
    def __init__(self, files: ModelFiles) -> None:
        self._weights = files.weights
        self._tokenizer = _load_tokenizer(files.tokenizer)
        self._session = _load_session(files.weights)

    def vector(self, text: str) -> NDArray[np.float32]:
        """The unit-length mean of the text's token vectors."""
        # A lone surrogate is valid in JSON and in Python, but not in the tokenizer.
        text = text.encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        try:
            tokens = self._session.run(None, inputs)[0][0]
        except _ONNX_ERRORS as error:
            raise _damaged(self._weights, error) from error
        mean: NDArray[np.float32] = tokens.mean(axis=0)
        length = float(np.linalg.norm(mean))
        if not 0 < length < np.inf:
            raise _damaged(self._weights, "it gave no finite vector")
        return mean / np.float32(length)


def _load_tokenizer(path: Path) -> CompiledTokenizer:
    try:
        tokenizer = Tokenizer.from_file(path)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(MAX_TOKENS)
        return tokenizer.compile()
    except (OSError, ValueError) as error:
        raise _damaged(path, error) from error


def _load_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    # One short text gains little from more threads, and they spin while other workers wait.
    options.intra_op_num_threads = 1
    try:
        # The fallback prints to stdout, which is for data.
        return onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"], enable_fallback=False
        )
    except _ONNX_ERRORS as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, cause: Exception | str) -> ModelUnavailableError:
    detail = str(cause).strip().partition("\n")[0].replace(str(path), path.name)
    return ModelUnavailableError(f"{path} is damaged; delete it and fetch it again ({detail})")
