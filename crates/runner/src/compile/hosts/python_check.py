"""Fails if a program does not compile, and says if its result may depend on the hash seed. Python 2 runs it too."""

import ast
import sys


def is_view(node):  # type: (ast.AST) -> bool
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("keys", "items")


def depends_on_hashes(tree):  # type: (ast.AST) -> bool
    nodes = list(ast.walk(tree))
    # A set that is only asked what it holds shows no order.
    asked = {part for node in nodes if isinstance(node, ast.Compare) for part in node.comparators}
    for node in nodes:
        if isinstance(node, (ast.Set, ast.SetComp)) and node not in asked:
            return True
        if isinstance(node, ast.Name) and node.id in ("set", "frozenset", "hash"):
            return True
        if isinstance(node, ast.BinOp) and (is_view(node.left) or is_view(node.right)):
            return True
    return False


sys.tracebacklimit = 0
for path in sys.argv[1:]:
    with open(path, "rb") as file:
        source = file.read()
    try:
        compile(source, path, "exec")
    except SyntaxError:
        # The program may never come to import a module.
        if path == sys.argv[1]:
            raise
        continue
    try:
        may_depend = depends_on_hashes(ast.parse(source))
    except RuntimeError:
        # Its tree is too deep to be built, although it compiles.
        may_depend = True
    if may_depend:
        print("pipefuzz: hashes")
