from tests.app.http.api import bearer, event, in_thread
from tests.app.services.forget.marked import (
    MARKED_CODE,
    MARKER,
    assert_sound,
    fire,
    holders,
    marked_lesson,
    marked_preference,
)
from tests.support.samples import preference, utcnows


def live_a_little(cli):
    cli.learn(marked_lesson())
    cli.write({"marked.py": MARKED_CODE})
    cli.ok("check", "marked.py")
    cli.run("ingest", "-", stdin=f'{{"{MARKER}": 1}}\n')
    cli.ingest([marked_preference()], "--no-wait")


def test_a_forgotten_project_is_empty_and_its_neighbour_is_untouched(cli):
    own, neighbour = cli.using(project="own"), cli.using(project="neighbour")
    neighbour.learn(utcnows())
    digest = neighbour.digest()
    live_a_little(own)
    quiet = own.using(background_drain="false")
    fire(quiet, hook_event_name="UserPromptSubmit", prompt=f"Never mention {MARKER}.")
    written = {"file_path": str(cli.folder / "marked.py"), "content": MARKED_CODE}
    fire(quiet, hook_event_name="PostToolUse", tool_name="Write", tool_input=written)
    assert holders(cli.home / "hooks")

    own.ok("forget", "--all", "--yes")

    assert holders(cli.home) == []
    assert (own.digest(), neighbour.digest()) == (cli.using(project="new").digest(), digest)
    assert [entry["action"] for entry in own.ok("audit", "--json").json["items"]] == [
        "project.forget"
    ]
    assert_sound(own)


def test_a_forgotten_project_refuses_its_past_and_learns_from_what_is_new(cli):
    live_a_little(cli)
    earlier = cli.ok("export").stdout
    cli.ok("forget", "--all", "--yes")

    cli.ingest(marked_lesson())
    cli.ok("import", "journal", "-", stdin=earlier)
    cli.learn(utcnows(first=5))

    assert (len(cli.items("corrections")), holders(cli.home)) == (3, [])
    assert_sound(cli)


def test_importing_a_forgotten_project_takes_away_only_what_had_come_from_it(cli, other):
    rule_id = other.learn([preference()])
    cli.learn([marked_preference() | {"original": "grep"}])
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    cli.ok("forget", "--all", "--yes")

    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)

    assert (other.only("rules")["id"], holders(other.home)) == (rule_id, [])
    assert_sound(other)


def test_a_maintainer_forgets_over_http_and_a_producer_cannot(cli):
    cli = cli.using(project="shop")
    cli.ingest([marked_preference(), preference()])
    maintainer, producer = (bearer(cli, role, role, "shop") for role in ("maintainer", "producer"))
    named = {"correction_ids": ["marked-tool"]}

    with in_thread(cli.home) as api:

        def post(body, path="forget", headers=maintainer):
            return api.post(path, json=body, headers=headers)

        assert post(named, headers=producer).status_code == 403
        assert post(event("x", "correction.tombstone", none=1), "events").status_code == 403
        assert post({"correction_ids": ["nowhere"]}).status_code == 404
        for wrong in ({}, {"whole_project": True}, named | {"dryrun": True}):
            assert post(wrong).status_code == 422
        assert post(named | {"dry_run": True}).json()["corrections"] == 1
        assert holders(cli.home)

        assert len(post(named).json()["withdrawn_proposal_ids"]) == 1
        assert "forgotten" in post(marked_preference(), "feedback/corrections").json()["detail"]
        assert holders(cli.home) == []

        assert post({"whole_project": True, "project_id": "shop"}).json()["corrections"] == 1
    assert cli.items("corrections") == []
