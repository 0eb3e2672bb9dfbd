"""Fake secrets are assembled from parts, so that no scanner takes this file for a leak."""

import ast
import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rulewheel.text.redaction import redact, redact_record
from tests.support import passwords

NOISE = "q7Zt2LmX9vRb4KcW8nHs3JdY6fGp1TaE5uVo0BiN"
HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"
UUID = "123e4567-e89b-12d3-a456-426614174000"
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))

TOKENS = [
    "sk" + "-" + NOISE,
    "sk" + "-proj-" + NOISE + "_-" + NOISE,
    "sk" + "-ant-api03-" + NOISE,
    "sk" + "-" + "a" * 48,
    "AI" + "za" + NOISE[:35],
    "ya" + "29." + NOISE,
    "AK" + "IA" + NOISE[:16].upper(),
    "gh" + "p_" + NOISE[:36],
    "github" + "_pat_" + NOISE[:22] + "_" + NOISE,
    "gl" + "pat-" + NOISE[:20],
    "xo" + "xb-1234567890-" + NOISE[:24],
    "sk" + "_live_" + NOISE[:24],
    "np" + "m_" + NOISE[:36],
    "py" + "pi-Ag" + NOISE,
    "h" + "f_" + NOISE[:34],
    "S" + "G." + NOISE[:22] + "." + NOISE,
    "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + NOISE,
]

# Each holds the secret where it says @@.
PLACES = [
    'password = "@@"',
    "self.api_key = '@@'",
    'password: str = "@@"',
    'const clientSecret: string = "@@";',
    'apiKey := "@@"',
    "'password' => '@@',",
    'connect(user="me", password="@@")',
    'os.environ["DB_PASSWORD"] = "@@"',
    '{"user": "me", "password": "@@"}',
    r"{\"password\": \"@@\"}",
    "DB_PASSWORD=@@",
    "+DB_PASSWORD=@@",
    "export PGPASSWORD=@@ && psql",
    "spring.datasource.password=@@",
    "db:\n  password: @@\n  port: 5432",
    "db:\r\n  password: @@  # rotate\r\n",
    "- name: DB_PASSWORD\n  value: @@",
    "<password>@@</password>",
    "tool --password @@ --verbose",
    "tool --api-key=@@",
    "mysql -u root -p@@ shop",
    "curl -s -u me:@@ https://example.com",
    "postgres://me:@@@db.example.com:5432/shop",
    "redis://:@@@cache",
    "https://example.com/?user=me&password=@@&page=2",
    "Server=db;Password=@@;Database=shop",
    "curl -H 'Authorization: Bearer @@'",
    '{"Authorization": "Basic @@"}',
    "my password is @@",
    "No, my password is @@. Use that.",
    'the password for staging is "@@"',
    "host=db password=@@ dbname=shop",
    "password = @@",
    "app:@@@tcp(db:3306)/shop",
    "os.getenv('DB_PASSWORD', '@@')",
    'env("DB_PASSWORD", default="@@")',
    "const pass = process.env.DB_PASSWORD || '@@';",
    'env::var("DB_PASSWORD").unwrap_or("@@")',
    "${DB_PASSWORD:-@@}",
    "GITHUB_TOKEN=@@ make release",
    "RABBIT_PASS=@@",
    "ENV DB_PASSWORD @@",
    "CREATE USER app IDENTIFIED BY '@@';",
    "alter role app with password '@@';",
    "redis-cli -h cache -a @@ ping",
    "mongosh -u app -p @@",
    "openssl rsa -passin pass:@@ -in key.pem",
    "aws configure set aws_secret_access_key @@",
    "kubectl create secret generic db --from-literal=url=@@",
    "echo @@ | docker login -u me --password-stdin",
    "machine example.com login me password @@",
    "cat > .env <<EOF\nSMTP=@@\nEOF\nmake run",
    "cat <<'EOF' >> app/.env.local\nexport SMTP=\"@@\"\nEOF",
    "echo 'SMTP=@@' >> .env",
    "kind: Secret\nstringData:\n  smtp: @@\n---\nkind: ConfigMap\ndata:\n  port: eighty\n",
    'smtp.login("bot", "@@")',
    'requests.get(url, auth=("bot", "@@"))',
    'DriverManager.getConnection(url, "bot", "@@");',
    'source.setPassword("@@");',
    'if password == "@@":',
]

