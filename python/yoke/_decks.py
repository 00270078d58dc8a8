"""Decks from paths, dicts and keywords."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ._native import core

SHARE = Path(__file__).with_name("share")
PathLike = str | os.PathLike[str]
DeckLike = PathLike | Mapping[str, Any]
Keys = Mapping[str, Any]


def example(name: str) -> Path:
    """Returns the path of a shipped deck, such as "walker", "lander" or "tasep"."""
    decks = {path.stem: path for path in sorted(SHARE.glob("*/*.toml"))}
    if name not in decks:
        raise ValueError(f"there is no example {name!r}; there are {', '.join(decks)}")
    return decks[name]


def path_of(path: Any, name: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a path, and not {type(path).__name__}")
    if "\0" in os.fsdecode(path):
        raise ValueError(f"{name} has a null character")
    return Path(os.fsdecode(path)).expanduser()


def toml_of(value: Any, key: str, depth: int = 0) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fsdecode(value), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError(f"{key} does not fit 64 bits")
    if isinstance(value, int | float):
        return repr(float(value) if isinstance(value, float) else int(value))
    if isinstance(value, list | tuple | range) and depth < 2:
        if len(value) > 100_000:
            raise ValueError(f"{key} has over 100,000 values")
        items = [toml_of(item, key, depth + 1) for item in value]
        return "[" + (", " if len(items) < 9 else ",\n").join(items) + "]"
    raise TypeError(f"{key} must be a number, a text or a list, and not {type(value).__name__}")


def flattened(keys: Any, name: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yields each dotted key with its value as TOML."""
    if not isinstance(keys, Mapping):
        raise TypeError(f"{name} must be a dict, and not {type(keys).__name__}")
    for key, value in keys.items():
        if not isinstance(key, str):
            raise TypeError(f"{name} has the key {key!r}, which is no text")
        if "=" in key or (prefix + key).count(".") > 8:
            raise ValueError(f"{name} has the key {prefix + key!r}, which no deck has")
        if isinstance(value, Mapping):
            yield from flattened(value, name, f"{prefix}{key}.")
        else:
            yield prefix + key, toml_of(value, prefix + key)


def changed(deck: core.Deck, keys: Keys | None, origin: str = "set") -> core.Deck:
    for key, value in flattened({} if keys is None else keys, origin):
        deck.set(f"{key}={value}", origin)
    return deck


def deck_of(deck: DeckLike, keys: Keys | None = None) -> core.Deck:
    """Paths in a dict, as in `keys`, start from the working directory."""
    if isinstance(deck, Mapping):
        lines = [
            ".".join(toml_of(part, key) for part in key.split(".")) + f" = {value}\n"
            for key, value in flattened(deck, "the deck")
        ]
        return changed(core.Deck("".join(lines), "the deck"), keys)
    if not isinstance(deck, str | os.PathLike):
        raise TypeError(f"a deck must be a path or a dict, and not {type(deck).__name__}")
    return changed(core.Deck.from_file(path_of(deck, "the deck")), keys)


def evolve_deck(deck: DeckLike, keys: Keys | None) -> core.Deck:
    """A creature's file differs from a deck in having no workload."""
    read = deck_of(deck, keys)
    return read if read.has("workload") else changed(read, {"workload": "evolve"})


def table_of(table: str, keywords: Keys, caller: str) -> core.Deck:
    """A deck of one table. A keyword that is None keeps its default."""
    given = {key: value for key, value in keywords.items() if value is not None}
    return changed(core.Deck("", caller), {table: given}, caller)
