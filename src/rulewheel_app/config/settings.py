"""Settings: flags, then `RULEWHEEL_*` variables, then `rulewheel.yaml`."""

import json
import os
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import ConfigDict, Field, SecretStr, field_validator

from rulewheel.domain.clusters import Thresholds
from rulewheel.domain.rules import Statement
from rulewheel.domain.values import Moment, Name, invalid_as
from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel.measures.standing import Bar
from rulewheel.meta.settings import MetaLoopSettings
from rulewheel.personal_names import PERSONAL_PROJECT
from rulewheel_app.config.destination_settings import DestinationSettings
from rulewheel_app.config.trusted_settings import untrusted_settings
from rulewheel_app.local.hook_settings_copy import DEFAULT_CONTEXT_BUDGET
from rulewheel_app.local.project_homes import home_for, note_name, personal_home
from rulewheel_app.repo.checkout import Checkout, nearest_with

FILE_NAME = "rulewheel.yaml"
_PREFIX = "rulewheel_"
_MISNAMED = "[Rr]ule[Ww]heel.[yY]*[lLt]"
PUBLIC_API = "https://api.github.com"
_LONGEST_WAIT = 30 * 24 * 3600
_PATHS = (
    "home",
    "minilm_folder",
    "kafka_ca_file",
    "kafka_cert_file",
    "kafka_key_file",
    "search_ca_file",
)
SHARED_STORES = ("database_url", "kafka_servers", "search_url", "graph_url", "server_url")
_DEFAULTS = Thresholds()
# What goes off with a setting that is left out, so that no other server takes its place.
_OFF_WITHOUT: dict[str, dict[str, object]] = {
    "model_url": {"model": None},
    "embedder": {"embedder": "none"},
    "embedder_url": {"embedder": "none"},
    "database_url": dict.fromkeys(("kafka_servers", "search_url", "graph_url")),
    "kafka_servers": dict.fromkeys(("search_url", "graph_url")),
}


def _variables() -> dict[str, Any]:
    """Each as text. The case of a name is ignored, and an empty one is unset."""
    given = {name.lower(): value for name, value in os.environ.items() if value}
    return {name: value for name in Settings.model_fields if (value := given.get(_PREFIX + name))}


