import pytest

from rulewheel.language.detector.score import detect
from rulewheel.language.pairs import pairs_in
from rulewheel.language.words import sentences


def pairs(text, last_command=None):
    return [(p.old, p.new) for p in pairs_in(sentences(text), last_command)]


@pytest.mark.parametrize(
    "text",
    [
        "use pnpm, not npm",
        "Use pnpm instead of npm.",
        "pnpm, not npm",
        "pnpm not npm",
        "remember that we use pnpm, not npm",
        "we should use pnpm instead of npm wherever we can",
        "It's pnpm, not NPM",
        "why not use pnpm instead of npm?",
        "Il faut utiliser pnpm à la place de npm",
        "以后都用 pnpm，不要再用 npm 了",
        "pnpmを使って、npmは使わないで",
        "not npm, pnpm",
        "No, use `pnpm` rather than `npm` here",
        "Don’t use npm. Use pnpm instead.",
        "Use pnpm. Never use npm.",
        "stop using npm and use pnpm",
        "we use pnpm in this repo, not npm",
        "we don't use npm, we use pnpm",
        "you should be using pnpm instead of npm",
        "instead of npm, please use pnpm",
        "prefer pnpm over npm because it is faster",
        "can you use pnpm instead of npm?",
        "don't use npm instead of pnpm",
        "don't ever use npm instead of pnpm",
        "Nein, benutze pnpm statt npm",
        "Verwende nicht npm, sondern pnpm",
        "Bitte pnpm statt npm verwenden",
        "nicht npm, sondern pnpm",
        "Benutze nicht npm statt pnpm",
        "Usa pnpm en lugar de npm",
        "No uses npm, usa pnpm",
        "No uses npm en vez de pnpm",
        "Utilise pnpm au lieu de npm",
        "N’utilise pas npm, utilise pnpm",
        "pas npm mais pnpm",
        "Используй pnpm вместо npm",
        "Не используй npm, используй pnpm",
        "используй pnpm, а не npm",
        "вместо npm используй pnpm",
        "не используй npm вместо pnpm",
        "不要用 npm，用 pnpm",
        "请使用pnpm而不是npm",
        "用 pnpm 代替 npm",
        "用pnpm，别用npm",
        "不要用npm代替pnpm",
        "npmではなくpnpmを使ってください",
        "npm の代わりに pnpm を使って",
        "npmは使わないで、pnpmを使ってください。",
        "pnpmの代わりにnpmを使わないで",
    ],
)
def test_a_preference_gives_its_pair_in_the_right_direction_and_stands(text):
    found = detect(text)

    assert pairs(text) == [("npm", "pnpm")]
    assert found.correction
    assert found.standing


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("use `uv add` instead of `pip install`", [("pip install", "uv add")]),
        ("use uv add instead of pip install", [("pip install", "uv add")]),
        ("use git switch instead of git checkout", [("git checkout", "git switch")]),
        ("use npm run test instead of jest", [("jest", "npm run test")]),
        ("use just instead of make", [("make", "just")]),
        ("prefer pathlib over os.path", [("os.path", "pathlib")]),
        ("use logger.info() rather than print()", [("print()", "logger.info()")]),
        ("use tabs, not spaces", [("spaces", "tabs")]),
        ("use uv not pip, and use rg instead of grep", [("pip", "uv"), ("grep", "rg")]),
    ],
)
def test_terms_may_be_commands_code_or_plain_names(text, found):
    assert pairs(text) == found
    assert detect(text).standing


@pytest.mark.parametrize(
    "text",
    [
        "should I use uv, not pip?",
        "why use uv instead of pip?",
        "no, not that",
        "I didn't say use uv instead of pip",
        "you don't need to use uv instead of pip",
        "tests not passing",
        "still not working",
        "ok, not now",
        "great, not bad",
        "it uses yarn instead of npm",
        "replace the logo with the new one",
    ],
)
def test_a_question_or_a_report_holds_no_pair(text):
    assert pairs(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "use the blue button instead of the red one here",
        "use blue instead of red",
        "Add a login page. Use React instead of Vue.",
        "use 8080 instead of 3000",
        "use a file instead of the variable",
        "use yarn instead of npm for now",
        "use yarn instead of npm for this one",
        "这次用 yarn 代替 npm",
        "Don’t touch the lockfile",
        "use npm instead of pnpm in the docs folder",
        "use pnpm, not npm, except in CI",
    ],
)
def test_a_one_off_is_captured_and_does_not_stand(text):
    found = detect(text)

    assert (found.correction, found.standing) == (True, False)


@pytest.mark.parametrize(
    ("text", "last_command", "found"),
    [
        ("no, use pnpm", "cd web && CI=1 npm install", [("npm", "pnpm")]),
        ("use `uv add` instead", "sudo pip install rich", [("pip install", "uv add")]),
        ("don't use that, use rg", "cat a | grep b", [("grep", "rg")]),
        ("Nein, benutze pnpm", "npm ci", [("npm", "pnpm")]),
        ("pnpmを使って", "npm ci", [("npm", "pnpm")]),
        ("use pnpm", "git commit -m 'drop it; npm install'", []),
        ("use pnpm", "pnpm install", []),
        ("use blue instead", "npm test", []),
        ("don't use pnpm", "npm ci", []),
    ],
)
def test_the_last_command_completes_half_a_pair(text, last_command, found):
    assert pairs(text, last_command) == found


@pytest.mark.parametrize(
    "text",
    [
        "Always run ruff before you commit",
        "Never push to main.",
        "No. You should always write the test first",
        "we never edit old migrations",
        "Always focus on one package at a time",
        "From now on, ask before you install anything",
        "write commit messages in English from now on",
        "Don't ever force push",
        "I think we should always run the migrations in a transaction",
        "we always want to log the request id",
        "use table tests wherever we can",
        "Always pin versions so that builds repeat",
        "remember that the api folder is generated",
        "Führe immer die Tests aus",
        "Nunca hagas push a main",
        "Toujours lancer les tests avant un commit",
        "Всегда запускай тесты перед коммитом",
        "永远不要提交到主分支",
        "コミット前に必ずテストを実行して",
    ],
)
def test_a_rule_that_is_laid_down_stands(text):
    found = detect(text)

    assert (found.correction, found.standing) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "never mind",
        "it always crashes on start",
        "always fails on CI",
        "I never got the email",
        "never seen that before",
        "you always forget the tests",
        "you never ran it",
        "should we always run ruff?",
        "in the future we may add teams",
        "by default it is off",
        "always show the sidebar",
        "we should always show the total",
        "it should never be empty",
        "what is this for?\n+\t// Always close the file",
        "what is this for?\n# Never retry a write",
        "Add a cache. Keep in mind that the list is long.",
        "you should have used the helper in this repo",
        "update CLAUDE.md to reflect the new commands",
        "remember when we added the cache?",
        "I prefer the second one",
        "I want to build a dashboard for the sales team going forward",
        "add a health check so that we notice outages from now on",
        "we need to cache this so we don't hit the limit going forward",
        "Hurry where you can, but do not guess",
        "don't run the tests yet, too slow",
        "Der Build schlägt immer noch fehl",
        "Es geht immer noch nicht",
        "Ça ne marche toujours pas",
        "siempre falla",
        "тест всегда падает",
    ],
)
def test_a_report_of_what_always_or_never_happens_does_not_stand(text):
    assert not detect(text).standing
