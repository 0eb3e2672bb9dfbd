"""A learned fix changes only code like that which people corrected."""


def fixed(cli, pairs, code):
    cli.learn(
        {"path": f"m{n}.js", "before": f"{wrong}\n", "after": f"{right}\n"}
        for n, (wrong, right) in enumerate(pairs)
    )
    cli.write({"new.js": code})
    cli.ok("check", "new.js", "--fix", "--unsafe-fixes")
    return (cli.folder / "new.js").read_text()


def test_a_fix_stays_with_the_receivers_that_it_was_learned_on(cli):
    names = ["express"] * 4 + ["connect"]
    pairs = [(f"var a{n} = {x}.createServer();", f"var a{n} = {x}();") for n, x in enumerate(names)]
    head = "var express, http;\n"
    code = f"{head}var a = express.createServer();\nvar b = http.createServer();\n"
    assert fixed(cli, pairs, code) == f"{head}var a = express();\nvar b = http.createServer();\n"