ORDINARY = [
    f"git revert {HASH}",
    f"request {UUID} failed",
    f'cache_key = "{HASH}"',
    f'key = "{UUID}"',
    "token = next(tokens)",
    "token = tokens[0]",
    "login(password=password)",
    "login(\n    password=new_password\n)",
    "login(password=password1, token=token2)",
    'api_key = os.environ["API_KEY"]',
    'api_key = os.getenv("API_KEY", "")',
    "SECRET_KEY = settings.SECRET_KEY",
    'sorted(rows, key="name")',
    "token: str",
    "    password: SecretStr",
    "    password: str | None = None",
    "  password: string;",
    "  secret: Uint8Array",
    "  password: req.body.password,",
    'if token == "end":',
    'token = "NEWLINE"',
    "if password is None:",
    'password = ""',
    'password = f"{first}{second}"',
    'password = getpass("Password: ") + suffix("x")',
    'query = "password=" + password + "&x"',
    '''query = "password='" + password + "'"''',
    'type = hidden ? "password" : "text"',
    'fields = ["password", "email"]',
    'login("joe", "password", "proxy.example.com:3128")',
    'RESET_PASSWORD = "reset_password"',
    '{"password": "Enter your password"}',
    '{"api_key": "OPENAI_API_KEY"}',
    'password_field = "pw1"',
    "max_tokens = 4096",
    "DB_PASSWORD=$DB_PASSWORD",
    "password: ${{ secrets.DB_PASSWORD }}",
    "PWD=/home/me/project",
    "postgres://{user}:{password}@{host}/shop",
    "http://localhost:8080/@scope/package",
    "git@github.com:me/project.git",
    "SECRET_KEY: SecretStr",
    "DB_PASSWORD=$(cat /run/secrets/db)",
    "DB_PASSWORD=${DB_PASSWORD:-}",
    "POSTGRES_PASSWORD_FILE: /run/secrets/db",
    'password: "{{ vault_password }}"',
    "if (password==other) return",
    "const options = {\n  password: userPassword\n}",
    "Each user is identified by name",
    'redis-cli -a "$REDIS_PASSWORD" ping',
    "cat > .env.example <<EOF\nPORT=8000\nEOF",
    "cat > notes.txt <<EOF\nPORT=8000\nEOF",
    "smtp.login(user, password)",
    'parser.add_argument("--password", "-p")',
    f'"integrity": "sha512-{NOISE}=="',
    f"build-{HASH}",
    'headers = {"Authorization": f"Bearer {token}"}',
    "Use Bearer authentication",
    "use the --password flag",
    "the password is required",
    "my password is wrong",
    'class="sk-estimator-doc-link-fitted"',
    "from huggingface_hub import hf_hub_download",
    f'if line == "{BEGIN}":\n    read_certificate_body(line)\nlast = "{END}"',
]


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
@pytest.mark.parametrize("place", ["use @@ now", 'f("@@")', r'"first\n@@"', "-@@", "密钥是@@。"])
def test_a_provider_token_is_redacted_wherever_it_stands(token: str, place: str) -> None:
    assert redact(place.replace("@@", token, 1)) == place.replace("@@", "REDACTED", 1)


