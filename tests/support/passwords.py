"""Random passwords, and the places where people write them. Each place has @@ for its password."""

import base64
import random
import string

PLACES = [
    "export DB_PASSWORD=@@",
    "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: @@\n",
    "mysql://root:@@@db/x",
    "app:@@@tcp(db:3306)/shop",
    "host=db password=@@",
    "os.getenv('DB_PASSWORD', '@@')",
    "CREATE USER app IDENTIFIED BY '@@';",
    "redis-cli -a @@ ping",
    "cat > .env <<EOF\nSMTP=@@\nEOF",
]
# No quote, backslash or space, which each place would escape in its own way.
_SYMBOLS = string.ascii_letters + string.digits + "!#$%&()*+,-./:;<=>?@[]^_{|}~"
_SYLLABLES = [one + other for one in "bcdfghjklmnprstvwz" for other in "aeiou"]


def passwords(count, seed=0):
    """In turn: base64, letters and digits, with symbols, one word, and capitalised words."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices(_SYLLABLES, k=rng.randint(4, 6)))

    makers = [
        lambda: base64.b64encode(rng.randbytes(rng.randint(8, 24))).decode(),
        lambda: "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(8, 24))),
        lambda: "".join(rng.choices(_SYMBOLS, k=rng.randint(10, 24))),
        word,
        lambda: word().title() + word().title(),
    ]
    return [makers[number % len(makers)]() for number in range(count)]


def shows(password, text, place):
    """Whether any five characters of it in a row are left, that the place itself does not have."""
    runs = (password[start : start + 5] for start in range(len(password) - 4))
    return any(run in text and run not in place and run not in "REDACTED" for run in runs)
