"""Finds the code that kernels reach, and names each line of it that breaks a rule of compiled code."""

import ast
import inspect
import textwrap
from dataclasses import fields
from enum import Enum

from fuzbai_app.core.value import Value
from fuzbai_app.engines.batch.compiler import may_be_compiled

FORBIDDEN = {
    (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp): "a comprehension",
    (ast.List, ast.Set, ast.Dict): "a new list, set or dictionary",
    (ast.NamedExpr,): "the operator :=",
    (ast.JoinedStr,): "an f-string",
    (ast.Try, ast.With, ast.Lambda, ast.Match): "a try, with, lambda or match",
}


def broken_rules(kernels, classes):
    """`classes` are those whose objects compiled code holds. A method is taken to be reached if its name is called."""
    problems, reached, waiting = [], set(), list(kernels)
    while waiting:
        if (function := waiting.pop()) in reached:
            continue
        reached.add(function)
        lines, first = inspect.getsourcelines(function)
        definition = ast.parse(textwrap.dedent("".join(lines))).body[0]
        if function not in kernels and not may_be_compiled(function.__module__):
            problems.append(f"{inspect.getsourcefile(function)}:{first}: compiled code calls this from outside core")
            continue
        for node in (node for statement in definition.body for node in ast.walk(statement)):
            if problem := _problem(node, function.__globals__, classes):
                problems.append(f"{inspect.getsourcefile(function)}:{first + node.lineno - 1}: {problem}")
            if isinstance(node, ast.Call):
                waiting += _called(node.func, function.__globals__, classes)
    return sorted(problems), reached


def _named(node, names):
    """What a name, or a module's attribute, stands for."""
    if isinstance(node, ast.Name):
        return names.get(node.id)
    if isinstance(node, ast.Attribute) and inspect.ismodule(module := _named(node.value, names)):
        return getattr(module, node.attr)
    return None


def _called(node, names, classes):
    if (named := _named(node, names)) is not None:
        return [named] if inspect.isfunction(named) else []
    methods = (getattr(cls, getattr(node, "attr", ""), None) for cls in classes)
    return [method for method in methods if inspect.isfunction(method)]


def _problem(node, names, classes):
    for kinds, what in FORBIDDEN.items():
        if isinstance(node, kinds):
            return f"compiled code can't have {what}"
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
        return None if ast.unparse(node.comparators[0]) == "None" else "compare with ==, and use `is` only for None"
    if isinstance(node, ast.Attribute) and not inspect.ismodule(_named(node.value, names)):
        is_property = any(isinstance(getattr(cls, node.attr, None), property) for cls in classes)
        return f"{node.attr} is a property, so make it a method" if is_property else None
    made = _named(node.func, names) if isinstance(node, ast.Call) else None
    if not inspect.isclass(made) or not made.__module__.startswith("fuzbai_app") or issubclass(made, Enum):
        return None
    if not issubclass(made, tuple | Value):
        return f"compiled code can make only a named tuple or a Value, and {made.__name__} is neither"
    count = len(made._fields if issubclass(made, tuple) else fields(made))
    return None if len(node.args) == count else f"give {made.__name__} all of its {count} values, by position"
