"""Whether the fixes that the checks offer parse, by the language's own parser."""

from collections import defaultdict

from make_corpus import Edit, apply_edits

from rulewheel.checks.fixes.add_imports import with_imports
from rulewheel.checks.kinds.table import check_from
from rulewheel.syntax.source import Source


def try_fixes(unseen, proposals, findings, parses):
    """The number of fixes offered, and those that do not parse, each as its path and line."""
    checks = {p["id"]: check_from(p["check"]) for p in proposals}
    flagged = defaultdict(set)
    for finding in findings:
        flagged[finding["path"]].add(finding["proposal_id"])
    offered, broken = 0, []
    for path, ids in flagged.items():
        source = Source.of_file(path, (unseen / path).read_text(encoding="utf-8"))
        for key in sorted(ids):
            fixes = [f for hit in checks[key].find(source) if (f := hit.fix())]
            offered += len(fixes)
            # One parse clears a whole batch. Only a batch that fails is tried one by one.
            doubtful = [f for b in _apart(fixes) if not parses(_fixed(source, b)) for f in b]
            broken += [
                (path, source.position(fix.start)[0])
                for fix in doubtful
                if not parses(_fixed(source, [fix]))
            ]
    return offered, broken


def _apart(fixes):
    batches = []
    for fix in sorted(fixes, key=lambda fix: fix.start):
        if batch := next((b for b in batches if b[-1].end <= fix.start), None):
            batch.append(fix)
        else:
            batches.append([fix])
    return batches


def _fixed(source, fixes):
    text = apply_edits(source.text, [Edit(fix.start, fix.end, fix.text) for fix in fixes])
    imports = [statement for fix in fixes for statement in fix.imports]
    return with_imports(Source(text, source.language), imports).text
