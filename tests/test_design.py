import ast
from collections import defaultdict

from tests.support import ROOT


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for path in (ROOT / "fuzbai_app").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert {name: lines for name, lines in places.items() if len(lines) > 1} == {}
