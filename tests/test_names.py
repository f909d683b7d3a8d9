"""The source's names."""

import ast
from collections import Counter

from support import REPOSITORY


def test_no_class_name_has_two_meanings():
    trees = (ast.parse(file.read_bytes()) for file in (REPOSITORY / "src").rglob("*.py"))
    classes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    counts = Counter(node.name.lstrip("_") for node in classes)
    assert len(counts) > 100
    assert [name for name, count in counts.items() if count > 1] == []
