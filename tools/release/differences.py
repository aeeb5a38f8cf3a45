"""What a newer release has lost or changed of an answer."""

from collections.abc import Iterator


def differences(old: object, new: object, path: str = "") -> Iterator[str]:
    """A newer release may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new.get(key, "missing"), f"{path}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from differences(was, now, f"{path}/{index}")
    elif old != new:
        yield f"{path}: {old!r} became {new!r}"
