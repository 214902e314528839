"""Prints the functions and classes of the files named on standard input, as Python's own parser sees them."""

import ast
import json
import sys

for path in sys.stdin.read().splitlines():
    with open(path, "rb") as file:
        tree = ast.parse(file.read())
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            print(json.dumps({"path": path, "name": node.name, "line": node.lineno}))
