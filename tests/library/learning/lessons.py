"""Lessons in several languages: three corrections, then new code to flag, to fix and to pass."""

from dataclasses import dataclass
from textwrap import indent

FILES = {
    "py": ("def run(data):\n{}\n    finish(data)\n", "    "),
    "js": ("function run(data) {{\n{}\n  finish(data);\n}}\n", "  "),
    "ts": ("export function run(data: Data): void {{\n{}\n  finish(data);\n}}\n", "  "),
    "go": ('package main\n\nimport "os"\n\nfunc run(data Data) {{\n{}\n\tfinish(data)\n}}\n', "\t"),
    "rs": ("use log::info;\n\nfn run(data: &Data) {{\n{}\n    finish(data);\n}}\n", "    "),
    "java": (
        "class Job {{\n  Logger log;\n  void run(Data data) {{\n{}\n    finish(data);\n  }}\n}}\n",
        "    ",
    ),
    "yml": ("steps:\n{}\n  - run: echo done\n", "  "),
}


def file_of(suffix, code):
    template, margin = FILES[suffix]
    return template.format(indent(code, margin)).replace(f"\n\n{margin}", f"\n{margin}")


def rows_of(suffix, corrections, **extra):
    return [
        {
            "id": f"c{n}",
            "path": f"f{n}.{suffix}",
            "before": file_of(suffix, a),
            "after": file_of(suffix, b),
        }
        | extra
        for n, (a, b) in enumerate(corrections)
    ]


@dataclass(frozen=True)
class Lesson:
    name: str
    suffix: str
    corrections: list[tuple[str, str]]
    mistake: str
    fixed: str | None
    innocent: str


def _filled(wrong, right, *fillings):
    return [(wrong.format(*filling), right.format(*filling)) for filling in fillings]


