"""The kinds of value that settings take, and the base of every section.

Values arrive as the text that was typed, so each field decides what its text means.
"""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError, core_schema

from mlfigs import limits
from mlfigs.errors import InputError, Key, shortened, suggestion
from mlfigs.inputs.numbers import plain, typed_number
from mlfigs.locales import LANGUAGES


@dataclass(frozen=True)
class Number:
    """A finite number in a range, or one of a few words."""

    low: float = -limits.MAGNITUDE
    high: float = limits.MAGNITUDE
    whole: bool = False
    above: bool = False
    words: tuple[str, ...] = ()
    why: str = ""

    @property
    def phrase(self) -> str:
        low, high = (f"{end:,}" if abs(end) < 1e10 else f"{end:g}" for end in (self.low, self.high))
        span = f"above {low}, up to {high}" if self.above else f"from {low} to {high}"
        if self.high == math.inf:
            span = f"above {low}"
        number = f"{'a whole number' if self.whole else 'a number'} {span}"
        return " or ".join([*self.words, number])

    def parse(self, value: Any, handler: Callable[[Any], Any]) -> Any:
        if keyword(value) in self.words:
            return keyword(value)
        number: Any = typed_number(value) if isinstance(value, str) else value
        if (
            type(number) in (int, float)
            and self.low <= number <= self.high
            and math.isfinite(number)
            and not (self.above and number == self.low)
            and not (self.whole and number % 1)
        ):
            return int(number) if self.whole else float(number)
        why = f" ({self.why})" if self.why else ""
        raise ValueError(f"must be {self.phrase}{why}, not {shown(value)}")

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.no_info_wrap_validator_function(self.parse, handler(source))

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        bounds = {"exclusiveMinimum" if self.above else "minimum": self.low}
        if self.high < math.inf:
            bounds["maximum"] = self.high
        return handler(schema) | bounds | {"x-accepts": self.phrase}


def keyword(value: Any) -> Any:
    return plain(value).casefold() if isinstance(value, str) else value


def shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "a mapping"
    return "an empty value" if value in (None, "") else shortened(str(value))


def _as_set(value: Any) -> Any:
    """A word or a list of words as a list without repeats: `png` becomes `[png]`."""
    words = [keyword(word) for word in (value if isinstance(value, list) else [value])]
    return [word for at, word in enumerate(words) if word not in words[:at]]


def as_text(value: Any) -> Any:
    if type(value) in (int, float):
        return str(value)
    return unicodedata.normalize("NFC", value).strip() if isinstance(value, str) else value


def _as_name(value: Any) -> Any:
    if isinstance(value, list) and len(value) > 1:
        raise ValueError(f"takes one name, not a list of {len(value)}")
    return as_text(value)


def _in_every_language(value: Any) -> Any:
    return value if isinstance(value, dict) else dict.fromkeys(LANGUAGES, value)


Keyword = BeforeValidator(keyword)
Keywords = BeforeValidator(_as_set)
Flag = Annotated[bool, Keyword]
Seed = Annotated[int, Number(0, 2**32 - 1, whole=True)]
Coordinate = Annotated[float, Number()]
Spread = Annotated[float, Number(0, 10**12)]
LanguageName: Any = Literal[LANGUAGES]
Language = Annotated[LanguageName, Keyword]
BoundedText = Annotated[str, Field(max_length=limits.TEXT_LENGTH), BeforeValidator(as_text)]
Name = Annotated[str, Field(min_length=1, max_length=limits.TEXT_LENGTH), BeforeValidator(_as_name)]
Translated = Annotated[
    dict[Language, BoundedText],
    BeforeValidator(
        _in_every_language, json_schema_input_type=BoundedText | dict[Language, BoundedText]
    ),
]


