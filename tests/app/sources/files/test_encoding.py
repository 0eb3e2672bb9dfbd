import codecs
import io

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rulewheel.text.decode import decode, is_damaged, text_stream

TEXT = "text\r\nDon’t use “naïve” dates\nZoë\r"


class Trickle(io.BytesIO):
    """Gives a few bytes at a time, as a pipe may."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(min(size or 0, 3))


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        codecs.BOM_UTF32_BE + TEXT.encode("utf-32-be"),
    ],
    ids=range(9),
)
def test_every_usual_encoding_gives_the_same_text_with_its_line_ends(data: bytes) -> None:
    assert decode(data) == TEXT
    assert text_stream(Trickle(data)).read() == TEXT


@pytest.mark.parametrize("text", ["go from npm→pnpm here\n", "ok ✓ ", "#\n", "# µ\n"])
def test_sound_utf8_is_never_taken_for_another_encoding(text: str) -> None:
    assert decode(text.encode()) == text


def test_a_stray_byte_damages_only_its_own_line() -> None:
    lines = list(text_stream(io.BytesIO("é\n".encode() + b"a\xffb\n" + "ü\n".encode())))
    assert [is_damaged(line) for line in lines] == [False, True, False]
    assert (lines[0], lines[2]) == ("é\n", "ü\n")


def test_a_stray_byte_far_ahead_of_the_first_utf8_does_not_garble_it() -> None:
    data = b"\xff" + b"a" * 300_000 + "é".encode()
    assert text_stream(io.BytesIO(data)).read().endswith("aé")
    assert decode(data).endswith("aé")


def test_windows_1252_is_recognised_after_a_long_ascii_start() -> None:
    assert decode(b"a " * 150_000 + "café".encode("cp1252")).endswith("café")


def test_utf8_is_not_split_where_a_read_ends() -> None:
    text = "a" + "禁止" * 100_000
    assert decode(text.encode()) == text


def test_the_stream_reads_lazily_and_leaves_its_source_open() -> None:
    source = io.BytesIO(b"line\n" * 200_000)
    with text_stream(source) as stream:
        assert stream.readline() == "line\n"
    assert source.tell() < 200_000


@seed(1)
@settings(deadline=None, database=None)
@given(st.binary())
def test_any_bytes_decode_to_text_that_can_be_stored(data: bytes) -> None:
    assert not is_damaged(decode(data))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "всегда используй uv вместо pip"),
        ("shift_jis", "pipではなくuvを使ってください"),
        ("gbk", "以后安装依赖的时候，请使用uv而不是pip"),
    ],
)
def test_a_row_in_another_legacy_encoding_is_damage_and_not_garbled(encoding, words) -> None:
    data = ("text,author\n" + "use uv not pip,bob\n" * 500 + f"{words},ann\n").encode(encoding)
    assert [is_damaged(line) for line in text_stream(io.BytesIO(data))] == [False] * 501 + [True]
