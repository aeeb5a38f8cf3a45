"""The base of every request, setting and stored file, and plain words for what does not fit it."""

from pydantic import BaseModel, ConfigDict, ValidationError

# By pydantic's kind of fault, where its own words are for programmers.
_CURES = {
    **dict.fromkeys(("int_parsing", "int_from_float"), "Write a whole number, and nothing else"),
    "float_parsing": "Write a number such as 2.2, and nothing else",
    "bool_parsing": "Write yes or no",
}


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def explain(error: ValidationError) -> tuple[tuple[str, ...], str]:
    """The first fault that pydantic found, as its key and one sentence."""
    first = error.errors()[0]
    key = tuple(part for part in first["loc"] if isinstance(part, str))
    if first["type"] == "extra_forbidden":
        return key, f"The key {key[-1]!r:.60} is unknown. Check its spelling, or leave it out."
    if first["type"] == "missing" and first["loc"] == key:
        return key, f"The key {key[-1]!r} is missing. Add it."
    problem = first["msg"].removeprefix("Value error, ").replace("Input should", "It should").rstrip(".")
    problem = _CURES.get(first["type"], problem)
    if not key or isinstance(first["input"], dict):
        return key, f"{key[-1]}: {problem}." if key else f"{problem}."
    return key, f"{key[-1]} cannot be {first['input']!r:.60}. {problem}."