LESSONS = [
    Lesson(
        "python: a keyword argument is added",
        "py",
        [
            ("r = requests.get(url)", "r = requests.get(url, timeout=10)"),
            ("requests.get(a, headers=h).json()", "requests.get(a, headers=h, timeout=10).json()"),
            ("ok = requests.get(base + path).ok", "ok = requests.get(base + path, timeout=10).ok"),
        ],
        "requests.get(link, params=p)",
        "requests.get(link, params=p, timeout=10)",
        "requests.get(link, timeout=3)\ncache.get(link)",
    ),
    Lesson(
        "python: a keyword argument is dropped",
        "py",
        [
            ("requests.get(url, verify=False)", "requests.get(url)"),
            ("requests.get(a, verify=False, auth=b)", "requests.get(a, auth=b)"),
            ("requests.get(c, headers=h, verify=False)", "requests.get(c, headers=h)"),
        ],
        "requests.get(link, verify=False)",
        "requests.get(link)",
        "requests.get(link, verify=True)",
    ),
    Lesson(
        "python: one mistake has several cures",
        "py",
        [
            ('print("starting")', 'logger.info("starting")'),
            ('print(f"got {data}")', 'logger.debug(f"got {data}")'),
            ("print(error)", "logger.error(error)"),
        ],
        'print("done", data)',
        None,
        'pprint(data)\nlabel = "print(x)"  # print(y)',
    ),
    Lesson(
        "python: a bare except",
        "py",
        _filled(
            "try:\n    {0}\nexcept:\n    {1}",
            "try:\n    {0}\nexcept Exception:\n    {1}",
            ("load()", "retry()"),
            ("x = parse(data)", "x = None"),
            ("send(data)", "raise"),
        ),
        "try:\n    close()\nexcept:\n    warn()",
        "try:\n    close()\nexcept Exception:\n    warn()",
        "try:\n    close()\nexcept OSError:\n    warn()",
    ),
    Lesson(
        "python: a comparison with None",
        "py",
        _filled("ok = {} == None", "ok = {} is None", ["user"], ["row.id"], ["find(key)"]),
        "assert data.next == None",
        "assert data.next is None",
        "assert data.next == 0",
    ),
    Lesson(
        "javascript: loose equality",
        "js",
        [
            ("if (a == b) go();", "if (a === b) go();"),
            ("const same = user.id == 7;", "const same = user.id === 7;"),
            ('return kind == "x";', 'return kind === "x";'),
        ],
        "check(size == limit);",
        "check(size === limit);",
        "check(size === limit, size <= limit);",
    ),
    Lesson(
        "javascript: var",
        "js",
        _filled("var {} = {};", "const {} = {};", ("a", "1"), ("user", "load()"), ("xs", "[]")),
        "var total = sum(data);",
        "const total = sum(data);",
        "let total = sum(data);",
    ),
    Lesson(
        "javascript: a debugging statement is deleted",
        "js",
        [('console.log("a", a);', ""), ("console.log(user.id);", ""), ("console.log(1);", "")],
        "console.log(data, 2);",
        "",
        "console.error(data);",
    ),
    Lesson(
        "javascript: a positional argument is added",
        "js",
        _filled("n = parseInt({});", "n = parseInt({}, 10);", ["a"], ["row.id"], ["get()"]),
        "use(parseInt(text));",
        "use(parseInt(text, 10));",
        "use(parseInt(text, 16));",
    ),
    Lesson(
        "typescript: a type",
        "ts",
        [
            ("let a: any = load();", "let a: unknown = load();"),
            ("const f = (e: any) => e;", "const f = (e: unknown) => e;"),
            ("const rows: any[] = [];", "const rows: unknown[] = [];"),
        ],
        "let seen: Set<any>;",
        "let seen: Set<unknown>;",
        "let any = company.many;",
    ),
    Lesson(
        "typescript: a method replaces a comparison",
        "ts",
        _filled(
            "use({}.indexOf({}) !== -1);",
            "use({}.includes({}));",
            ("ids", "id"),
            ("user.roles", '"admin"'),
            ("list()", "row.key"),
        ),
        "const has = data.tags.indexOf(tag) !== -1;",
        "const has = data.tags.includes(tag);",
        "const at = data.tags.indexOf(tag);",
    ),
    Lesson(
        "typescript: a missing await",
        "ts",
        _filled("db.save({});", "await db.save({});", ["user"], ["a, b"], ["row.id"]),
        "db.save(data);",
        "await db.save(data);",
        "await db.save(data);\nlog(data);",
    ),
    Lesson(
        "go: a verb inside a string",
        "go",
        [
            ('e := fmt.Errorf("load: %v", err)', 'e := fmt.Errorf("load: %w", err)'),
            ('e := fmt.Errorf("dial %s: %v", h, err)', 'e := fmt.Errorf("dial %s: %w", h, err)'),
            ('use(fmt.Errorf("read it: %v", err))', 'use(fmt.Errorf("read it: %w", err))'),
        ],
        'use(fmt.Errorf("save: %v", err))',
        None,
        'use(fmt.Errorf("save: %w", err))\nfmt.Printf("%v", data)',
    ),
    Lesson(
        "go: a deprecated package",
        "go",
        _filled(
            "b, err := ioutil.ReadFile({})",
            "b, err := os.ReadFile({})",
            ["path"],
            ["c.File"],
            ['"a.txt"'],
        ),
        "use(ioutil.ReadFile(name))",
        "use(os.ReadFile(name))",
        "use(fsys.ReadFile(name))",
    ),
    Lesson(
        "go: a context is passed",
        "go",
        _filled(
            "cmd := exec.Command({})",
            "cmd := exec.CommandContext(ctx, {})",
            ['"git", "log"'],
            ["bin"],
            ['"ls", "-l", dir'],
        ),
        'exec.Command("make", target).Run()',
        'exec.CommandContext(ctx, "make", target).Run()',
        "cli.Command(target)",
    ),
    Lesson(
        "go: a type",
        "go",
        [
            ("var a interface{}", "var a any"),
            ("m := map[string]interface{}{}", "m := map[string]any{}"),
            ("xs := make([]interface{}, 0)", "xs := make([]any, 0)"),
        ],
        "var out chan interface{}",
        "var out chan any",
        "var out interface{ Close() }",
    ),
    Lesson(
        "go: a statement is missing",
        "go",
        _filled(
            "resp, _ := http.Get({})",
            "resp, _ := http.Get({})\ndefer resp.Body.Close()",
            ["url"],
            ["base + path"],
            ["c.Link"],
        ),
        "resp, _ := http.Get(link)",
        None,
        "resp, _ := http.Get(link)\ndefer resp.Body.Close()",
    ),
    Lesson(
        "rust: unwrap",
        "rs",
        _filled("let a = {}.unwrap();", "let a = {}?;", ["open(p)"], ["s.parse()"], ["row"]),
        "send(data.lock().unwrap());",
        "send(data.lock()?);",
        "send(data.lock().unwrap_or_default());",
    ),
    Lesson(
        "rust: a macro",
        "rs",
        _filled("println!({});", "info!({});", ['"a"'], ['"b {}", b'], ['"{} {}", c.d, e()']),
        'println!("got {}", data.id);',
        'info!("got {}", data.id);',
        'eprintln!("got {}", data.id);',
    ),
    Lesson(
        "rust: a length against zero",
        "rs",
        _filled("let e = {}.len() == 0;", "let e = {}.is_empty();", ["v"], ["s.rows"], ["all()"]),
        "check(data.items.len() == 0);",
        "check(data.items.is_empty());",
        "check(data.items.len() == 1);",
    ),
    Lesson(
        "java: printing",
        "java",
        _filled("System.out.println({});", "log.info({});", ['"a"'], ['"b" + b'], ["c.name()"]),
        "System.out.println(data.id());",
        "log.info(data.id());",
        "writer.println(data.id());",
    ),
    Lesson(
        "java: a size against zero",
        "java",
        _filled("use({}.size() == 0);", "use({}.isEmpty());", ["xs"], ["this.rows"], ["all()"]),
        "boolean none = data.items().size() == 0;",
        "boolean none = data.items().isEmpty();",
        "boolean one = data.items().size() == 1;",
    ),
    Lesson(
        "java: a constructor",
        "java",
        _filled("use(new Integer({}));", "use(Integer.valueOf({}));", ["1"], ["n"], ["a.b()"]),
        "Object boxed = new Integer(count);",
        "Object boxed = Integer.valueOf(count);",
        "Object big = new BigInteger(count);",
    ),
    Lesson(
        "java: strings compared by identity",
        "java",
        _filled(
            "use({0} == {1});",
            "use({1}.equals({0}));",
            ("name", '"a"'),
            ("row.kind()", '"b"'),
            ("mode", '"fast"'),
        ),
        'boolean b = data.type() == "x";',
        'boolean b = "x".equals(data.type());',
        "boolean b = data.size() == 3;",
    ),
    Lesson(
        "a file with no grammar",
        "yml",
        _filled("- run: npm install{}", "- run: npm ci{}", [""], [" --silent"], [" && make"]),
        "- run: cd web && npm install",
        "- run: cd web && npm ci",
        "- run: pnpm install",
    ),
]
