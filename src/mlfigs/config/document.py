"""YAML text as plain data that remembers its lines.

Scalars stay the text that was typed, so that `010`, `no` and `1e-3` mean what their
setting takes them to mean. Tags are never constructed, so nothing in a config runs.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from mlfigs import limits
from mlfigs.errors import InputError, Key, dotted, shortened

_DEEPEST = 30
_STANDARD_TAG = "tag:yaml.org,2002:"
_BARE_COLOUR = re.compile(r"[-:,\[]\s*(#(?:[0-9a-fA-F]{3}){1,2})\b")
# Spaces that web pages and input methods leave where YAML wants a plain one.
_ODD_SPACES = re.compile(r"^[ \u00a0\u3000]+|(?<=[:,-])[\u00a0\u3000]", re.MULTILINE)
_BACKSLASH_ADVICE = (
    "in double quotes a backslash starts an escape; use single quotes, as in '$\\mu$'"
)


@dataclass
class Document:
    name: str
    lines: list[str]
    data: Any = None
    places: dict[str, str] = field(default_factory=dict)
    faults: list[tuple[Key, str]] = field(default_factory=list)
    _values: int = 0

    def convert(self, node: Node, key: Key) -> Any:
        self._values += 1
        self.places.setdefault(dotted(key), self._place(node))
        if self._values > limits.CONFIG_VALUES or len(key) > _DEEPEST:
            raise InputError(
                f"{self._place(node)}: with its aliases expanded, the config is over the limit "
                f"of {limits.CONFIG_VALUES:,} values or {_DEEPEST} levels"
            )
        if not re.fullmatch(f"{_STANDARD_TAG}[a-z]+", str(node.tag)):
            self.faults.append(
                (key, f"the tag {node.tag} is not allowed; quote text that starts with !")
            )
        if isinstance(node, SequenceNode):
            return [self.convert(item, (*key, at)) for at, item in enumerate(node.value)]
        if isinstance(node, MappingNode):
            return self._mapping(node, key)
        return self._scalar(node, key)

    def _mapping(self, node: Node, key: Key) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merges: list[Node] = []
        for name_node, value in node.value:
            if name_node.tag == f"{_STANDARD_TAG}merge":
                merges += value.value if isinstance(value, SequenceNode) else [value]
            elif not isinstance(name_node, ScalarNode):
                self.faults.append((key, "text that starts with { or [ needs quotes around it"))
            else:
                name = name_node.value.strip()
                path = dotted((*key, name))
                if name in own:
                    first = self.places[path].rpartition(":")[2]
                    self.faults.append(
                        ((*key, name), f"given twice, first on line {first}; keep one")
                    )
                self.places[path] = self._place(name_node)
                own[name] = self.convert(value, (*key, name))
        for merge in merges:
            if isinstance(merge, MappingNode):
                own |= {
                    name: item for name, item in self.convert(merge, key).items() if name not in own
                }
            else:
                self.faults.append((key, "`<<` takes an alias of a mapping, as in `<<: *base`"))
        return own

    def _scalar(self, node: Any, key: Key) -> str | None:
        if node.tag == f"{_STANDARD_TAG}null":
            line = int(self.places[dotted(key)].rpartition(":")[2])
            if not node.value and (advice := _colour_advice(self.lines[line - 1])):
                self.faults.append((key, advice))
            return None
        if node.style == '"' and _has_mangled_escape(node.value):
            self.faults.append((key, _BACKSLASH_ADVICE))
        return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _place(self, node: Node) -> str:
        return f"{self.name}:{min(node.start_mark.line + 1, len(self.lines))}"


def parse(name: str, text: str) -> Document:
    text = re.sub("\r\n?", "\n", text)
    document = Document(name, text.split("\n"))
    # As wide as they look: a full-width space takes two columns.
    text = _ODD_SPACES.sub(lambda odd: " " * (len(odd[0]) + odd[0].count("\u3000")), text)
    try:
        root = YAML(typ="safe", pure=True).compose(text)
        if root is not None:
            document.data = document.convert(root, ())
    except MarkedYAMLError as error:
        raise InputError(_syntax_message(document, error)) from None
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        raise InputError(f"{name}: not YAML: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise InputError(
            f"{name}: nested more deeply than the limit of {_DEEPEST} levels"
        ) from None
    if not isinstance(document.data, dict):
        found = "the file is empty" if document.data is None else "there are no `key: value` lines"
        raise InputError(f"{name}:1: {found}; `mlfigs init` in an empty folder writes an example")
    return document


def _has_mangled_escape(text: str) -> bool:
    r"""Whether `\theta` became a tab and "heta", or `\nu` a line break inside maths."""
    return bool(re.search(r"[\0-\t\v-\x1f\x85\u2028\u2029]|\$\S*\n[a-z][^$]*\$", text))


def _colour_advice(line: str) -> str | None:
    found = _BARE_COLOUR.search(line)
    return found and f'# starts a comment; put the colour in quotes: "{found[1]}"'


def _syntax_message(document: Document, error: MarkedYAMLError) -> str:
    marks = [mark for mark in (error.context_mark, error.problem_mark) if mark is not None]
    numbers = [min(mark.line, len(document.lines) - 1) for mark in marks] or [0]
    problem = " ".join(str(error.problem or error.context).split())
    # Too deep an indent is only noticed on the line after it.
    for number in range(max(numbers[-1] - 1, 0), numbers[-1] + 1):
        if re.match(" *\u3000", document.lines[number]):
            return f"{document.name}:{number + 1}: a full-width space is used for indentation"
    for number in reversed(numbers):
        line = document.lines[number]
        if "\t" in line[: len(line) - len(line.lstrip())]:
            advice: str | None = "a tab is used for indentation; use spaces"
        elif "escape" in problem:
            advice = _BACKSLASH_ADVICE
        elif line.startswith("```"):
            advice = "this is a Markdown fence; delete it"
        elif "：" in line and ":" not in line:
            advice = "a full-width colon cannot follow a key; use `: `"
        else:
            advice = _colour_advice(line)
        if advice:
            return f"{document.name}:{number + 1}: {advice}"
    # An unclosed bracket or quote is noticed late; the fault is where it opened.
    number = numbers[0] if re.search("flow|quoted|simple key", str(error.context)) else numbers[-1]
    line = shortened(document.lines[number].strip())
    return (
        f"{document.name}:{number + 1}: {problem}, at `{line}`; "
        "check the indentation and brackets, and quote text that holds `: `"
    )
