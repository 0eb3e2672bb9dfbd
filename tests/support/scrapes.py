"""Reading what /metrics answers."""

from prometheus_client.parser import text_string_to_metric_families


def samples(text: str, name: str, *by: str) -> dict[object, float]:
    """`rulewheel_NAME`, summed by those labels. With one label, a key is no tuple."""
    sums: dict[object, float] = {}
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            if sample.name == f"rulewheel_{name}":
                key = sample.labels[by[0]] if len(by) == 1 else tuple(sample.labels[x] for x in by)
                sums[key] = sums.get(key, 0) + sample.value
    return sums
