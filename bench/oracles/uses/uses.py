"""Prints what Python's ast finds in the files on standard input, with the modules that importlib places."""
import ast
import os
import sys
from importlib.machinery import PathFinder


def file_of(parts, roots):
    found = None
    for part in parts:
        spec = roots and PathFinder.find_spec(part, list(roots))
        if not spec:
            break
        roots = spec.submodule_search_locations and list(spec.submodule_search_locations._path if spec.origin is None else spec.submodule_search_locations)
        found = os.path.relpath(spec.origin or os.path.join(roots[0], "-"))
    return found


for path in sys.stdin.read().split("\n"):
    try:
        tree = ast.parse(open(path, "rb").read())
    except SyntaxError:
        continue
    print(f"read\t{path}")
    defined = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    variables = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    variables |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            level = getattr(node, "level", 0)
            roots = [os.path.normpath(os.path.join(path, *[".."] * level))] if level else [".", "src"]
            for alias in node.names:
                parts = ".".join(filter(None, [getattr(node, "module", None), alias.name])).split(".")
                target = file_of(parts, roots) or (level and os.path.join(roots[0], "__init__.py"))
                if target:
                    print(f"needs\t{path}\t{target}")
                if alias.asname:
                    print(f"names\t{path}\t{parts[-1]}")
        elif isinstance(node, ast.Attribute):
            print(f"names\t{path}\t{node.attr}")
        elif isinstance(node, ast.Name) and (node.id not in variables or node.id in defined):
            print(f"names\t{path}\t{node.id}")
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            print(f"calls\t{path}\t{node.func.attr}")
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            print(f"{'names' if node.func.id in variables else 'calls'}\t{path}\t{node.func.id}")
