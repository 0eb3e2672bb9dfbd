import re

from playwright.sync_api import Browser, Page, expect

from tests.app.http.api import Api, bearer
from tests.support.cli import Cli
from tests.support.samples import MISTAKE, change, mixed, preference, utcnow, utcnows

PAGES = ("/", "/rules", "/feedback", "/reading", "/report", "/overview", "/dashboard/meta-loop")
MARKUP = "<img src=x onerror=alert(1)></textarea><script>alert(2)</script>{{7*7}}"


def click(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).first.click()


def test_corrections_submitted_by_hand_become_a_rule_whose_finding_is_judged(
    page: Page, cli: Cli
) -> None:
    for count, row in enumerate(utcnows(), 1):
        page.goto("/feedback")
        page.get_by_role("link", name="Before and after").click()
        for label, field in (("File", "path"), ("Before:", "before"), ("After:", "after")):
            page.get_by_label(label).fill(row[field])
        click(page, "Submit")
        expect(page.get_by_role("status")).to_contain_text(f"which has {count} correction")
    expect(page.get_by_role("status")).to_contain_text("new rule")
    cli.ok("drain")

    page.get_by_role("link", name="Inbox").click()
    card = page.get_by_role("article")
    expect(card.get_by_role("heading", level=3)).to_have_count(6)
    expect(card.locator("del mark").first).to_have_text("utcnow")
    expect(card).to_contain_text("catches 3 of 3 originals")
    click(page, "Approve")
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    cli.write({"app/new.py": MISTAKE})
    cli.ok("check", "app")
    page.get_by_role("link", name="See the rule").click()
    expect(page.get_by_role("img", name="3 before approval, 0 after")).to_be_visible()
    click(page, "True")
    expect(page.locator("#findings")).to_contain_text("true (by local)")
    expect(page.get_by_text("It needs 19 more judgements")).to_be_visible()
    assert cli.only("findings")["correct"] is True


def test_a_long_inbox_is_worked_by_keyboard_alone_without_a_reload(page: Page, cli: Cli) -> None:
    def press(keys: str) -> str:
        """Once there has been time for a glance. Returns the id of what they were pressed on."""
        expect(card := page.locator(".proposal:focus")).to_be_in_viewport()
        id_ = card.get_attribute("id").removeprefix("p-")
        page.wait_for_timeout(350)
        page.keyboard.type(keys)
        return id_

    cli.ingest(preference(f"old{n}", f"new{n}") for n in range(24))
    page.goto("/")
    page.evaluate("window.isTheSame = true")
    page.keyboard.type("aj")  # the first key has no card to act on
    ids = [press("j")]
    for done, keys in enumerate(("dIt adds jade.\n", "aa", "f"), 1):
        expect(page.locator(f"#p-{ids[-1]}")).to_be_hidden()
        ids.append(press(keys))
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{done} decided")
    ids.append(press("e"))
    page.keyboard.press("Control+A")
    page.keyboard.press("Delete")
    page.keyboard.press("Control+Enter")
    expect(page.locator("[aria-invalid]")).to_be_focused()
    page.keyboard.type("Do as agreed.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Do as agreed.")).to_be_in_viewport()

    shown = [cli.ok("proposals", "show", id_, "--json").json for id_ in ids]
    assert [one["reason"] or one["status"] for one in shown] == [
        *("pending", "It adds jade.", "approved", "approved", "pending")
    ]
    assert sorted(one["maturity_level"] for one in cli.items("rules")) == ["experimental", "stable"]
    assert page.evaluate("window.isTheSame")


def test_a_double_click_decides_once_and_the_next_page_skips_nothing(page: Page, cli: Cli) -> None:
    cli.ingest(preference(f"old{n}", f"new{n}") for n in range(11))
    page.goto("/?number=2")
    last = page.get_by_role("article").get_attribute("id")
    page.get_by_role("link", name="Previous").click()
    page.get_by_role("button", name="Approve").nth(7).dblclick(delay=100)
    expect(page.get_by_role("status")).to_be_in_viewport()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("link", name="Previous")).to_be_visible()
    expect(page.get_by_role("article")).to_have_id(last)
    assert len(cli.items("rules")) == 1


