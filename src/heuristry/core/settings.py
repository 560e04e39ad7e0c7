"""A run's settings as typed values. `runs.settings` makes them from what a user gives."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, cast
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

OPENAI_URL = "https://api.openai.com/v1"
Route = Literal["http", "local", "command", "folder"]  # How a model is reached.


def route_of(name: str) -> Route:
    kind, colon, _ = name.partition(":")
    if kind == "local" or (colon and kind in ("command", "folder")):
        return cast(Route, kind)
    return "http"


class Section(BaseModel):
    """A group of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ModelSettings(Section, coerce_numbers_to_str=True):
    """The `model.*` section. It names the key's variable, and never holds the key."""

    name: str = Field(min_length=1)
    base_url: str | None = None
    key_env: str = Field("OPENAI_API_KEY", pattern=r"^[A-Z_][A-Z0-9_]{0,63}$")
    temperature: float = Field(1.0, ge=0, le=2)
    max_tokens: int = Field(16384, ge=1, le=10**7)
    reasoning_effort: str | None = None
    brevity: int = Field(0, ge=0, le=3)
    timeout: float = Field(900, gt=0)
    retries: int = Field(8, ge=0, le=1000)
    patient: bool = False
    concurrency: int = Field(64, ge=1, le=1000)
    rate: float | None = Field(None, gt=0)
    input_price: float | None = Field(None, ge=0)
    output_price: float | None = Field(None, ge=0)
    weight: float = Field(1, ge=0)  # Of a member of an ensemble.

    @property
    def route(self) -> Route:
        return route_of(self.name)

    @property
    def argument(self) -> str:
        """What follows the route in the name: the command, the folder or the weights."""
        return self.name.partition(":")[2]

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """In USD, if the model has a price."""
        if self.input_price is None or self.output_price is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must be an http:// or https:// address")
        if parts.username or parts.password or parts.query:
            raise ValueError("it is stored with the run, so it may hold no password or query")
        return url.rstrip("/")

    @model_validator(mode="after")
    def _both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("set both input_price and output_price, in USD a million tokens")
        return self


class TopLevel(Section):
    """The settings outside any section. All but the seed can change when a run resumes."""

    budget: int = Field(50, ge=1, le=10**7)
    tune: int = Field(0, ge=0, le=10_000)
    max_cost: float | None = Field(None, ge=0)
    max_time: float | None = Field(None, gt=0)
    patience: int = Field(0, ge=0, le=10**7)
    target: float | None = None
    beat: float | None = None
    seed: int = Field(0, ge=0, lt=2**63)
    sandbox: Literal["on", "off"] = "on"
    dask: Annotated[str | None, BeforeValidator(lambda it: None if it == "off" else it)] = None


class OwnMethod(Section):
    """A user's method. One that was not given as a file is also `pickled`, in base 64."""

    file: str
    source: str
    pickled: str | None = None


class Settings(TopLevel):
    """All that a run records. The method and the task each parse their own section."""

    method: dict[str, Any]
    task: dict[str, Any]
    models: dict[str, ModelSettings]  # By role, or in an ensemble by `role/member`.
    given: dict[str, Any]  # The user's own `model.*` and `roles.*` keys, which a resume builds on.
    endpoint: str  # Where a model is called if it names no server.
    own_method: OwnMethod | None = None
    prompts: dict[str, str] = {}  # The user's templates, by the names of those that they replace.

    def models_of(self, role: str) -> dict[str, ModelSettings]:
        return {key: m for key, m in sorted(self.models.items()) if key.partition("/")[0] == role}

    def amended(self, changes: Mapping[str, Any]) -> Self:
        return self.model_validate({**dict(self), **changes})

    def changes_from(self, old: Self) -> dict[str, Any]:
        """The settings that differ, in their stored form."""
        before = old.model_dump()
        return {key: value for key, value in self.model_dump().items() if value != before[key]}
