"""The counter that a slow command shows."""

import time

import pytest

from rsreduce.api.problem import Problem
from rsreduce.cli import watching

COMMANDS = ["reduce wine", "rules wine --folds 0", "core wine", "reducts wine --limit 1", "check wine alcohol hue"]


@pytest.mark.parametrize("command", COMMANDS)
def test_it_is_gone_before_anything_else_is_printed(command, cli, monkeypatch):
    prepare = Problem.of

    def slowly(*arguments, **keywords):
        time.sleep(0.5)
        return prepare(*arguments, **keywords)

    monkeypatch.setattr(Problem, "of", slowly)
    monkeypatch.setattr(watching, "_DELAY_SECONDS", 0)
    result = cli(*command.split())
    assert result.exit_code == 0
    assert "Scored" in result.output
    on_the_screen = [line.rpartition("\r")[2] for line in result.output.split("\n")]
    assert "Read 178 rows and 13 attributes." in on_the_screen
    assert not [line for line in on_the_screen if "Scored" in line]