@pytest.mark.parametrize("secret", ["hunter2", "swordfish", NOISE])
@pytest.mark.parametrize("place", PLACES)
def test_a_value_is_redacted_when_its_place_says_it_is_secret(place: str, secret: str) -> None:
    assert redact(place.replace("@@", secret, 1)) == place.replace("@@", "REDACTED", 1)


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ('token = "@@"', HASH),
        ("HEROKU_API_KEY=@@", UUID),
        ("MAPS_KEY=@@", NOISE),
        ("aws_secret_access_key = @@", "wJal/" + NOISE),
        ("DISCORD_TOKEN=@@", f"{NOISE[:24]}.{NOISE[:6]}.{NOISE}"),
        ('os.getenv("SECRET_KEY", "@@")', NOISE),
        ("DB_PASSWORD=@@", "p@ss,w0rd&!x"),
        ("postgres://me:@@@db/shop", "p@ss:w0rd"),
        ('passphrase = "@@"', "correct horse battery staple"),
        ("the api key is @@, try again", NOISE),
        ("log in with password @@ please", "Tr0ub4dor"),
        ("https://@@@example.com/me.git", HASH),
        ("API_KEY=@@", NOISE * 50),
        ("export DB_PASSWORD=@@", "Xk9/mP2qL7"),
        ("POSTGRES_PASSWORD: @@", "SuperSecretPass"),
        ("POSTGRES_PASSWORD: @@", "postgres"),
        ("  ADMIN_PASSWORD: @@  # rotate", "correct horse battery"),
        ("mysql://root:@@@db/x", "Xk9#mP2/qL"),
        ("paste @@ there", f"acme_live_{NOISE}"),
        ("curl -H 'Cookie: theme=dark; sid=@@'", NOISE),
    ],
    ids=lambda text: text[:12],
)
def test_an_unusual_secret_is_redacted_whole(place: str, secret: str) -> None:
    assert redact(place.replace("@@", secret, 1)) == place.replace("@@", "REDACTED", 1)


@pytest.mark.parametrize("place", passwords.PLACES)
def test_no_part_of_a_random_password_is_left(place: str) -> None:
    redacted = {one: redact(place.replace("@@", one, 1)) for one in passwords.passwords(500)}
    assert [text for one, text in redacted.items() if passwords.shows(one, text, place)] == []


@pytest.mark.parametrize("code", ORDINARY)
def test_ordinary_code_and_prose_are_kept(code: str) -> None:
    assert redact(code) == code


def test_a_git_hash_beside_a_key_is_kept() -> None:
    assert redact(f"at {HASH} use {TOKENS[0]}") == f"at {HASH} use REDACTED"


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\\n", "\n+", "\n-", "\n    ", '\\n" +\n  "', " "])
def test_a_private_key_loses_its_body_and_keeps_its_lines(gap: str) -> None:
    key = gap.join([BEGIN, NOISE, NOISE[::-1] + "+/", "Zm9v==", END])
    assert redact(key) == gap.join([BEGIN, "REDACTED", "REDACTED", "REDACTED", END])


def test_a_private_key_that_was_cut_off_is_redacted() -> None:
    assert redact(f"{BEGIN}\n{NOISE}\nwhy does it fail?") == f"{BEGIN}\nREDACTED\nwhy does it fail?"


def test_redacted_code_and_json_still_parse() -> None:
    ast.parse(redact(f'connect(password="a\\"b9", token=b"{NOISE}", url="x://a:b1c@d")'))
    document = json.dumps({"private_key": f"{BEGIN}\n{NOISE}\n{END}\n", "password": 'a"b9'})
    assert NOISE not in redact(document)
    assert json.loads(redact(document))["password"] == "REDACTED"


