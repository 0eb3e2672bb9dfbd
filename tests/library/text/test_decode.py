import io

import pytest

from rulewheel.text.decode import is_damaged, text_stream


@pytest.mark.parametrize("start", ["", "a", "ab", "abc"])
@pytest.mark.parametrize("words", ["禁止", "не надо ", "🙂"])
def test_a_stream_splits_no_character_where_a_read_ends(start: str, words: str) -> None:
    text = start + words * 50_000
    is_whole = text_stream(io.BytesIO(text.encode())).read() == text
    assert is_whole  # a diff of the two texts would take minutes


def test_a_stream_that_ends_within_a_character_is_damaged_only_there() -> None:
    lines = list(text_stream(io.BytesIO("禁止\n禁止".encode()[:-1])))
    assert [is_damaged(line) for line in lines] == [False, True]


@pytest.mark.parametrize(("encoding", "words"), [("gbk", "不要用pip"), ("cp1251", "не надо")])
def test_a_few_words_in_another_legacy_encoding_are_damage(encoding: str, words: str) -> None:
    assert is_damaged(text_stream(io.BytesIO(f"text\n{words}\n".encode(encoding))).read())
