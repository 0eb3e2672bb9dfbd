import html
import re

from rulewheel_app.console.diffs import diff_lines
from tests.app.http.api import Api, bearer, event
from tests.support.cli import Cli
from tests.support.samples import preference, utcnows


def action(api: Api, page: str, ending: str) -> str:
    found = re.search(rf'action="([^"]+/{ending}[^"]*)"', api.get(page).text)
    return found[1].replace("&amp;", "&")


def test_promoting_with_a_double_click_is_one_step(api: Api, cli: Cli) -> None:
    promote = action(api, f"/rules/{cli.learn(utcnows())}", "promote")
    for _ in range(2):
        api.post(promote, data={"reason": "It is right."})
    assert cli.only("rules")["maturity_level"] == "stable"


def test_a_findings_id_cannot_steer_its_form_and_no_word_judges_nothing(api: Api, cli: Cli) -> None:
    rule, odd = cli.learn(utcnows()), "../../../sign-out"
    finding = {"id": odd, "path": "a.py", "line": 1, "shadow": True}
    verdicts = [{"evaluation_id": "one", "rule_id": rule, "findings": [finding]}]
    api.post("events", json=event("one", "verdicts.recorded", verdicts=verdicts)).raise_for_status()
    cli.ok("rules", "graduate")
    judge = action(api, f"/rules/{rule}", "findings")
    assert judge == f"/rules/{rule}/findings"
    assert api.post(judge, data={"finding": odd}).status_code == 422
    assert cli.only("findings")["correct"] is None
    api.post(judge, data={"finding": odd, "correct": "true"})
    assert cli.only("findings")["correct"] is True


def test_typing_comes_back_when_its_form_has_gone(api: Api, cli: Cli) -> None:
    rule, form = cli.learn(utcnows()), {"statement": "My <own> words.", "reason": "Plainer."}
    proposal = cli.only("rules")["proposal_id"]
    cli.ok("rules", "retire", rule, "--reason", "It is done.")
    for path in (f"/proposals/{proposal}/edit", "/proposals/ffff/edit", f"/rules/{rule}/edit"):
        answer = api.post(path, data=form)
        assert (answer.is_error, "\nMy &lt;own&gt; words.<" in answer.text) == (True, True)


def test_deciding_keeps_the_page_until_it_is_empty(api: Api, cli: Cli) -> None:
    cli.ingest(preference(f"old{n}", f"new{n}") for n in range(12))
    pages = [api.post(action(api, "/?number=2", "dismiss"), follow_redirects=True) for _ in "12"]
    assert [page.text.count("<article") for page in pages] == [1, 10]


def test_a_producer_sees_only_what_came_of_its_own_corrections(api: Api, cli: Cli) -> None:
    cli.ingest(utcnows())
    api.headers.update(bearer(cli, "ci", "producer"))
    assert "datetime" not in api.get("/feedback?sent=utcnow-0").text
    form = {"text": "Keep functions short.", "mark": "one"}
    assert "Recorded" in api.post("/feedback", data=form, follow_redirects=True).text


def test_a_diff_loses_only_the_margin_that_both_sides_have() -> None:
    lines = diff_lines("    save()\n", "        save()\n")
    assert ["".join(piece.text for piece in one.pieces) for one in lines] == [
        "save()",
        "    save()",
    ]


def test_a_diff_shows_a_line_that_did_not_change_once() -> None:
    lines = diff_lines("kind: forbid\n\nrun: a\nask: no\n", "kind: forbid\n\nrun: b\nask: no")
    assert [one.side for one in lines] == ["both", "both", "before", "after", "both"]
    assert [piece.text for one in lines for piece in one.pieces if piece.changed] == ["a", "b"]


def fault_in(page: str) -> tuple[str, str]:
    """The field that is marked as wrong, and the words beside it."""
    found = re.search(
        r'name="(\w+)"[^>]* aria-invalid.*?id="fault"[^>]*>(.*?)</p>', page, re.DOTALL
    )
    return found[1], html.unescape(re.sub("</?code>", "`", found[2]))


