"""Which model a role calls, how, and at what price."""

from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

OPENAI_URL = "https://api.openai.com/v1"


class ModelSettings(BaseModel):
    """The `model.*` section. It names the key's variable, and never holds the key."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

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


def is_local(name: str) -> bool:
    return name == "local" or name.startswith("local:")


def completed(model: ModelSettings, default_url: str) -> ModelSettings:
    """The settings with the endpoint, prices and defaults that the model's name implies."""
    if is_local(model.name):
        small = {"max_tokens": 800, "brevity": 1, "temperature": 0.8}
        given = model.model_dump(exclude_unset=True)
        free = {"base_url": None, "input_price": 0.0, "output_price": 0.0}
        return ModelSettings.model_validate(small | given | free)
    endpoint = {"base_url": model.base_url or default_url}
    model = ModelSettings.model_validate(model.model_dump() | endpoint)
    return model if model.input_price is not None else model.model_copy(update=_prices(model))


def _prices(model: ModelSettings) -> dict[str, float]:
    """List prices: the endpoint's own if it is a known provider, else the model's maker's."""
    from genai_prices import Usage, calc_price

    usage = Usage(input_tokens=1000, output_tokens=1000)
    for provider in model.base_url, None:
        try:
            price = calc_price(usage, model.name, provider_api_url=provider)
        except LookupError:
            continue
        return {
            "input_price": float(price.input_price * 1000),
            "output_price": float(price.output_price * 1000),
        }
    return {}
