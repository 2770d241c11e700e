"""Reading YAML strictly, and remembering where each value stood."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from os.path import relpath
from pathlib import Path
from typing import Any

import yaml

from rsreduce.algorithms.registry import ParameterError
from rsreduce.base import limits
from rsreduce.base.bundled_files import bundled
from rsreduce.base.errors import InputError, unknown_name

Location = tuple[str | int, ...]  # the keys and indices that lead to a value
UNNAMED = "experiment"  # the name of a config that is given as a dict


class _Loader(yaml.SafeLoader):
    """YAML 1.2's plain values, where 1e-2 is a number, and `no` and 2024-01-31 are text."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,30})",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^(?:{_pattern})$"), None)


@dataclass(frozen=True)
class ConfigFile:
    """A config's content before it is checked. One given as a dict has no lines, and its path is just a name."""

    path: Path
    content: Any
    lines: dict[Location, int]

    def error(self, location: Location, message: str) -> InputError:
        if not self.lines:
            return InputError(f"config{''.join(f'[{part!r}]' for part in self._found(location))}: {message}")
        line = next(self.lines[location[:end]] for end in range(len(location), -1, -1) if location[:end] in self.lines)
        return InputError(f"{self.path.name}, line {line}: {message}")

    def _found(self, location: Location) -> Location:
        """As much of a location as the content has."""
        value = self.content
        for depth, part in enumerate(location):
            parts = dict(enumerate(value)) if isinstance(value, list | tuple) else value
            if not isinstance(parts, dict) or part not in parts:
                return location[:depth]
            value = parts[part]
        return location

    def check_distinct(self, section: str, labels: Sequence[str], indices: Sequence[int] = ()) -> None:
        seen = set()
        for index, label in zip(indices or range(len(labels)), labels, strict=True):
            if label in seen:
                raise self.error((section, index), f"{label!r} is listed twice; give one of them a label")
            seen.add(label)

    @contextmanager
    def at(self, *location: str | int) -> Iterator[None]:
        """Give any complaint raised inside its location in the file."""
        try:
            yield
        except ParameterError as error:
            raise self.error((*location, error.parameter), str(error)) from None
        except InputError as error:
            raise self.error(location, str(error)) from None


def read_config(config: str | PathLike[str] | Mapping[str, Any]) -> ConfigFile:
    """A YAML file, a bundled config by its name, or a dict with a config's keys."""
    if isinstance(config, Mapping):
        from rsreduce.experiment.in_memory import plain_content  # it imports pandas, which `yaml_value` can do without

        return ConfigFile(Path(UNNAMED), plain_content(config), {})
    if not isinstance(config, str | PathLike):
        raise InputError(f"a config is a path, a bundled config's name or a dict, not a {type(config).__name__}")
    return _read_file(config)


def _read_file(name_or_path: str | PathLike[str]) -> ConfigFile:
    path, configs = Path(name_or_path).expanduser(), bundled("configs")
    if not path.is_file():
        if str(name_or_path).lower() not in configs:
            raise InputError(
                f"there is no file {path}, and it is an " + unknown_name("bundled config", str(path), configs)
            )
        path = configs[str(name_or_path).lower()]
    try:
        limits.check("bytes", path.stat().st_size, limits.MOST_CONFIG_BYTES)
        text = path.read_bytes()
        _check_depth(text)
        loader = _Loader(text)
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise InputError("it should list datasets and algorithms")
        lines: dict[Location, int] = {(): 1}
        _walk(root, (), lines)
        return ConfigFile(path, loader.construct_document(root), lines)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path.name}{line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, OSError) as error:
        raise InputError(f"{path.name}: {error}") from None


def relative_path(path: Path, folder: Path) -> str:
    """The way from a folder to a file, as a config writes it. To another drive it is the whole path."""
    path, folder = path.resolve(), folder.resolve()
    return Path(relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def yaml_value(text: str) -> Any:
    """One value, read as a config would read it."""
    try:
        _check_depth(text.encode())
        return yaml.load(text, _Loader)
    except yaml.YAMLError:
        raise InputError(f"cannot make a value of {text!r}") from None


def _check_depth(text: bytes) -> None:
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        limits.check("levels of nesting", depth, limits.DEEPEST_CONFIG)


def _walk(node: yaml.Node, location: Location, lines: dict[Location, int]) -> None:
    # Aliases can nest and multiply beyond what the text shows.
    limits.check("levels of nesting", len(location), limits.DEEPEST_CONFIG)
    limits.check("values", len(lines), limits.MOST_CONFIG_VALUES)
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            lines[*location, index] = item.start_mark.line + 1
            _walk(item, (*location, index), lines)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            name = str(key.value)
            if (*location, name) in lines:
                problem = f"{name} is given twice, here and on line {lines[*location, name]}"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            lines[*location, name] = key.start_mark.line + 1
            _walk(value, (*location, name), lines)
