"""Checks a program's syntax, and asks this interpreter which files its imports lead to.

It is started with `-S`, and with the paths of the report and of the program's own files, the main one first.
Nothing of the program is run. Each line of the report is a kind and a path, or the word `hashes`.
"""

from __future__ import annotations

import sys

del sys.path[0]

import _ast
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# An installed package with more files than this is known by those at its top, which hold its version.
MOST_FILES_READ = 200
LIBRARY = os.path.dirname(os.__file__)


def nodes_of(path: str) -> Iterator[Any]:
    with open(path, "rb") as file:
        pending: list[Any] = [compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, _ast.AST):
            pending += vars(node).values()
            yield node


def name_of(node: Any) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def shows_hashes(node: Any) -> bool:
    """Whether it makes a set, or asks for a hash."""
    if isinstance(node, (_ast.BinOp, _ast.AugAssign)):
        sides = [getattr(side, "func", None) for side in vars(node).values()]
        return any(name_of(side) in ("keys", "items") for side in sides)
    return isinstance(node, (_ast.Set, _ast.SetComp)) or name_of(node) in ("set", "frozenset", "hash", "__hash__")


def imported_by(node: Any) -> list[str]:
    """The modules that it imports. It also follows a change to `sys.path` that is written out."""
    if isinstance(node, _ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, _ast.ImportFrom):
        return [node.module] if node.module and not node.level else []
    if isinstance(node, _ast.Call):
        texts = [text for text in (getattr(word, "value", None) for word in node.args) if isinstance(text, str)]
        if name_of(node.func) in ("import_module", "__import__"):
            return texts[:1]
        if name_of(getattr(node.func, "value", None)) == "path" and name_of(node.func) in ("append", "insert"):
            sys.path += [text for text in texts if os.path.isabs(text)]
    return []


def files_of(module: str) -> tuple[list[str], bool]:
    """The files of a top-level module that does not come with the interpreter, and whether some are left out."""
    import importlib.util

    try:
        spec = importlib.util.find_spec(module)
    except (ImportError, ValueError):
        spec = None
    if spec is None or not (spec.has_location or spec.submodule_search_locations):
        return [], False
    folders = list(spec.submodule_search_locations or [])
    walks = (step for folder in folders for step in os.walk(folder) if not step[0].endswith("__pycache__"))
    files = sorted(os.path.join(folder, name) for folder, _, names in walks for name in names)
    if len(files) > MOST_FILES_READ and is_installed(files[0]):
        return [file for file in files if os.path.dirname(file) in folders], True
    files = files if folders else [str(spec.origin)]
    return [file for file in files if is_installed(file) or not file.startswith(LIBRARY + os.sep)], False


def is_installed(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def search_path() -> Iterator[str]:
    """Loads the installed packages' paths. Yields what decides where a module is found."""
    import site

    site.main()
    for folder in filter(os.path.isdir, sys.path):
        yield folder
        yield from (os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(".pth"))


def report(own_files: list[str]) -> Iterator[str]:
    pending, seen, has_site = own_files[:], set(getattr(sys, "stdlib_module_names", ())), False
    own_folder = os.path.dirname(own_files[0])
    while pending:
        try:
            nodes = list(nodes_of(pending.pop()))
        except (OSError, RecursionError, SyntaxError, ValueError):
            yield "hashes"
            continue
        if any(map(shows_hashes, nodes)):
            yield "hashes"
        modules = {name.partition(".")[0] for node in nodes for name in imported_by(node)}
        for module in sorted(modules - seen - {""}):
            seen.add(module)
            if os.path.exists(os.path.join(own_folder, module + ".py")):
                continue
            if not has_site:
                has_site = True
                yield from (f"search {path}" for path in search_path())
            files, is_large = files_of(module)
            yield from (f"{'installed' if is_installed(file) else 'own'} {file}" for file in files)
            pending += [file for file in files if file.endswith(".py") and not is_large]


def main(report_path: str, own_files: list[str]) -> int:
    try:
        with open(own_files[0], "rb") as source:
            compile(source.read(), own_files[0], "exec", dont_inherit=True)
    except (MemoryError, RecursionError, SyntaxError, ValueError) as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        return 1
    with open(report_path, "wb") as file:
        file.writelines(os.fsencode(line + "\n") for line in report(own_files))
    return 0


sys.exit(main(sys.argv[1], sys.argv[2:]))
