"""An edit as a sparse unit vector.

`-name:print` was removed, `+keyword:with` was added, and `@name:range` is where.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from rulewheel.learning.splitting.bindings import renamed_binding, unused_binding
from rulewheel.learning.splitting.delta import Delta, leaves_of
from rulewheel.learning.splitting.tokens import (
    SELVES,
    WEIGHTS,
    Token,
    WordRole,
    leaf_tokens,
    role_of,
    text_tokens,
    token,
)
from rulewheel.syntax.kinds import is_block, is_constant
from rulewheel.syntax.node_sorts import sort_of
from rulewheel.syntax.tree import Node

Features = dict[str, float]

# What is nested in brackets is more often a statement's data than its point.
_NESTED = 0.45
_MOST_NESTED = 0.55
_MINOR = 0.4
_MOST_FEATURES = 40
# A lesson about `==` is nearly always one about `!=` too.
_PAIRS = ("==/!=", "===/!==", "true/false", "and/or", "&&/||", "else/elif")
_MIRRORS = {word: pair for pair in _PAIRS for word in pair.split("/")}
_VALUE_ROLES = {WordRole.NUMBER, WordRole.VARIABLE, WordRole.TEXT, WordRole.PUNCTUATION}
_NEGATIONS = frozenset({"not", "!", "not_operator"})


def code_features(delta: Delta) -> Features:
    change = delta.change
    if features := _of_declaration(delta):
        return unit(features)
    # In `[x for x in xs]`, any name would have done. In a renaming, the names are the point.
    renames = all(n.named for n in leaves_of(delta.removed + delta.added))
    old_own = set() if renames else own_names(change.old, change.new, change.old_parent)
    new_own = set() if renames else own_names(change.new, change.old, change.new_parent)
    old = _code_tokens(delta.removed, old_own, change.old_parent)
    new = _code_tokens(delta.added, new_own, change.new_parent)
    features = _surplus(old, new) or _reordered(delta)
    return unit(features | _places(delta, features))


def _of_declaration(delta: Delta) -> Features:
    if unused := unused_binding(delta):
        where = "import" if unused.is_import else unused.declaration.kind
        where += " of several" * bool(unused.path and not unused.has_own_scope)
        return {f"-{WordRole.KIND}:unused name": 1.0, f"@{WordRole.KIND}:{where}": 1.0}
    if renamed := renamed_binding(delta):
        # Many names give way to one that is agreed. That one gives way to many says little.
        return {
            f"+{WordRole.VARIABLE}:{delta.change.new[0].text}": 1.0,
            f"-{WordRole.VARIABLE}:{renamed.name.text}": 0.5,
            f"@{WordRole.KIND}:{renamed.declaration.kind}": 0.6,
        }
    return {}


def text_features(before: str, after: str) -> Features:
    """For text that has no syntax tree."""
    return unit(_surplus(list(text_tokens(before)), list(text_tokens(after))))


def unit(features: Features) -> Features:
    heaviest = sorted(features.items(), key=lambda item: (-item[1], item[0]))[:_MOST_FEATURES]
    norm = math.hypot(*(weight for _, weight in heaviest))
    return {name[:80].replace("\0", ""): round(weight / norm, 4) for name, weight in heaviest}


def texts_of(features: Iterable[str], sign: str, *roles: WordRole) -> list[str]:
    """The tokens of one sign and of these roles."""
    prefixes = tuple(f"{sign}{role}:" for role in roles)
    return [name.partition(":")[2] for name in features if name.startswith(prefixes)]


def _surplus(old: list[Token], new: list[Token]) -> Features:
    """Tokens cancel by their text, since a name may move into a string or out of one."""
    balance = Counter((t.text, t.role is WordRole.KIND) for t in new)
    balance.subtract((t.text, t.role is WordRole.KIND) for t in old)
    features: Features = {}
    for sign, side, direction in (("-", old, -1), ("+", new, 1)):
        for text, role, weight in side:
            if balance[text, role is WordRole.KIND] * direction > 0:
                name = f"{sign}{role}:{text}"
                features[name] = max(weight, features.get(name, 0))
    return features


def own_names(run: list[Node], other: list[Node], top: Node) -> set[str]:
    """Names that link two places in the run, and those of the definitions around it."""
    leaves = [leaf for node in run for leaf in node.leaves()]
    uses = Counter(leaf.text for leaf in leaves)
    staying = {leaf.text for node in other for leaf in node.leaves()}
    linking = {
        leaf.text
        for leaf in leaves
        if uses[leaf.text] > 1 and (role_of(leaf) is WordRole.VARIABLE or leaf.text in staying)
    }
    definitions = [n for n in top.lineage() if n.is_statement and n is not top]
    return (linking - SELVES) | {name.text() for n in definitions if (name := n.raw.field("name"))}


def _code_tokens(nodes: list[Node], own_names: set[str], top: Node) -> list[Token]:
    words = [leaf for leaf in leaves_of(nodes) if leaf.named or leaf.text[0].isalpha()]
    outer: list[Token] = []
    nested: list[Token] = []
    for node in nodes:
        damping = _damping(node, top)
        tokens = outer if damping == 1 else nested
        if node.children:
            tokens += [] if _is_packaging(node) else [token(node.kind, WordRole.KIND, damping)]
        elif node.text in own_names and role_of(node) in (WordRole.NAME, WordRole.VARIABLE):
            tokens.append(token("own name", WordRole.KIND, damping))
        elif role_of(node) is WordRole.VARIABLE and len(words) == 1:
            tokens.append(token(node.text, WordRole.VARIABLE, 2))  # it is all the edit is about
        else:
            tokens += leaf_tokens(node, damping)
    # However long the arguments are, they must not drown the call.
    bulk = math.hypot(*(one.weight for one in set(nested)))
    share = min(1.0, _MOST_NESTED / bulk) if outer and bulk else 1.0
    outer += [one._replace(weight=one.weight * share) for one in nested]
    return [variant for one in outer for variant in _with_mirror(one)]


def _with_mirror(one: Token) -> Iterator[Token]:
    mirror = _MIRRORS.get(one.text.lower()) if one.role is not WordRole.TEXT else None
    if mirror:
        yield Token(mirror, WordRole.KIND, one.weight)
    minor = mirror or (one.text in _NEGATIONS and one.role is not WordRole.TEXT)
    yield one._replace(weight=one.weight * _MINOR) if minor else one


def _is_packaging(node: Node) -> bool:
    """Such a node comes and goes with another, which already counts."""
    if not node.named or is_block(node.kind) or node.is_arguments:
        return True
    wrapper = node.kind in {"expression_statement", "parenthesized_expression", "ERROR"}
    return wrapper or node.kind.endswith("_clause")


def _damping(node: Node, top: Node) -> float:
    between = [n for n in node.lineage() if top.depth < n.depth < node.depth]
    nested = sum(n.is_bracketed or is_block(n.kind) for n in between)
    labelled = sum(n.children[0].is_label and node.start > n.children[0].end for n in between)
    return _NESTED ** (nested + labelled)


def _reordered(delta: Delta) -> Features:
    """Nothing came or went, so all there is to say is what now stands first."""
    holder = delta.change.old_parent
    if (
        not (any(n.named for n in delta.added) or holder.is_bracketed or is_block(holder.kind))
        and len(delta.kept) == 2
    ):
        return {f"~{WordRole.KIND}:operands of {holder.kind}": 1.0}
    firsts = [run[0] for run in (delta.change.old, delta.change.new) if run]
    return {f"~{WordRole.KIND}:{i} {node.kind}": _MINOR for i, node in enumerate(firsts)}


def _places(delta: Delta, features: Features) -> Features:
    """The less a change says by itself, the more it matters where it was made."""
    change, holder = delta.change, delta.change.old_parent
    if is_block(holder.kind):
        kinds = {sort_of(n.kind) for n in change.old} & {sort_of(n.kind) for n in change.new}
        return {
            f"@{WordRole.KIND}:{k}": WEIGHTS[WordRole.KEYWORD]
            for k in kinds - {"expression_statement"}
        }
    if change.old and change.new and not _changes_a_value(delta, features):
        return {}
    named = any(weight >= WEIGHTS[WordRole.NAME] for weight in features.values())
    weight = (_MINOR if named else 1.0) * min(1.0, 2 * math.hypot(*features.values()))
    places = {f"@{WordRole.KIND}:{holder.kind}": weight * _MINOR}
    if holder.children and holder.children[0].is_label and holder.parent:
        places[f"@{WordRole.NAME}:{holder.children[0].text}"] = weight
        holder, weight = holder.parent, weight * _MINOR
    if holder.callee and holder.parent and not is_block(holder.parent.children[-1].kind):
        places[f"@{WordRole.NAME}:{holder.callee.leaves()[-1].text}"] = weight
    return places


def _changes_a_value(delta: Delta, features: Features) -> bool:
    """`False` for `True`, or one number, variable or wording for another, or a new order."""
    touched = delta.removed + delta.added
    if touched and all(is_constant(node.kind) for node in touched):
        return True
    roles = {name[1:].partition(":")[0] for name in features if name[0] != "~"}
    return roles != {WordRole.PUNCTUATION} and roles <= _VALUE_ROLES
