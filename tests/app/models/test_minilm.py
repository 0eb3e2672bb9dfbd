"""These run the real model, which the first run downloads."""

import math
import os
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from rulewheel.errors import ModelUnavailableError
from rulewheel_app.models.minilm import MiniLM
from rulewheel_app.models.minilm_files import REVISION, TOKENIZER, WEIGHTS, from_hub
from tests.support.model_server import ModelServer

# The hub's library reads its settings once, on import, so these cases need a new process.
PROGRAM = """
from rulewheel.errors import ModelUnavailableError
from rulewheel_app.models.minilm import MiniLM
try:
    print(len(MiniLM(notify=print).embed(["hello"])[0]))
except ModelUnavailableError as error:
    print("unavailable:", error)
"""


def embed_in_new_process(cache: Path, **variables: str) -> list[str]:
    environment = os.environ | {"HF_HOME": str(cache), "HF_HUB_CACHE": str(cache)} | variables
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "%|" not in done.stderr, "a progress bar was drawn"
    return done.stdout.splitlines()


def similarity(first: Sequence[float], second: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(first, second, strict=True))


@pytest.fixture(scope="module")
def model() -> MiniLM:
    return MiniLM()


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    files = from_hub(print)
    (tmp_path / WEIGHTS).parent.mkdir()
    shutil.copyfile(files.weights, tmp_path / WEIGHTS)
    shutil.copyfile(files.tokenizer, tmp_path / TOKENIZER)
    return tmp_path


def test_paraphrases_lie_closer_than_strangers(model: MiniLM) -> None:
    rule, paraphrase, stranger = model.embed(
        ["Use uv, not pip", "Prefer uv over pip", "Dates need a time zone"]
    )
    assert similarity(rule, paraphrase) > 0.8
    assert similarity(rule, stranger) < 0.3


@pytest.mark.parametrize("text", ["hello", "", "\x00", "half a pair \ud83d", "日本語"])
def test_any_text_gets_a_unit_vector(model: MiniLM, text: str) -> None:
    (vector,) = model.embed([text])
    assert len(vector) == 384
    assert math.hypot(*vector) == pytest.approx(1)


def test_a_vector_does_not_depend_on_its_batch(model: MiniLM) -> None:
    among_others = MiniLM().embed(["a much longer neighbour " * 20, "short", "x"])
    assert model.embed(["short"]) == [among_others[1]]


def test_only_the_first_256_tokens_count(model: MiniLM) -> None:
    # Two of the 256 mark the start and the end.
    assert model.embed(["word " * 254 + "cat"]) == model.embed(["word " * 254 + "dog"])
    assert model.embed(["word " * 253 + "cat"]) != model.embed(["word " * 253 + "dog"])


def test_changing_a_returned_vector_does_not_change_the_next(model: MiniLM) -> None:
    model.embed(["again"])[0].clear()
    assert len(model.embed(["again"])[0]) == 384


def test_a_folder_gives_the_same_vectors_under_the_same_name(model: MiniLM, folder: Path) -> None:
    local = MiniLM(folder)
    assert (local.name, local.embed(["hello"])) == (model.name, model.embed(["hello"]))


def test_a_missing_folder_is_named(tmp_path: Path) -> None:
    with pytest.raises(ModelUnavailableError, match="nowhere has no onnx"):
        MiniLM(tmp_path / "nowhere").embed(["hello"])


@pytest.mark.parametrize("name", [WEIGHTS, TOKENIZER])
@pytest.mark.parametrize("kept_bytes", [0, 5000])
def test_a_damaged_file_is_named_and_can_be_replaced(
    folder: Path, name: str, kept_bytes: int, capfd: pytest.CaptureFixture[str]
) -> None:
    whole = (folder / name).read_bytes()
    (folder / name).write_bytes(whole[:kept_bytes])
    local = MiniLM(folder)
    with pytest.raises(ModelUnavailableError, match=f"{name} is damaged"):
        local.embed(["hello"])
    assert capfd.readouterr() == ("", "")
    (folder / name).write_bytes(whole)
    assert local.embed(["hello"])


def test_the_download_is_announced_and_then_the_hub_is_left_alone(
    tmp_path: Path, server: ModelServer
) -> None:
    notice, size = embed_in_new_process(tmp_path)
    assert notice.startswith("Downloading")
    assert size == "384"
    assert embed_in_new_process(tmp_path, HF_ENDPOINT=server.url("hub")) == ["384"]
    assert server.requests == []


def test_offline_with_an_empty_cache_there_is_no_model(tmp_path: Path) -> None:
    (line,) = embed_in_new_process(tmp_path, HF_HUB_OFFLINE="1")
    assert line.startswith("unavailable:")
    assert "offline" in line


@pytest.mark.parametrize("status", [403, 503])
def test_a_refusing_hub_is_asked_only_once(
    tmp_path: Path, server: ModelServer, status: int
) -> None:
    server.fail(status)
    (line,) = embed_in_new_process(tmp_path, HF_ENDPOINT=server.url("hub"))
    assert line.startswith("unavailable:")
    assert str(status) in line
    assert sum("/resolve/" in request.path for request in server.requests) == 1


def test_a_hub_that_is_not_listening_gives_no_model(tmp_path: Path) -> None:
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        (line,) = embed_in_new_process(tmp_path, HF_ENDPOINT=url)
    assert line.startswith("unavailable:")
    assert "refused" in line


def test_the_download_names_one_revision_and_nothing_about_the_person(tmp_path: Path) -> None:
    files, seen = from_hub(print), []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self) -> None:
            seen.append((self.path, str(self.headers).lower()))
            self.file = files.weights if self.path.endswith(WEIGHTS) else files.tokenizer
            self.send_response(200)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", self.file.name)
            self.send_header("Content-Length", str(self.file.stat().st_size))
            self.end_headers()

        def do_GET(self) -> None:
            self.do_HEAD()
            self.wfile.write(self.file.read_bytes())

    personal = {"HF_TOKEN": "hf_private", "CLAUDECODE": "1", "HF_HUB_USER_AGENT_ORIGIN": "private"}
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{hub.server_port}"
        said = embed_in_new_process(tmp_path, HF_ENDPOINT=url, **personal)
        hub.shutdown()

    assert said[-1] == "384"
    assert {path.partition("/resolve/")[2] for path, _ in seen} == {
        f"{REVISION}/{name}" for name in (WEIGHTS, TOKENIZER)
    }
    assert not re.search("authorization|private|claude|python/", "".join(text for _, text in seen))
