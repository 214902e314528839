"""Checks that deleting a function or a class took that and nothing else.

Each line of standard input is {"path", "line", "after"}: a file, the line of a `def` or `class`, and the
file's text without it. Prints a line for each case that fails.
"""

import ast
import json
import sys


def without(source: bytes, line: int) -> ast.Module:
    tree = ast.parse(source)
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    for parent in ast.walk(tree):
        for _, body in ast.iter_fields(parent):
            if isinstance(body, list):
                body[:] = [node for node in body if not (isinstance(node, kinds) and node.lineno == line)]
    return tree


def has_empty_block(tree: ast.Module) -> bool:
    try:
        ast.parse(ast.unparse(tree))
    except IndentationError:
        return True
    return False


for row in sys.stdin:
    case = json.loads(row)
    with open(case["path"], "rb") as file:
        wanted = without(file.read(), case["line"])
    try:
        same = ast.dump(ast.parse(case["after"])) == ast.dump(wanted)
    except SyntaxError:
        same = has_empty_block(wanted)  # it was the only statement of its block
    if not same:
        print(f"{case['path']}:{case['line']}")
