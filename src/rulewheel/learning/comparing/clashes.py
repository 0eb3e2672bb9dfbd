"""The ways in which one rule can stand against another."""

from enum import StrEnum


class Clash(StrEnum):
    OPPOSITE = "asks for the opposite"
    OTHER_CURE = "replaces the same thing with something else"
    FLAGS_OUR_CURE = "flags what this one asks for"
    CURE_IS_FLAGGED = "asks for what this one flags"
    CONTRADICTS = "says the opposite"
    STOPS_OUR_CURE = "stops what this one asks for"
    CURE_IS_STOPPED = "asks for what this one stops"

    @property
    def mutual(self) -> str:
        """In words that hold from either side."""
        return {
            Clash.OPPOSITE: "they ask for opposite things",
            Clash.OTHER_CURE: "they replace the same thing differently",
            Clash.CONTRADICTS: "they say opposite things",
            Clash.STOPS_OUR_CURE: "one stops what the other asks for",
            Clash.CURE_IS_STOPPED: "one stops what the other asks for",
        }.get(self, "one flags what the other asks for")
