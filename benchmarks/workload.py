"""Seeded corrections of a large team: thousands of lessons, a few common and most of them rare.

The code and the names are those of Python's standard library. Each mistake is made in another of
its functions, with that function's variables. Three corrections in ten teach nothing.
"""

import ast
import random
import re
import sysconfig
import textwrap
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import accumulate
from keyword import iskeyword
from pathlib import Path

from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.command import CommandCheck
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.domain.rules import Example, RuleContent

START = datetime(2025, 3, 1, tzinfo=UTC)
WINDOW = timedelta(days=14)
CORRECTIONS_TO_A_LESSON = 12
ONE_OFFS = 0.3

# `a` to `d` are the lesson's names. `x` and `y` are whatever variables are at hand.
CODE = [
    ("{x} = {a}.{b}({y})", "{x} = {a}.{c}({y})"),
    ("{a}.{b}({x}, {y})", "{c}.{d}({x}, {y})"),
    ("{x} = {a}.{b}({y})", "{x} = {a}.{b}({y}, {c}=True)"),
    ("{x}.{b}({y}, {c}=False)", "{x}.{b}({y})"),
    ("{x} = {a}({y})", "{x} = {c}({y})"),
    ("{x} = {y}.{a}", "{x} = {y}.{c}()"),
    ("{x} = {a}({b}({y}))", "{x} = {c}.{d}({y})"),
    ("{x}.{a}({b}.{c})", "{x}.{a}({b}.{d})"),
]
SAID = [
    ("Never {a} the {b} {c} in a {d}.", "Don't {a} the {b} {c} in a {d}"),
    ("Always {a} the {b} before the {c} {d}.", "You forgot to {a} the {b} before the {c} {d}"),
    ("Keep each {a} {b} out of the {c} {d}.", "Again, keep the {a} {b} out of the {c} {d}"),
]
TYPESCRIPT = "export function {name}({y}: Input) {{\n  let {x};\n  {line};\n  return {x};\n}}\n"


@dataclass(frozen=True)
class Function:
    """Another statement may go before line `place`."""

    path: str
    name: str
    lines: list[str]
    place: int
    variables: list[str]

    def holding(self, statement):
        return "".join([*self.lines[: self.place], f"    {statement}\n", *self.lines[self.place :]])


@dataclass(frozen=True)
class Library:
    functions: list[Function]
    statements: list[str]
    names: list[str]
    words: list[str]


@cache
def library():
    top, functions, statements, names = Path(sysconfig.get_path("stdlib")), [], set(), set()
    packages = ("asyncio", "email", "http", "logging", "unittest", "urllib", "multiprocessing")
    for file in sorted([*top.glob("*.py"), *(f for p in packages for f in top.glob(f"{p}/*.py"))]):
        text = file.read_text(encoding="utf-8")
        lines = text.splitlines(keepends=True)
        names.update(re.findall(r"\.([a-z][a-z_]{3,20})\(", text))
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.FunctionDef) and 5 <= node.end_lineno - node.lineno <= 40:
                code = textwrap.dedent("".join(lines[node.lineno - 1 : node.end_lineno]))
                own, place = code.splitlines(keepends=True), node.body[-1].lineno - node.lineno
                variables = sorted({one.arg for one in node.args.args} - {"self", "cls"})
                if (
                    len(variables) > 1
                    and re.match("def", own[0])
                    and re.match(r" {4}\w", own[place])
                ):
                    path = file.relative_to(top).as_posix()
                    functions.append(Function(path, node.name, own, place, variables))
            elif isinstance(node, ast.Assign | ast.Expr) and node.lineno == node.end_lineno:
                statements.add(ast.unparse(node))
    usable = sorted(name for name in names if not iskeyword(name))
    words = sorted({word for name in usable for word in name.split("_") if len(word) > 3})
    return Library(functions, sorted(statements), usable, words)


