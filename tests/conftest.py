import os
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from rsreduce.cli import main
from rsreduce.data import catalog

ROOT = Path(__file__).parent.parent
MIRROR = Path(os.environ.get("RSREDUCE_MIRROR") or ROOT.parent / "shared" / "datasets").resolve()

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("deep", settings.get_profile("quick"), max_examples=1000)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _no_network(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RSREDUCE_OFFLINE", "1")
        patch.setenv("RSREDUCE_MIRROR", str(MIRROR))
        patch.setenv("RSREDUCE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def mirror():
    if not MIRROR.is_dir():
        pytest.skip("needs the real data: set RSREDUCE_MIRROR to a folder filled by `rsreduce datasets fetch --to`")
    return MIRROR


@pytest.fixture(scope="session")
def real(request):
    """Loads a catalog data set once, and skips the test if that needs the mirror and there is none."""
    loaded = {}

    def load(key, *restore):
        if not catalog.entry(key).shipped and not MIRROR.is_dir():
            pytest.skip(f"needs {key}: set RSREDUCE_MIRROR to a folder filled by `rsreduce datasets fetch --to`")
        if (key, restore) not in loaded:
            loaded[key, restore] = catalog.load_dataset(key, restore=restore)
        return loaded[key, restore]

    return load


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command line in a scratch folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


@pytest.fixture
def closed_port():
    """A loopback port that is ours for the length of the test, and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