@pytest.mark.parametrize(
    "unit", ["a", " ", "-", '"', "\\", "sk-", "eyJ-", "://a:", "key=", 'password="', BEGIN]
)
def test_a_long_run_that_would_stall_a_backtracking_pattern_is_handled(unit: str) -> None:
    run = unit * (200_000 // len(unit))
    assert redact(f"{run}\n{TOKENS[0]}").endswith("\nREDACTED")


fragments = st.sampled_from(
    [*TOKENS, *PLACES, *ORDINARY, BEGIN, END, NOISE, "REDACTED", "password", *"\n\r \"'=:@\\/-"]
)
texts = st.lists(fragments | st.text(max_size=4), max_size=12).map("".join)


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(texts)
def test_redacting_twice_changes_nothing_more_and_no_line_is_lost(text: str) -> None:
    once = redact(text)
    assert redact(once) == once
    assert [once.count(end) for end in "\r\n"] == [text.count(end) for end in "\r\n"]


@seed(2)
@settings(max_examples=300, deadline=None, database=None)
@given(texts, st.sampled_from(TOKENS), texts)
def test_no_surroundings_hide_a_provider_token(before: str, token: str, after: str) -> None:
    assert f" {token} " not in redact(f"{before} {token} {after}")


def test_rulewheels_own_api_token_is_redacted():
    assert redact("send it with " + "rwt_" + "3f" * 32) == "send it with REDACTED"


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\\n", "\n+", "\n ", '\\n" +\n  "'])
@pytest.mark.parametrize("last", ["Zm9v==", "Zm9v", NOISE])
def test_a_private_key_that_lacks_its_start_is_redacted(gap: str, last: str) -> None:
    key = gap.join(["see", NOISE, NOISE[::-1] + "+/", last, END])
    assert redact(key) == gap.join(["see", "REDACTED", "REDACTED", "REDACTED", END])


@pytest.mark.parametrize("place", [*PLACES, "use ghp_@@ now"])
def test_colour_codes_hide_no_secret(place: str) -> None:
    coloured = place.replace("@@", f"\x1b[1;31m{NOISE}\x1b[m\x1b[K", 1)
    assert NOISE not in redact(f"\x1b[32m{coloured}\x1b[m")


def test_colour_codes_stay_where_there_is_no_secret() -> None:
    assert redact("\x1b[32mpassed\x1b[m") == "\x1b[32mpassed\x1b[m"


@pytest.mark.parametrize("place", PLACES)
def test_the_escapes_of_a_raw_record_hide_no_secret(place: str) -> None:
    text = "set -e\n" + place.replace("@@", "hunter2", 1)
    for record in (json.dumps({"text": text}), 'c1,"' + text.replace('"', '""') + '"'):
        assert "hunter2" not in redact_record(record)
        assert "hunter2" not in redact_record(record[:-1])


def test_a_raw_record_with_no_secret_stays_as_written() -> None:
    record = json.dumps({"text": 'say "é"\n'}) + ',"a ""b"""'
    assert redact_record(record) == record


@pytest.mark.parametrize(
    "code", ["password = hashed", "user.password=hashed", "# it's\nsecret = derived\nx = 'y'"]
)
def test_a_programs_variable_is_kept_where_a_setting_would_not_be(code: str) -> None:
    assert redact(code, "python") == code
    assert "REDACTED" in redact(code)
    assert "REDACTED" in redact(code, "bash")


@pytest.mark.parametrize(
    "place",
    [
        *passwords.PLACES,
        'dsn = "host=db password=@@"',
        'ini = """\n[db]\npassword = @@\n"""',
        "ini = `\npassword = @@\n`",
        "ini = <<~INI\npassword = @@\nINI",
        "run()  # with password=@@",
        "/*\npassword = @@\n*/",
        "ini = <<ini\npassword = @@\nini",
        "x = /'/; dsn = 'host=db password=@@'; y = /'/",
        "x = /'/; ini = '\npassword = @@\n'",
    ],
)
def test_a_programs_strings_and_comments_hide_no_password(place: str) -> None:
    code = f"'''\n{place}\n'''" if place.startswith("host=") else place
    assert "swordfish" not in redact(code.replace("@@", "swordfish", 1), "python")


def test_pwd_is_a_password_unless_it_is_a_directory() -> None:
    for kept in ("PWD=/app", "OLDPWD=/srv/shop", '{"pwd": "/workspace"}'):
        assert redact(kept) == kept
    for secret in ("PWD=swordfish", "PWD=/k9mP2qL7xZ", "UID=sa;PWD=/app", "MYSQL_PWD=/app"):
        assert redact(secret).endswith("=REDACTED")
