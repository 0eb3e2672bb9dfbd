"""As make_corpus.py, for JavaScript: npm packages, with ESLint as the oracle.

It needs node and npm. The packages are only read, never installed or run.
"""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from make_corpus import WORD, CorpusError, Diagnostic, Edit, Oracle, main

ESLINT = Path(__file__).parent / "eslint"
_BUILT = {"dist", "build", "browser", "umd", "node_modules", "fixtures"}
_LONGEST_LINE = 300


def npm(*arguments, cwd):
    cwd.mkdir(parents=True, exist_ok=True)
    command = ["npm", *arguments, "--ignore-scripts", "--no-audit", "--no-fund"]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CorpusError(f"npm failed: {done.stderr.strip()[-800:]}")


def fetch_tarball(pin, cache):
    folder = cache / f"npm-{pin}"
    if not any(folder.glob("*.tgz")):
        npm("pack", pin.replace("==", "@"), cwd=folder)
    return min(folder.glob("*.tgz"))


def read_tarball(tarball):
    """Files that people wrote. ASCII only, so that both languages count characters alike."""
    with tarfile.open(tarball) as archive:
        files = {
            member.name.partition("/")[2]: archive.extractfile(member).read()
            for member in archive
            if member.isfile() and member.name.endswith(".js")
        }
    for name, content in sorted(files.items()):
        minified = max(map(len, content.split(b"\n"))) > _LONGEST_LINE
        if content.isascii() and not minified and _BUILT.isdisjoint(name.split("/")):
            yield name, content


class Eslint:
    def __init__(self, cache):
        folder = cache / "eslint"
        shutil.copytree(ESLINT, folder, dirs_exist_ok=True)
        if not (folder / "node_modules").exists():
            npm("install", cwd=folder)
        command, pipe = ["node", "oracle.cjs"], subprocess.PIPE
        self._node = subprocess.Popen(command, cwd=folder, text=True, stdin=pipe, stdout=pipe)

    def _ask(self, **question):
        print(json.dumps(question), file=self._node.stdin, flush=True)
        return json.loads(self._node.stdout.readline())

    def tree(self, text):
        return self._ask(text=text)

    def parses(self, text):
        return self._ask(text=text, rules=[]) is not None

    def lint(self, files, codes):
        return sorted(
            Diagnostic(
                path,
                found["line"],
                found.get("endLine", found["line"]),
                found["ruleId"],
                (Edit(fix["range"][0], fix["range"][1], fix["text"]),) if fix else (),
            )
            for path, text in files.items()
            for found in self._ask(text=text, rules=list(codes))
            if found["ruleId"] in codes
            for fix in [found.get("fix")]
        )


def nodes(tree, kind):
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict) and node.get("type") == kind:
            yield node
        inner = node.values() if isinstance(node, dict) else node
        waiting += [one for one in inner if isinstance(one, dict | list)]


def segment(source, node):
    return source.text[node["start"] : node["end"]]


def replace(node, content):
    return Edit(node["start"], node["end"], content)


def change_number(source, tree, rng):
    for node in nodes(tree, "Literal"):
        if type(node["value"]) is int:
            yield [replace(node, str(node["value"] + rng.randint(1, 60)))]


def change_string(source, tree, rng):
    words = WORD.findall(source.text)
    for call in nodes(tree, "CallExpression"):
        for node in call["arguments"]:
            if node["type"] == "Literal" and WORD.search(text := segment(source, node)):
                yield [replace(node, WORD.sub(rng.choice(words), text, count=1))]


def rename_local(source, tree, rng):
    words = WORD.findall(source.text) or ["value"]
    for function in nodes(tree, "FunctionDeclaration"):
        declared = {one["id"].get("name") for one in nodes(function, "VariableDeclarator")}
        for old in sorted(declared - {None}):
            new = f"{rng.choice(words)}_{old}"
            uses = {replace(n, new) for n in nodes(function, "Identifier") if n["name"] == old}
            yield sorted(uses)


def reword_comment(source, tree, rng):
    words = WORD.findall(source.text)
    for comment in tree["comments"]:
        # The first lines are skipped: licence headers repeat from file to file.
        if source.text.count("\n", 0, comment["start"]) >= 20 and WORD.search(comment["value"]):
            text = WORD.sub(lambda _: rng.choice(words), segment(source, comment), count=2)
            yield [replace(comment, text)]


def swap_arguments(source, tree, rng):
    for call in nodes(tree, "CallExpression"):
        if len(call["arguments"]) >= 2:
            a, b = call["arguments"][:2]
            yield [replace(a, segment(source, b)), replace(b, segment(source, a))]


def drop_call(source, tree, rng):
    for block in nodes(tree, "BlockStatement"):
        for node in block["body"]:
            if node["type"] == "ExpressionStatement" and "callee" in node["expression"]:
                margin, end = source.text.rfind("\n", 0, node["start"]) + 1, node["end"]
                if not source.text[margin : node["start"]].strip() and source.text[end] == "\n":
                    yield [Edit(margin, end + 1, "")]


NOISE = (change_number, change_string, rename_local, reword_comment, swap_arguments, drop_call)


def eslint_oracle(cache):
    eslint = Eslint(cache)
    versions = json.loads((ESLINT / "package.json").read_text())["dependencies"]
    return Oracle(
        versions, fetch_tarball, read_tarball, eslint.lint, eslint.parses, eslint.tree, NOISE
    )


if __name__ == "__main__":
    sys.exit(main(eslint_oracle))
