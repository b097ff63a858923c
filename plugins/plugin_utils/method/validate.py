"""Checks data against a JSON Schema, and says what is wrong in plain words."""

from collections.abc import Callable
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators

from ..vocabulary import amounts
from ..vocabulary.schema import Schema
from ..vocabulary.suggest import suggestion
from .document import Document, Place

_TYPES = {
    "object": "a table of keys",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "nothing",
}
_BOUNDS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "more than",
    "exclusiveMaximum": "less than",
}
_COUNTS = {
    "minItems": "at least {} entries",
    "maxItems": "at most {} entries",
    "minProperties": "at least {} keys",
    "maxProperties": "at most {} keys (is a `-` missing?)",
    "minLength": "at least {} characters",
    "maxLength": "at most {} characters",
}


def _block(typed: object) -> None:
    if typed != "IU" and not 512 <= amounts.size(typed) <= 2**26:
        raise ValueError(f"{typed!r} is not a block size. Write one from 512B to 64MiB, such as 4KiB or 1MiB.")


def _positive(read: Callable[[object], Any]) -> Callable[[object], None]:
    def check(typed: object) -> None:
        if not read(typed):
            raise ValueError(f"{typed!r} must be more than 0.")

    return check


_FORMATS = FormatChecker(())
_READERS: dict[str, Callable[[object], Any]] = {
    "block": _block,
    "amount": amounts.amount,
    "positive_amount": _positive(lambda typed: amounts.amount(typed).value),
    "time": amounts.seconds,
    "positive_time": _positive(amounts.seconds),
    "rate": amounts.rate,
}
for _name, _reader in _READERS.items():
    _FORMATS.checks(_name, raises=ValueError)(lambda typed, read=_reader: read(typed) or True)

# JSON Schema takes 4.0 for a whole number; fio doesn't.
_Validator = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int),
)


def check(document: Document, schema: Schema) -> None:
    first = next(_Validator(schema, format_checker=_FORMATS).iter_errors(document.data), None)
    if first:
        raise document.error(*_explain(first))


def _explain(error: ValidationError) -> tuple[Place, str]:
    place = list(error.absolute_path)
    rule, value, typed = error.validator, error.validator_value, error.instance
    schema: Any = error.schema
    shown = repr(typed)[:80]
    if rule in ("additionalProperties", "required") and isinstance(typed, dict):
        # A misspelt key also makes one go missing; the misspelling is the cause.
        known = schema.get("properties", {})
        unknown = [key for key in typed if key not in known and schema.get("additionalProperties") is False]
        if unknown and schema.get("title") == "fio option":
            why = "Only listed options are, so that no job can name a file or run a command."
            return [
                *place,
                unknown[0],
            ], f"{unknown[0]} is not an allowed fio option. {why} {suggestion(unknown[0], known)}"
        if unknown:
            return [*place, unknown[0]], f"{unknown[0]} is not a key here. {suggestion(unknown[0], known)}"
        return place, f"{next(key for key in schema['required'] if key not in typed)} is missing. Add it."
    if rule == "type":
        wanted = " or ".join(_TYPES[kind] for kind in (value if isinstance(value, list) else [str(value)]))
        return (
            place,
            f"expected {wanted}, but found {'nothing' if typed is None else shown}. {schema.get('description', '')}",
        )
    if rule == "enum":
        return place, f"{shown} is not a choice here. {suggestion(typed, schema['enum'])}"
    if rule == "format":
        return place, str(error.cause)
    if rule == "pattern":
        example = f"such as {schema['examples'][0]}" if "examples" in schema else f"that matches {value}"
        return place, f"{shown} has the wrong form. Write a value {example}."
    if rule in _BOUNDS:
        return place, f"{shown} is out of range. It must be {_BOUNDS[str(rule)]} {value}."
    if rule in _COUNTS:
        return place, f"this must have {_COUNTS[str(rule)].format(value)}."
    return place, f"{error.message[:300]}."
