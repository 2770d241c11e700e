"""Reading a user's Python files: what they import, and what is left of them without the parts that compute nothing."""

import ast
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.util import decode_source
from pathlib import Path

# Code that mentions one of these can reach a function without spelling out its name.
_INDIRECT = {"eval", "exec", "globals", "locals", "vars", "modules", "__main__", "import_module", "__globals__"}
# Our decorators, however they were imported. Any other may file its function away somewhere.
_OUR_DECORATOR = re.compile(r"(rsreduce\.)?(parts\.)?(measure|recipe)")


@lru_cache(maxsize=1024)
def without_comments(source: str | bytes, needed: str | None = None) -> str:
    """The code in one layout, with no comments or docstrings.

    Given the name that is `needed`, functions that it cannot reach are left out too, so that a second algorithm
    in a file does not change the first. So is what only a script would run.
    """
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # a broken file in a package, which nothing may ever import
        return repr(source)
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    if needed:
        tree.body = _reachable([each for each in tree.body if not _is_for_a_script(each)], needed)
    return ast.unparse(tree)


def _is_for_a_script(statement: ast.stmt) -> bool:
    """A file that a config names is imported, so its `__main__` block never runs."""
    if not isinstance(statement, ast.If) or statement.orelse:
        return False
    return ast.unparse(statement.test) == "__name__ == '__main__'"


def _reachable(statements: list[ast.stmt], needed: str) -> list[ast.stmt]:
    words, kept = {needed}, list[ast.stmt]()
    while len(wanted := [each for each in statements if _is_wanted(each, words)]) > len(kept):
        kept = wanted
        words.update(re.findall(r"\w+", "\n".join(map(ast.unparse, kept))))
    return statements if words & _INDIRECT else kept


def _is_wanted(statement: ast.stmt, words: set[str]) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return True
    decorators = {ast.unparse(each).partition("(")[0] for each in statement.decorator_list}
    return statement.name in words or not all(map(_OUR_DECORATOR.fullmatch, decorators))


@lru_cache(maxsize=1024)
def imported_modules(source: str | bytes) -> tuple[str, ...]:
    """The absolute names that the code may import as modules, inside functions too."""
    try:
        return tuple(_imports_in(ast.parse(source)))
    except (SyntaxError, ValueError):  # importing the file will say what is wrong
        return ()


def _imports_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from (str(name.value) for name in node.args[:1] if isinstance(name, ast.Constant))


def imported_neighbors(folder: Path, source: str) -> dict[str, str]:
    """The text of the files in `folder` that the code imports, directly or not, by their paths within it."""
    found: dict[str, str] = {}
    unread = [source]
    while unread:
        for module in imported_modules(unread.pop()):
            for file in _files_of(folder, module):
                relative = file.relative_to(folder).as_posix()
                if relative not in found:
                    found[relative] = decode_source(file.read_bytes())
                    unread.append(found[relative])
    return dict(sorted(found.items()))


def _files_of(folder: Path, module: str) -> list[Path]:
    """The module's own file, or all the files of its package."""
    name = module.partition(".")[0]
    if name in ("", "rsreduce"):
        return []
    if (folder / name / "__init__.py").is_file():
        return list((folder / name).rglob("*.py"))
    if (folder / f"{name}.py").is_file():
        return [folder / f"{name}.py"]
    # As in Python, a folder without __init__.py is a package only if nothing else has its name.
    if (folder / name).is_dir() and not _is_found_elsewhere(name):
        return list((folder / name).rglob("*.py"))
    return []


def _is_found_elsewhere(name: str) -> bool:
    spec = PathFinder.find_spec(name)
    return name in sys.stdlib_module_names or (spec is not None and spec.origin is not None)
