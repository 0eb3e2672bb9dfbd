"""The JDK that the Java servers share, and how they run it."""

from collections.abc import Mapping
from pathlib import Path

from local_stack import conda

PACKAGE = "openjdk=21"


def home() -> Path:
    return conda.provide(PACKAGE) / "lib" / "jvm"


def program(name: str) -> Path:
    return home() / "bin" / name


def options(heap: str) -> list[str]:
    """A quick start and little memory, at the cost of peak speed."""
    return [
        f"-Xmx{heap}",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-XX:+ExitOnOutOfMemoryError",
        "-Djava.net.preferIPv4Stack=true",
    ]


def command(libraries: Path, heap: str, *arguments: str | Path) -> list[str | Path]:
    return [program("java"), *options(heap), "-cp", libraries / "*", *arguments]


def properties(settings: Mapping[str, object]) -> str:
    return "".join(f"{name}={value}\n" for name, value in settings.items())