def test_typed_text_outlives_tabs_back_an_outage_and_a_sign_in(page: Page, cli: Cli) -> None:
    said, words = page.get_by_label("What would you tell"), "use uv instead of pip"
    page.goto("/feedback")
    said.fill(words)
    page.get_by_role("link", name="Two diffs").click()
    page.get_by_label("The agent's diff").fill("-a")
    page.get_by_role("link", name="A sentence").click()
    expect(said).to_have_value(words)
    page.go_back()
    expect(page.get_by_label("The agent's diff")).to_have_value("-a")
    page.go_back()

    page.context.set_offline(True)
    click(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    page.context.set_offline(False)
    secret = bearer(cli, "lead", "maintainer")["Authorization"].split()[1]
    click(page, "Submit")
    page.get_by_label("Token").fill(secret)
    page.get_by_role("button", name="Sign in").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Recorded")
    expect(said).to_have_value("")

    click(page, "Take it back")
    click(page, "Cancel")
    assert cli.only("corrections")["author"] == "lead"
    click(page, "Take it back")
    page.get_by_role("alertdialog").get_by_role("button", name="Take it back").click()
    expect(page.get_by_role("status")).to_contain_text("was taken back")

    said.fill(words)
    page.get_by_role("link", name="Inbox").click()
    click(page, "Sign out")
    expect(page.get_by_role("alertdialog")).to_contain_text("did not send")
    page.get_by_role("alertdialog").get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading")).to_have_text("Sign in")
    assert page.evaluate("sessionStorage.length") == 0


def test_an_edited_check_is_back_tested_again_and_a_bad_one_keeps_what_was_typed(
    page: Page, cli: Cli
) -> None:
    cli.ingest(utcnows())
    page.goto("/")
    page.get_by_text("Edit", exact=True).click()
    check = page.get_by_role("textbox", name="Check")
    typed = check.input_value().replace("utcnow", "today")
    check.fill(typed.replace("fix:", "fixx:"))
    click(page, "Save and back-test")
    expect(page.get_by_role("alert")).to_contain_text("misspelt")
    expect(check).to_have_value(re.compile("today.*fixx:", re.DOTALL))
    check.fill(typed)
    click(page, "Save and back-test")
    expect(page.get_by_role("alert")).to_contain_text("example")
    check.fill(typed.replace("today", "utcnow").replace("now(UTC)", "now(tz=UTC)"))
    click(page, "Save and back-test")
    expect(page.get_by_role("status")).to_contain_text("catches 3 of 3 originals")


def test_a_proposal_that_changed_since_it_was_shown_is_shown_again(page: Page, cli: Cli) -> None:
    cli.ingest(utcnows())
    page.goto("/")
    cli.ingest([utcnow(3)])
    click(page, "Approve")
    expect(page.get_by_role("alert")).to_contain_text("has changed since you saw it")
    expect(page.get_by_role("article")).to_contain_text("catches 4 of 4")
    assert cli.items("rules") == []
    click(page, "Approve")
    expect(page.get_by_role("status")).to_contain_text("Approved")


def test_a_reader_signs_in_and_sees_all_but_may_not_approve(page: Page, cli: Cli) -> None:
    cli.ingest(utcnows())
    proposal = cli.ok("proposals", "show", cli.only("proposals")["id"], "--json").json
    secret = bearer(cli, "analyst", "reader")["Authorization"].split()[1]
    page.goto(f"/proposals/{proposal['id']}")
    page.get_by_label("Token").fill("rwt_wrong")
    click(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
    page.get_by_label("Token").fill(secret)
    click(page, "Sign in")
    expect(page.get_by_role("article")).to_contain_text("Only a maintainer can approve")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    forced = page.request.post(
        f"/proposals/{proposal['id']}/approve", form={"digest": proposal["digest"]}
    )
    assert (forced.status, cli.items("rules"), page.evaluate("document.cookie")) == (403, [], "")
    click(page, "Sign out")
    page.goto("/rules")
    expect(page.get_by_role("heading")).to_have_text("Sign in")


def test_markup_in_a_correction_stays_text_on_every_page(page: Page, cli: Cli) -> None:
    def stays_text() -> None:
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img, main script")).to_have_count(0)

    page.goto("/feedback")
    page.get_by_label("What would you tell").fill(MARKUP)
    click(page, "Submit")
    stays_text()
    wrong, right = (f'NOUN.{name}("{MARKUP}")' for name in ("raw", "safe"))
    cli.ingest(change("markup", n, wrong, right, author=MARKUP) for n in range(3))
    (proposal,) = (one["id"] for one in cli.items("proposals") if one["check"]["kind"] == "code")
    cli.ok("proposals", "edit", proposal, "--statement", f"Escape `{MARKUP}` and {MARKUP}.")
    page.goto("/")
    stays_text()
    rule = cli.approve(proposal)
    cli.write({"app/new.py": f"def run(order):\n    {wrong}\n"})
    cli.ok("check", "app")
    cli.run("ingest", "-", stdin=f'{{"path": "{MARKUP}"}}\n')
    for path in ("/rules", f"/rules/{rule}", "/overview"):
        page.goto(path)
        stays_text()


def test_every_page_fits_a_phone_and_labels_its_controls(page: Page, api: Api, cli: Cli) -> None:
    rule = cli.learn(utcnows())
    cli.ingest(mixed())
    cli.write({f"app/{'long_name_' * 6}.py": MISTAKE})
    cli.ok("check", "app")
    cli.ok("meta", "run")
    page.set_viewport_size({"width": 360, "height": 720})
    for path in (*PAGES, f"/rules/{rule}", "/feedback?way=diffs"):
        assert page.goto(path).status == 200
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        controls = page.locator("input:not([type=hidden]), textarea, select")
        assert controls.evaluate_all("all => all.every(c => c.labels.length || c.ariaLabel)"), path


def test_unsaved_text_is_never_dropped_in_silence(page: Page, cli: Cli) -> None:
    cli.ingest(mixed())
    page.goto("/")
    page.keyboard.type("je")
    statement = page.get_by_role("textbox", name="Statement")
    statement.fill("Do as agreed.")

    for card in page.get_by_role("article").all()[:2]:
        page.keyboard.press("Escape")  # a closed form still holds it
        card.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("alert")).to_contain_text("unsaved text")
        expect(statement).to_have_value("Do as agreed.")
    assert cli.items("rules") == []

    click(page, "Discard what I typed")
    click(page, "Approve")
    expect(page.get_by_role("status")).to_contain_text("Approved")
    assert cli.only("rules")["statement"] != "Do as agreed."


def test_leaving_a_page_with_unsaved_text_asks_first(browser: Browser, api: Api, cli: Cli) -> None:
    rule = cli.learn(utcnows())
    with browser.new_page(base_url=str(api.base_url)) as page:
        asked = []
        page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
        page.goto(f"/rules/{rule}?token={api.secret}")
        assert api.secret not in page.url
        page.get_by_text("Edit", exact=True).click()
        page.get_by_role("textbox", name="Statement").fill("Do as agreed.")

        with page.expect_event("dialog"):
            page.get_by_role("link", name="Inbox").click(no_wait_after=True)

        expect(page.get_by_role("textbox", name="Statement")).to_have_value("Do as agreed.")
        assert asked == ["beforeunload"]


def test_a_card_that_is_off_screen_is_not_approved(page: Page, cli: Cli) -> None:
    cli.ingest(mixed())
    page.goto("/")
    page.evaluate("addEventListener('submit', e => { e.preventDefault(); sent.push(e.target) })")
    page.evaluate("window.sent = []")
    first = page.get_by_role("article").first

    for key in ("j", "PageDown", "PageDown", "PageDown", "a"):
        page.keyboard.press(key)
    expect(first).not_to_be_in_viewport()
    page.wait_for_timeout(600)  # past the pause after a scroll, so that only its place counts
    page.keyboard.press("a")
    first.get_by_role("button", name="Approve").evaluate("b => b.focus({preventScroll: true})")
    page.keyboard.press("Enter")
    assert page.evaluate("sent.length") == 0

    page.keyboard.type("ja")
    assert page.evaluate("sent.map(form => form.closest('article').id)") not in (
        [],
        [first.get_attribute("id")],
    )
