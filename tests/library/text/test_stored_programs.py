from tests.app.hooks.agents import stored


def test_a_program_named_for_credentials_loses_its_strings_wherever_they_stand(cli):
    code = 'const smtp = "swordfish";\nlogin("ann", "marlin", {});\n'
    cli.ingest([{"path": "credentials.js", "before": code.format(1), "after": code.format(2)}])
    assert b"swordfish" not in stored(cli)
    assert b"marlin" not in stored(cli)


def test_a_correction_to_a_program_keeps_the_variable_that_holds_a_password(cli):
    cli.ingest([{"path": "a.py", "before": "password = typed\n", "after": "password = hashed\n"}])
    assert b"password = hashed" in stored(cli)


def test_a_rule_about_that_variable_is_not_said_to_hold_a_secret(cli):
    sides = {"before": "password = typed\n", "after": "password = digest(typed)\n"}
    cli.learn([{"path": f"{name}.py", **sides} for name in "abc"])
    assert "password = typed" in cli.ok("rules", "show", cli.only("rules")["id"]).stdout
    assert "holds a secret" not in cli.run("doctor").stdout
