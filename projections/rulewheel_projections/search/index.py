"""How a search server's index holds a document, and how it is asked for one."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from rulewheel.domain.search import Document, Found, Kind, Query
from rulewheel_projections.search.highlights import Span, highlight

Json = dict[str, Any]

_KEYWORDS = ("project", "kind", "id", "status", "severity", "language", "repo")
_WEIGHTS = {"title_words": 4.0, "text_words": 1.0}
# The standard analyzer cuts a longer word in two.
_LONGEST_WORD = 255
# So that the longest query stays within a server's limit of 1,024 clauses.
_MOST_EXPANSIONS = 20

DEFINITION: Json = {
    "settings": {"number_of_shards": 1, "auto_expand_replicas": "0-1"},
    "mappings": {
        "dynamic": False,
        "properties": {name: {"type": "keyword"} for name in _KEYWORDS}
        | {name: {"type": "text", "analyzer": "standard"} for name in _WEIGHTS},
    },
}


def source_of(project: str, document: Document) -> Json:
    words = {"title_words": _words(document.title), "text_words": _words(document.text)}
    return asdict(document) | words | {"project": project, "kind": document.kind.value}


def id_of(project: str, kind: Kind, document_id: str) -> str:
    """Hashed, because together the three may exceed a server's 512 bytes."""
    return hashlib.sha256(json.dumps([project, kind, document_id]).encode()).hexdigest()


def request_for(project: str, query: Query) -> Json:
    filters = [{"term": {name: value}} for name, value in query.filters.items()]
    wanted = {
        "filter": [{"term": {"project": project}}, *filters],
        "must": [_starting_with(term[:_LONGEST_WORD]) for term in query.terms],
    }
    return {
        "query": {"bool": wanted},
        "size": query.limit,
        "sort": ["_score", "id"],
        "track_total_hits": False,
        # The copies hold no punctuation, so these tags cannot be mistaken for text.
        "highlight": {
            "pre_tags": ["<"],
            "post_tags": [">"],
            "number_of_fragments": 0,
            "fields": {name: {} for name in _WEIGHTS},
        },
    }


def found_in(hit: Mapping[str, Any]) -> Found:
    source, tagged = hit["_source"], hit.get("highlight", {})
    values = {field.name: source.get(field.name) for field in fields(Document)}
    document = Document(**values | {"kind": Kind(source["kind"])})
    spans = [_spans(source[name], tagged[name][0]) if name in tagged else [] for name in _WEIGHTS]
    return Found(document, highlight(document, *spans))


def _words(text: str) -> str:
    """The standard analyzer keeps `os.path` and `foo_bar` whole, and some servers have no other.

    The copy is as long as the text, so a place in one is the same place in the other.
    """
    # Lowered here, as a query's words are. Only a dotted capital I would grow by it.
    return re.sub(r"[\W_]", " ", text).replace("İ", "i").lower()


def _starting_with(term: str) -> Json:
    ways: list[Json] = []
    for name, boost in _WEIGHTS.items():
        ways.append({"prefix": {name: {"value": term, "boost": boost}}})
        if term.isascii():
            ways.append({"term": {name: {"value": term, "boost": boost}}})  # a whole word is better
        else:  # the analyzer makes a word of each Chinese or Japanese character
            phrase = {"query": term, "boost": boost, "max_expansions": _MOST_EXPANSIONS}
            ways.append({"match_phrase_prefix": {name: phrase}})
    return {"bool": {"should": ways}}


def _spans(words: str, tagged: str) -> list[Span]:
    pieces = re.split("[<>]", tagged)
    position, spans = words.find("".join(pieces)), []  # a server trims the blanks at the start
    for number, piece in enumerate(pieces if position >= 0 else ()):
        if number % 2:
            spans.append((position, position + len(piece)))
        position += len(piece)
    return spans