class Section(BaseModel):
    """A mapping with known keys, whose errors say what is wrong and how to fix it.

    The string under a field describes it in the schema. A validator points at a key below its
    own by raising `InputError(message, *key)`.
    """

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        serialize_by_alias=True,
    )

    def check(self) -> None:
        """Raise InputError where keys that are each valid do not go together."""

    @model_validator(mode="wrap")
    @classmethod
    def _explain_errors(cls, data: Any, handler: Callable[[Any], Self]) -> Self:
        # Before 2.14, pydantic leaves a nested section without the serializer that plans need.
        cls.model_rebuild()
        try:
            section = handler({} if data is None else data)
            section.check()
        except InputError as error:
            raise invalid([(error.key, error.message)]) from None
        except ValidationError as error:
            keys = [field.alias or name for name, field in cls.model_fields.items()]
            faults = [
                (found["loc"], _explained(found, keys))
                for found in error.errors()
                if found["type"] != "default_factory_not_called"
            ]
            raise invalid(faults) from None
        return section


def invalid(faults: list[tuple[Key, str]]) -> ValidationError:
    """A pydantic error with these messages, at keys below the value being validated."""
    details = [
        InitErrorDetails(type=PydanticCustomError("ours", "{m}", {"m": message}), loc=key, input=0)
        for key, message in faults
    ]
    return ValidationError.from_exception_data("config", details)


def _explained(error: ErrorDetails, keys: list[str]) -> str:
    context, value = error.get("ctx", {}), error["input"]
    match error["type"]:
        case "extra_forbidden" if value is None and " " in str(error["loc"][-1]):
            return "inside { }, a comma ends a value; put quotes around text that holds one"
        case "extra_forbidden":
            return f"unknown key; {suggestion(str(error['loc'][-1]), keys)}"
        case "missing":
            return "this is required, but missing"
        case "value_error":
            return str(context["error"])
        case "literal_error" | "union_tag_invalid":
            choices = re.findall("'([^']*)'", context.get("expected") or context["expected_tags"])
            value = context.get("tag", value)
            return f"cannot be {shown(value)}; {suggestion(str(value), choices)}"
        case "bool_type" | "bool_parsing":
            return f"must be true or false, not {shown(value)}"
        case "string_type":
            return f"must be text, not {shown(value)}; text with brackets or colons needs quotes"
        case "string_too_short":
            return "must not be empty"
        case "string_too_long":
            return f"is over the limit of {context['max_length']} characters"
        case "list_type" | "tuple_type":
            return f"must be a list, such as [a, b], not {shown(value)}"
        case "dict_type" | "model_type" | "model_attributes_type" | "union_tag_not_found":
            return f"must be a mapping of `key: value` lines, not {shown(value)}"
        case "too_short":
            return f"needs at least {context['min_length']}, but has {context['actual_length']}"
        case "too_long":
            return f"takes at most {context['max_length']}, but has {context['actual_length']}"
    return error["msg"]


def one_or_list(item: Any) -> PlainValidator:
    """A validator for `item | list[item]` that reports errors only for the shape written."""

    def parse(value: Any) -> Any:
        return TypeAdapter(list[item] if isinstance(value, list) else item).validate_python(value)

    return PlainValidator(parse, json_schema_input_type=item | list[item])


def kind_defaults_to(default: str) -> BeforeValidator:
    """Let `kind` be left out: a `path` then means csv."""

    def with_kind(data: Any) -> Any:
        if isinstance(data, str):  # `data: iris`
            return {"kind": keyword(data)}
        if data is not None and not isinstance(data, dict):
            return data
        data = data or {}
        implied = "csv" if "path" in data else "polynomial" if "coefficients" in data else default
        return data | {"kind": keyword(data.get("kind", implied))}

    return BeforeValidator(with_kind)


class DataSection(Section):
    seed: Seed | None = None
    """The seed of the data and its split alone. Left out, the figure's."""

    def resolved(self, needs_test: bool, size: int) -> Self:
        """A copy with defaults for a figure that needs test points, or so many to train on."""
        return self

    def seeded(self, figures_seed: int) -> Self:
        return self if self.seed is not None else self.model_copy(update={"seed": figures_seed})
