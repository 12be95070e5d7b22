"""Values that are checked when they are made."""

from collections.abc import Iterable
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError
from pydantic.fields import FieldInfo

from bpnn.errors import InputError


class OneOf:
    """Marks a field whose choices are declared elsewhere, as in Annotated[str, OneOf(ACTIVATIONS)]."""

    def __init__(self, choices: Iterable[str]) -> None:
        self.choices = tuple(choices)

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> Any:
        return handler.generate_schema(Literal[self.choices])


def choices_of(field: FieldInfo) -> tuple[Any, ...]:
    """Empty for a field that is not a choice."""
    if get_origin(field.annotation) is Literal:
        return get_args(field.annotation)
    return next((rule.choices for rule in field.metadata if isinstance(rule, OneOf)), ())


class Checked(BaseModel):
    """A checked value that never changes. Unknown fields, NaN and infinity are refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(_first_problem(cls, error)) from None

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed, checked again."""
        return self.checked({**dict(self), **changes})


_WORDING = {  # by pydantic's type of error
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "literal_error": "must be {expected}",
    "too_short": "needs more entries: at least {min_length}",
    "too_long": "can have at most {max_length} entries",
    "string_too_short": "cannot be empty",
    "string_too_long": "can have at most {max_length} characters",
    "int_from_float": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "float_parsing": "must be a number",
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "tuple_type": "must be a list",
}


def _first_problem(model: type[BaseModel], error: ValidationError) -> str:
    """Pydantic's report as one plain sentence, with the field named as it is on screen."""
    problem = error.errors()[0]
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    limits = {
        name: f"{limit:,.12g}" if isinstance(limit, int | float) else limit
        for name, limit in problem.get("ctx", {}).items()
    }
    place: list[str] = []
    owner: Any = model
    for part in problem["loc"]:
        field = getattr(owner, "model_fields", {}).get(part)
        owner = field and field.annotation
        if field and field.title:
            place = [field.title]
        else:
            place.append(str(part + 1 if isinstance(part, int) else part))
    subject = " ".join(" ".join(place).split())[:80] or "It"
    return f"{subject} {_WORDING.get(problem['type'], 'is not valid').format_map(limits)}."
