"""Links between rules."""

from collections.abc import Collection

from rulewheel.domain.links import Link
from rulewheel_projections.sql.schema import links
from rulewheel_projections.sql.state.rows import Rows, Where


class Links(Rows):
    """Lists are in order of rule, relation and target."""

    table = links

    def all(self) -> list[Link]:
        return self._where()

    def touching(self, rule_id: str) -> list[Link]:
        return self._where((links.c.rule_id == rule_id) | (links.c.target_id == rule_id))

    def leaving(self, rule_ids: Collection[str]) -> list[Link]:
        return self._where(links.c.rule_id.in_(rule_ids))

    def like(self, link: Link) -> Link | None:
        """The one of that relation between those rules."""
        return next(iter(self._where(*_same(link))), None)

    def put(self, link: Link) -> None:
        self._put(_keys(link), actor=link.actor, reason=link.reason)

    def remove(self, link: Link) -> None:
        self._delete(*_same(link))

    def _where(self, *where: Where) -> list[Link]:
        query = self._select(links).where(*where).order_by(*links.primary_key)
        return [Link.model_validate(dict(row)) for row in self._run(query).mappings()]


def _keys(link: Link) -> dict[str, str]:
    return {"rule_id": link.rule_id, "relation": link.relation.value, "target_id": link.target_id}


def _same(link: Link) -> list[Where]:
    return [links.c[name] == value for name, value in _keys(link).items()]
