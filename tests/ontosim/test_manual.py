"""The manual's examples run, and it leaves out no command."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from ontosim.cli import cli

ROOT = Path(__file__).parent.parent.parent
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_console_examples_print_what_they_show(page, starter_path, tmp_path):
    pytest.importorskip("scispacy")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"ONTOSIM_STORE": str(starter_path), "PATH": path}
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        printed = subprocess.check_output(
            ["bash", "-c", command], env=environment, cwd=tmp_path, text=True
        )
        assert printed.split() == shown.split(), command


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python") and p != "plugins.md"])
def test_python_examples_run(page, starter_path, monkeypatch, tmp_path):
    monkeypatch.setenv("ONTOSIM_STORE", str(starter_path))
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in blocks(page, "python"):
        exec(example, names)


def test_the_plug_in_example(run, tmp_path, monkeypatch):
    (module,), (settings,) = blocks("plugins.md", "python"), blocks("plugins.md", "toml")
    (tmp_path / "length_scorer.py").write_text(module)
    (installed := tmp_path / "length_scorer-1.0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: length-scorer\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(
        settings.replace("project.entry-points.", "").replace('"', "")
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert "length" in run.json("methods")["methods"]
    assert run.json("sentences", "abc", "abcdef", "--method", "length")["scores"] == {"length": 0.5}
    (tmp_path / "rated.tsv").write_text(
        "".join(f"{'a' * n}\t{'b' * 20}\t{n / 5}\n" for n in range(1, 21))
    )
    saved = run.json(
        "fit", tmp_path / "rated.tsv", "--method", "length", "--output", tmp_path / "m.json"
    )
    assert saved["features"] == [{"method": "length", "weight": pytest.approx(4)}]


def test_every_command_and_flag_has_help_and_every_command_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES.values())
    for name in cli.list_commands(context := click.Context(cli)):
        command = cli.get_command(context, name)
        assert command.help and f"ontosim {name}" in manual
        assert all(p.help or p.hidden for p in command.params if isinstance(p, click.Option))


@pytest.mark.parametrize("page", PAGES)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", PAGES[page].read_text())
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []


def test_one_pair_of_concepts_imports_nothing_heavy():
    script = "import sys; from ontosim.cli import cli; cli(['concepts', 'dog', 'cat', '--in', 'wordnet'], standalone_mode=False); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {
        "numba",
        "sqlalchemy",
        "networkx",
        "scipy",
        "spacy",
        "nltk",
        "sklearn",
        "rich",
    }
