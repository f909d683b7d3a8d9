"""Prints docs/config.md, from the schema and the limits."""

import json
from collections.abc import Iterator
from typing import Any

from mlfigs import limits
from mlfigs.config.schema import schema

_INTRODUCTION = """\
# Config reference

<!-- Generated from the settings models by `make generated`. -->

Only keys marked *required* must be given. Paths, `figures/` and `results/` are relative to
the config file. [Writing configs and data files](inputs.md) covers text, maths, estimators and
CSV files.
"""

_SCHEMA = schema()


def _sections(node: dict[str, Any], path: str) -> Iterator[tuple[str, str]]:
    """Yield the name of each section within a part of the schema, and a heading from its path."""
    if name := node.get("$ref", "").rpartition("/")[2]:
        node, heading = _SCHEMA["$defs"][name], f"`{path.removeprefix('classification.NAME.')}`"
        kind = node["properties"].get("kind", {})
        if "const" in kind or path.endswith("data"):
            heading += f", kind `{kind.get('const') or kind.get('default') or kind['enum'][0]}`"
            heading += " and others" * ("enum" in kind)
        yield name, heading
    for key, value in node.get("properties", {}).items():
        yield from _sections(value, f"{path}.{key}".lstrip("."))
    for choice in node.get("anyOf", []):
        yield from _sections(choice, path)
    if isinstance(figure := node.get("additionalProperties"), dict):
        yield from _sections(figure, f"{path}.NAME")


_HEADINGS: dict[str, str] = {}
for _name, _heading in _sections(_SCHEMA, ""):
    _HEADINGS.setdefault(_name, _heading)


def reference() -> str:
    sections = {"Top level": _SCHEMA} | {_HEADINGS[one]: _SCHEMA["$defs"][one] for one in _HEADINGS}
    lines = [_INTRODUCTION]
    for heading, section in sections.items():
        lines += [f"## {heading}\n", *_table(section), ""]
    lines += [
        "## Fixed limits\n",
        "Past any of these, a build is refused at once.\n",
        "| what | limit |",
        "|---|--:|",
    ]
    lines += [
        f"| {meaning} | {getattr(limits, name):,} |" for name, meaning in limits.MEANINGS.items()
    ]
    return "\n".join(lines) + "\n"


def _table(section: dict[str, Any]) -> Iterator[str]:
    if "description" in section:
        yield section["description"] + "\n"
    yield "| key | takes | default | notes |\n|---|---|---|---|"
    for key, value in section["properties"].items():
        default = "*required*" if key in section.get("required", []) else ""
        if value.get("default") not in (None, {}):
            default = "`" + json.dumps(value["default"]).replace('"', "") + "`"
        if "const" not in value:
            yield f"| `{key}` | {_accepted(value)} | {default} | {value.get('description', '')} |"


def _accepted(value: dict[str, Any]) -> str:
    if "x-accepts" in value:
        return str(value["x-accepts"])
    if "$ref" in value:
        heading = _HEADINGS[value["$ref"].rpartition("/")[2]]
        anchor = "".join(char for char in heading.lower().replace(" ", "-") if char not in "`,.")
        return f"[{heading.split(', ')[-1]}](#{anchor})"
    if "anyOf" in value:
        choices = (_accepted(choice) for choice in value["anyOf"] if choice.get("type") != "null")
        return " or ".join(dict.fromkeys(choices))
    if "enum" in value:
        return ", ".join(f"`{choice}`" for choice in value["enum"])
    if "prefixItems" in value:
        return "a pair"
    if "items" in value:
        return f"a list ({_accepted(value['items'])})"
    if value["type"] == "object":
        keys = value.get("propertyNames", {}).get("enum")
        return (
            f"one for each of {', '.join(keys)}"
            if keys
            else f"a mapping ({_accepted(value['additionalProperties'])})"
        )
    return {"string": "text", "boolean": "true or false"}[value["type"]]


if __name__ == "__main__":
    print(reference(), end="")
