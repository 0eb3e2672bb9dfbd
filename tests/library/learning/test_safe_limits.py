"""What keeps secrets and wide checks out of rules leaves ordinary lessons whole."""


def test_a_check_for_unused_names_is_not_taken_for_one_that_flags_every_name(cli):
    body = "def {0}(job):\n    {1}job.run()\n    return job\n"
    cli.ingest(
        [
            {"path": f"{f}.py", "before": body.format(f, f"{n} = "), "after": body.format(f, "")}
            for f, n in [("start", "result"), ("stop", "status"), ("retry", "outcome")]
        ]
    )
    cli.write({"new.py": "def f(job):\n    used = job.a()\n    idle = job.b()\n    return used\n"})
    assert [one["line"] for one in cli.findings("--pending", "new.py")] == [3]


def test_a_string_in_another_notation_does_not_make_its_call_the_mistake(cli):
    line = "const s{0} = text.replace(mark, {1});\n"
    cli.ingest(
        [
            {
                "path": f"{n}.js",
                "before": line.format(n, f"'\\\\{sign}'"),
                "after": line.format(n, f"String.raw`\\{sign}`"),
            }
            for n, sign in enumerate("+*?")
        ]
    )
    cli.write({"new.js": line.format(9, "'plain'")})
    assert [one["check"]["kind"] for one in cli.items("proposals")] == ["guidance"]


def unquoting(suffix):
    return [
        {"path": f"{x}.{suffix}", "before": f"{f}({x}['{key}'])\n", "after": f"{f}({x}.{key})\n"}
        for f, x, key in [
            ("show", "row", "title"),
            ("send", "job", "owner"),
            ("log", "box", "size"),
        ]
    ]


def test_a_quoted_property_is_flagged_only_where_it_could_be_bare(cli):
    cli.ingest(unquoting("js"))
    cli.write({"new.js": "f(a['content-type'])\nf(b['colour'])\nf(c[key])\n"})
    assert [one["line"] for one in cli.findings("--pending", "new.js")] == [2]


def test_the_same_edit_in_python_makes_no_check_against_every_dictionary(cli):
    cli.ingest(unquoting("py"))
    assert "code" not in [one["check"]["kind"] for one in cli.items("proposals")]
