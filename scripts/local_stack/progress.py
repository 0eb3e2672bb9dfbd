import sys


def say(message: str) -> None:
    # One write, so that the lines of servers that start together do not mix.
    sys.stderr.write(f"{message}\n")