def corrections(count, lessons=None, seed=0, start=START):
    """Rows for `ingest`, all within one window. Every seed has the same lessons."""
    lessons = lessons or max(1, count // CORRECTIONS_TO_A_LESSON)
    rng, weights = random.Random(seed), list(accumulate(n**-0.7 for n in range(1, lessons + 1)))
    for number in range(count):
        (lesson,) = rng.choices(range(lessons), cum_weights=weights)
        yield (one_off(rng) if rng.random() < ONE_OFFS else instance_of(lesson, rng)) | {
            "id": f"c{seed}-{number}",
            "repo": f"repo-{rng.randrange(50)}",
            "author": f"developer-{rng.randrange(2000)}",
            "occurred_at": (start + WINDOW * number / count).isoformat(),
        }


def instance_of(lesson, rng):
    """Of ten lessons, six are in Python, two in TypeScript, one is said and one is a command."""
    own, known, kind = random.Random(f"lesson {lesson}"), library(), lesson % 10
    if kind == 3:
        return {"text": rng.choice(own.choice(SAID)).format(**named(own, known.words))}
    if kind == 7:
        a, b, c, _ = own.sample(known.words, 4)
        return {"original": f"make {a}-{b}", "corrected": f"just {c}-{b}"}
    function = rng.choice(known.functions)
    x, y = rng.sample(function.variables, 2)
    names = named(own, known.names) | {"x": x, "y": y}
    lines = [line.format(**names) for line in own.choice(CODE)]
    if kind in (4, 8):
        lines = list(map(in_typescript, lines))
        texts = [TYPESCRIPT.format(name=function.name, x=x, y=y, line=line) for line in lines]
        return change(f"web/{function.path.removesuffix('.py')}.ts", *texts)
    return change(f"src/{function.path}", *map(function.holding, lines))


def in_typescript(line):
    return re.sub(r"(\w+)=(\w+)", lambda m: f"{{ {m[1]}: {m[2].lower()} }}", line)


def rule_of(lesson):
    """Of the form that its corrections would teach. To learn one takes about 20 corrections."""
    own, known, kind = random.Random(f"lesson {lesson}"), library(), lesson % 10
    if kind == 3:
        said = own.choice(SAID)[0].format(**named(own, known.words))
        return RuleContent(statement=said, check=Guidance())
    if kind == 7:
        old, new = instance_of(lesson, own).values()
        return RuleContent(
            statement=f"Use `{new}` instead of `{old}`.",
            check=CommandCheck(old, new),
            examples=[Example(wrong=old, right=new)],
        )
    names, forms = named(own, known.names), own.choice(CODE)
    language, suffix = ("typescript", ".ts") if kind in (4, 8) else ("python", ".py")

    def sides(x, y):
        lines = (form.format(**names, x=x, y=y) for form in forms)
        return list(map(in_typescript, lines) if suffix == ".ts" else lines)

    pattern, fix = (side.removeprefix("$A = ") for side in sides("$A", "$B"))
    examples = [
        Example(path=one.path.removesuffix(".py") + suffix, wrong=wrong, right=right)
        for one in own.sample(known.functions, 3)
        for wrong, right in [sides(*one.variables[:2])]
    ]
    return RuleContent(
        statement=f"Use `{fix}` instead of `{pattern}`.",
        scope=[f"*{suffix}"],
        check=CodeCheck((SyntaxRule(language, {"pattern": pattern}, fix=fix),)),
        examples=examples,
    )


def one_off(rng):
    """A remark in passing, or a real statement that is replaced, renamed or added."""
    known, kind = library(), rng.random()
    if kind < 0.2:
        said = "No, the {a} {b} is the {c} one, not that {d}"
        return {"text": said.format(**named(rng, known.words))}
    function, (old, new) = rng.choice(known.functions), rng.sample(known.statements, 2)
    if kind < 0.6 and (words := re.findall(r"\b[a-z_]\w{2,}\b(?!['\"])", old)):
        new = re.sub(rf"\b{rng.choice(words)}\b", f"{rng.choice(known.words)}_id", old)
    before = function.holding(old) if kind < 0.85 else "".join(function.lines)
    return change(f"src/{function.path}", before, function.holding(new))


def named(rng, names):
    return dict(zip("abcd", rng.sample(names, 4), strict=True))


def change(path, before, after):
    return {"path": path, "before": before, "after": after}
