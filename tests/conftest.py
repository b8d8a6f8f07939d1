import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import ontosim
from ontosim.cli import cli
from tests import samples

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
COMMAND = [sys.executable, "-m", "ontosim"]


def _named_by(variable, what):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to {what}; see docs/development.md")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def data():
    return _named_by("ONTOSIM_TEST_DATA", "the folder of large data")


@pytest.fixture(scope="session")
def starter_path():
    return _named_by("ONTOSIM_TEST_STORE", "a store made by 'ontosim build starter'")


@pytest.fixture(scope="session")
def starter(starter_path):
    return ontosim.open(starter_path)


@pytest.fixture(scope="session", autouse=True)
def small_path(tmp_path_factory):
    """Also the default store, so that no test touches the user's own."""
    folder = tmp_path_factory.mktemp("small")
    with pytest.MonkeyPatch.context() as patch:
        if not os.environ.get("ONTOSIM_TEST_STORE"):  # whose indexes are worth keeping
            patch.setenv("ONTOSIM_CACHE", str(folder / "cache"))
        patch.setenv("ONTOSIM_STORE", str(samples.build_small_store(folder)))
        yield folder / "store.sqlite"


@pytest.fixture(scope="session")
def small(small_path):
    return ontosim.open(small_path)


@pytest.fixture
def built(tmp_path):
    """Build one ontology from paths, or from a file's content, and return it."""

    def build(format, *sources, **options):
        paths = [
            s if isinstance(s, Path) else samples.write(tmp_path / f"input{n}", s)
            for n, s in enumerate(sources)
        ]
        ontosim.build(format, *paths, store=tmp_path / "built.sqlite", name="built", **options)
        return ontosim.open(tmp_path / "built.sqlite")["built"]

    return build


class Runner:
    def __call__(self, *arguments, input=None):
        result = CliRunner().invoke(
            cli, list(map(str, arguments)), input=input, catch_exceptions=False
        )
        assert result.exit_code == 0, result.stderr
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def table(self, *arguments, input=None):
        return [line.split("\t") for line in self(*arguments, input=input).stdout.splitlines()]

    def fails(self, *arguments):
        """The one line of the error."""
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code != 0
        assert result.stderr.splitlines()[-1].startswith("Error: ")
        return result.stderr.splitlines()[-1]


@pytest.fixture
def run():
    return Runner()


@contextmanager
def serving(*arguments):
    """A real server on a free loopback port: its address and its process."""
    pytest.importorskip("fastapi", reason="needs the serve extra")
    command = [*COMMAND, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = []
            for line in server.stderr:
                said.append(line)
                if found := re.search(r"Serving on (\S+)", line):
                    yield found[1], server
                    return
            pytest.fail("".join(said))
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def server():
    with serving("--method", "com", "--mapper", "dictionary") as (address, _):
        yield address