def test_wrong_input_is_explained_in_our_own_words_beside_its_field(api: Api, cli: Cli) -> None:
    cli.ingest(utcnows())
    edit = f"/proposals/{cli.only('proposals')['id']}/edit"
    for field, text, words in [
        ("statement", " ", "The statement must not be empty."),
        ("statement", "x" * 1001, "at most 1000 characters"),
        ("rationale", "x" * 4001, "The rationale must have at most 4000"),
        ("scope", "../up", "no path within the repository"),
        ("scope", "x" * 1025, "at most 1024 characters"),
        ("check", "action: {run: ls}", "needs a line such as `kind: forbid`"),
        ("check", "no force pushes", "needs a line such as"),
        ("check", "kind: forbidd", "Did you mean `forbid`?"),
        ("check", "kind: forbid", "`action` is missing"),
        ("check", "{kind: forbid, action: {run: ls}, ask: maybe}", "`ask` must be true or false"),
        ("check", "{kind: code, rules: [{rule: {pattern: a}}]}", "`rules[1].language` is missing"),
        ("check", "{kind: forbid, action: {run: ls}", "a bracket is not closed"),
        (
            "check",
            "kind: forbid\ninstead: do: this",
            "line 2, column 12: a line has a second colon",
        ),
        ("check", "{kind: forbid, action: {runn: ls}}", "runn"),
        ("check", "{kind: forbid, action: {run: ls}, 3: 4}", "`3` must be a name"),
        ("check", "{kind: command, command: !!binary /w==}", "`command` must be text"),
    ]:
        answer = api.post(edit, data={field: text, f"was_{field}": "other"})
        wrong, said = fault_in(answer.text)
        assert (answer.status_code, wrong, words in said) == (422, field, True), said
        assert f"\n{text}</textarea>" in html.unescape(answer.text)
    both = api.post(edit, data={"statement": "x" * 1001, "rationale": "x" * 4001})
    assert fault_in(both.text) == ("statement", "The statement must have at most 1000 characters.")
    large = api.post("/feedback?way=code", data={"path": "a.py", "after": "x = 1\n" * 99_000})
    assert fault_in(large.text) == (
        "after",
        "A correction holds at most 512 KiB. Give only what changed.",
    )


def test_a_wrong_address_is_explained_in_our_own_words(api: Api) -> None:
    for address, status, words in [
        ("/nope", 404, "There is no page at this address."),
        ("/rules/abcd/edit", 405, "This address cannot be used that way."),
        ("/?view=x", 422, "In this address, <code>view</code> must be 'cards' or 'list'."),
    ]:
        answer = api.get(address)
        assert (answer.status_code, words in html.unescape(answer.text)) == (status, True)


def test_a_form_that_outlived_its_sign_in_is_sent_after_the_next(api: Api, cli: Cli) -> None:
    cli.ingest(utcnows())
    edit = f"/proposals/{cli.only('proposals')['id']}/edit"
    token = bearer(cli, "lead", "maintainer")["Authorization"][7:]
    del api.headers["Authorization"]
    page = api.post(edit, data={"statement": 'Use "aware"\ntimes.'})
    for attempt in ("rwt_wrong", token):
        held = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
        form = {name: html.unescape(value) for name, value in held} | {"token": attempt}
        page = api.post("/sign-in", data=form, follow_redirects=True)
    assert cli.only("proposals")["statement"] == 'Use "aware"\ntimes.'


def test_an_unknown_project_is_named_as_such_and_no_form_makes_it(api: Api) -> None:
    for answer in (
        api.get("/rules?project_id=typo"),
        api.post("/feedback?project_id=typo", data={"text": "Keep it short."}),
        api.get("/?project_id=typo"),
    ):
        assert (answer.status_code, "no project <code>typo</code>" in answer.text) == (404, True)