class Settings(Bar, DestinationSettings):
    """`docs/reference/settings.md` explains each."""

    model_config = ConfigDict(
        validate_default=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        protected_namespaces=(),
    )

    home: Path = Field(default_factory=lambda: user_data_path("rulewheel", appauthor=False))
    project: Name | None = None
    actor: Name | None = None
    team: Name | None = None
    database_url: SecretStr | None = None
    at: Moment | None = None
    batch_size: int = Field(100, ge=1, le=5000)

    similarity: float = Field(_DEFAULTS.similarity, gt=0, le=1)
    min_corrections: int = Field(_DEFAULTS.min_corrections, ge=1, le=1_000_000)
    min_confidence: float = Field(_DEFAULTS.min_confidence, ge=0, lt=1)
    window_days: int = Field(_DEFAULTS.window_days, ge=1, le=36_500)
    sweep_at: time = time(5)
    agents: tuple[Name, ...] = ()

    recurrence_grace_days: int = Field(7, ge=0, le=36_500)
    recurrence_allowlist: dict[Name, Statement] = Field(default_factory=dict)
    meta_loop: MetaLoopSettings = MetaLoopSettings()

    server_url: str | None = Field(None, pattern=r"^https?://\S+$")
    server_token: SecretStr | None = None
    background_drain: bool = True
    context_budget: int = Field(DEFAULT_CONTEXT_BUDGET, ge=0, le=8000)

    github_api_url: str = Field(PUBLIC_API, pattern=r"^https?://[^/?#@\s]+(?:/[^?#\s]*)?$")
    github_token: SecretStr | None = None
    github_webhook_secret: SecretStr | None = None

    kafka_servers: str | None = None
    kafka_security: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    kafka_user: str | None = None
    kafka_password: SecretStr | None = None
    kafka_ca_file: Path | None = None
    kafka_cert_file: Path | None = None
    kafka_key_file: Path | None = None
    kafka_partitions: int = Field(6, ge=1, le=1000)
    kafka_replication: int | None = Field(None, ge=1, le=1000)
    kafka_timeout: float = Field(15, ge=1, le=3600)
    namespace: str = Field("rulewheel", pattern=r"^[a-z][a-z0-9_-]{0,62}$")
    wait_timeout: float = Field(60, gt=0, le=_LONGEST_WAIT)
    metrics_rules: int = Field(2000, ge=0, le=100_000)
    public_metrics: bool = False

    search_url: str | None = None
    search_engine: Literal["elasticsearch", "opensearch"] = "elasticsearch"
    search_user: str | None = None
    search_password: SecretStr | None = None
    search_api_key: SecretStr | None = None
    search_ca_file: Path | None = None
    graph_url: str | None = None
    graph_user: str | None = None
    graph_password: SecretStr | None = None
    graph_database: str | None = None
    graph_refresh: float = Field(60, gt=0, le=_LONGEST_WAIT)

    embedder: str = "minilm"
    embedder_url: str | None = None
    embedder_key: SecretStr | None = None
    minilm_folder: Path | None = None
    model: str | None = None
    model_url: str | None = None
    model_key: SecretStr | None = None
    model_timeout: float = Field(30, gt=0, le=_LONGEST_WAIT)

    def __init__(self, /, **given: Any) -> None:
        super().__init__(**_variables() | given)

    @field_validator("agents", "instructions", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        if not isinstance(value, str) or value.lstrip().startswith("["):
            return cls._from_json(value)
        return [part.strip() for part in value.split(",") if part.strip()]

    @field_validator("destinations", "recurrence_allowlist", mode="before")
    @classmethod
    def _from_json(cls, value: object) -> object:
        try:
            return json.loads(value) if isinstance(value, str) else value
        except (ValueError, RecursionError):
            raise ValueError("must be a list or a mapping; in a variable, that is JSON") from None

    @field_validator("at", mode="before")
    @classmethod
    def _in_utc_unless_said(cls, value: object) -> object:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
        naive = isinstance(moment, datetime) and moment.tzinfo is None
        return moment.replace(tzinfo=UTC) if naive and isinstance(moment, datetime) else moment

    @field_validator("sweep_at", mode="before")
    @classmethod
    def _with_two_digit_hour(cls, value: object) -> object:
        return f"0{value}" if isinstance(value, str) and value[1:2] == ":" else value

    @field_validator("sweep_at")
    @classmethod
    def _in_utc(cls, value: time) -> time:
        moment = datetime.combine(date(2000, 1, 1), value, value.tzinfo or UTC)
        return moment.astimezone(UTC).time()

    @field_validator(*_PATHS)
    @classmethod
    def _absolute(cls, value: Path | None) -> Path | None:
        if "\0" in str(value):
            raise ValueError("holds a NUL: write a Windows path in single quotes")
        try:
            return value and value.expanduser().absolute()
        except RuntimeError as error:
            raise ValueError("starts with a ~ that names no user's home") from error

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(**{name: getattr(self, name) for name in Thresholds.model_fields})

    @property
    def bar(self) -> Bar:
        return Bar(**{name: getattr(self, name) for name in Bar.model_fields})


def load_settings(folder: Path, flags: Mapping[str, object] | None = None) -> Settings:
    """Refuses a file with a setting that needs this person's trust, and lacks it."""
    settings, left_out = load_trusted_settings(folder, flags)
    if left_out:
        raise RulewheelError(asking_for_trust(left_out))
    return settings


def personal_settings(home: str, at: object = None) -> Settings:
    """From the variables alone, and without any that would send something off this machine."""
    own = {"home": Path(personal_home(home)), "project": PERSONAL_PROJECT, "embedder": "none"}
    local = dict.fromkeys((*SHARED_STORES, "model", "team")) | own | {"auto_sync": False}
    return _layered({"at": at} if at else {}, {}, None).model_copy(update=local)


def asking_for_trust(names: Sequence[str]) -> str:
    return f"{FILE_NAME} sets {', '.join(names)}. Read it, and run `rulewheel trust`."


def load_trusted_settings(
    folder: Path, flags: Mapping[str, object] | None = None
) -> tuple[Settings, list[str]]:
    """Without what is not trusted, whose names come second.

    The file is the nearest one at or above `folder`, within its repository.
    """
    file = _nearest_file(folder := folder.resolve())
    written = _read(file) if file else {}
    given: dict[str, Any] = {k: v for k, v in (flags or {}).items() if v is not None}
    settings = _layered(given, written, file)  # a mistake is reported, trusted or not
    if left_out := [name for name in untrusted_settings(written, folder) if name not in given]:
        trusted = {name: value for name, value in written.items() if name not in left_out}
        off = {k: v for name in left_out for k, v in _OFF_WITHOUT.get(name, {}).items()}
        settings = _layered(given, trusted, file).model_copy(update=off)
    if not ("project" in given or os.environ.get("RULEWHEEL_PROJECT")):
        settings = _in_its_home(settings, Checkout(folder), file)
    return settings, left_out


def _in_its_home(settings: Settings, checkout: Checkout, file: Path | None) -> Settings:
    """For a project that only the repository's files name."""
    if file is None or file.parent == Path(checkout.top):
        note_name(str(settings.home), checkout, settings.project)
    home = Path(home_for(str(settings.home), checkout, settings.project))
    apart = {"home": home} | dict.fromkeys(SHARED_STORES)
    return settings if home == settings.home else settings.model_copy(update=apart)


def _layered(given: dict[str, Any], written: dict[str, Any], file: Path | None) -> Settings:
    places = f"RULEWHEEL_* variables or {file}" if file else "RULEWHEEL_* variables"
    with invalid_as(WrongCallError, f"a setting is wrong, in flags, {places}: "):
        return Settings(**written | _variables() | given)


def written_settings(folder: Path) -> dict[str, Any]:
    """What the file alone says. It comes with the repository, so it may be a stranger's."""
    file = _nearest_file(folder)
    return _read(file) if file else {}


def _nearest_file(folder: Path) -> Path | None:
    place = nearest_with(folder, FILE_NAME, ".git")
    if place and (file := Path(place, FILE_NAME)).is_file():
        return file
    for other in Path(place or folder).glob(_MISNAMED):
        if _holds_settings(other):
            raise WrongCallError(f"{other} holds settings. Rename it {FILE_NAME}, or none counts")
    return None


def _holds_settings(file: Path) -> bool:
    try:
        return bool(_read(file))
    except (WrongCallError, OSError):
        return False


def _read(file: Path) -> dict[str, Any]:
    from rulewheel_app.config.yaml_file import name_of, read_mapping  # slow to load

    values: dict[str, Any] = {}
    for key, value in read_mapping(file).items():
        name = name_of(key)
        if name not in Settings.model_fields:
            near = "".join(
                f"; did you mean {n}?" for n in get_close_matches(name, Settings.model_fields, 1)
            )
            raise WrongCallError(f"{file}: there is no setting {key!r}{near}")
        if value != "":
            values[name] = _beside(file, value) if name in _PATHS else value
    if isinstance(written := values.get("meta_loop"), dict):
        meta = values["meta_loop"] = {name_of(key): value for key, value in written.items()}
        meta["folder"] = _beside(file, meta.get("folder", ""))  # where its rules are imported from
    return values


def _beside(file: Path, path: object) -> object:
    if not isinstance(path, str) or "\0" in path:
        return path
    # `Path.expanduser` would raise for a user that is unknown. The setting's own check says that.
    path = os.path.expanduser(path)  # noqa: PTH111
    return path if path.startswith("~") else str(file.parent / path)
