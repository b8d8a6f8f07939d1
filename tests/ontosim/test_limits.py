"""Past a limit comes a clear refusal, and under one no more work than the job needs.

Each runs in a process whose memory and processor time are capped.
"""

import gzip
import os
import random
import resource
import subprocess
import sys
import zipfile

import pytest
from timing import run

from tests import samples
from tests.conftest import COMMAND

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


def capped(*arguments, megabytes=600):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (90, 90))

    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "ONTOSIM_THREADS": "1"}
    return subprocess.run(
        [*COMMAND, *arguments], preexec_fn=cap, env=one_thread, capture_output=True, text=True
    )


def refusal(*arguments):
    done = capped(*arguments)
    (error,) = [line for line in done.stderr.splitlines() if "for the header" not in line]
    assert done.returncode == 1
    return error


def test_a_long_line(tmp_path):
    with (path := tmp_path / "line.tsv").open("wb") as file:
        file.writelines([b"x" * 2**20] * 30)
    assert "line 1: longer than the limit" in refusal(
        "sentences", "--file", path, "--method", "qgram"
    )


def test_a_long_text(tmp_path):
    path = samples.write(
        tmp_path / "pairs.tsv", f"sentence1\tsentence2\na\tb\n{'word ' * 30_000}\tb\n"
    )
    assert "line 3: The text 'word" in refusal(
        "sentences", "--file", path, "--method", "levenshtein"
    )


def test_files_that_unpack_to_gigabytes(tmp_path):
    lines = b"! a comment that is here only to be repeated\n" * 2**20
    bomb = samples.write(tmp_path / "bomb.obo.gz", gzip.compress(lines) * 100)
    assert "unpacks to over 200 times" in refusal(
        "build", "obo", bomb, "--store", tmp_path / "store"
    )
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bomb.obo", lines * 7)
    assert "unpacks to over 200 times" in refusal(
        "build", "obo", tmp_path / "bomb.zip", "--store", tmp_path / "store"
    )


def test_entities_that_expand_to_gigabytes(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    text = f'<!DOCTYPE DescriptorRecordSet [<!ENTITY e0 "ha">{entities}]><DescriptorRecordSet a="&e10;"/>'
    path = samples.write(tmp_path / "laughs.xml", text)
    assert "never expanded" in refusal("build", "mesh", path, "--store", tmp_path / "store")


def test_deep_nesting(tmp_path):
    path = samples.write(tmp_path / "deep.jsonl", '{"a": ' * 10**6)
    assert "line 1: not valid JSON" in refusal("sentences", "--file", path, "--method", "qgram")
    (nested := tmp_path / "0.zip").write_bytes(b"")
    for level in range(1, 6):
        with zipfile.ZipFile(tmp_path / f"{level}.zip", "w") as archive:
            archive.write(nested, nested.name)
        nested = tmp_path / f"{level}.zip"
    assert "nested over 3 deep" in refusal("build", "umls", nested, "--store", tmp_path / "store")


@pytest.mark.parametrize(
    "pieces",
    [["stroke", "no", "5 mg", "left", "right", "dog (DG)", "w{}", "{}"], ["(", "1,", "a-"]],
)
def test_a_text_at_the_limit_is_scored(pieces):
    chance = random.Random(0)
    a, b = (
        " ".join(chance.choice(pieces).format(n) for n in range(40_000))[:100_000] for _ in "ab"
    )
    done = capped("sentences", a, b, "--method", "com", "--method", "fast", megabytes=1500)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("com\t0.") or done.stdout.startswith("com\t1.")


def test_dedupe_builds_no_square_matrix(tmp_path):
    # One of 32-bit numbers would take 1.6 GB.
    lines = [f"the study found w{n} and w{n + 1} with x{n}" for n in range(20_000)]
    path = samples.write(tmp_path / "notes.txt", "\n".join([*lines, lines[7] + "!"]))
    done = capped("dedupe", path, "--method", "jaccard", megabytes=1000)
    assert [row.split("\t")[1] for row in done.stdout.splitlines()] == ["line", "8", "20001"]


def test_the_linker_on_the_starter_set_fits_in_a_gigabyte_and_a_half(starter_path):
    pytest.importorskip("scispacy")
    command = ("link", "The rats were hypotensive.", "--store", starter_path)
    assert run(*COMMAND, *command).gigabytes < 1.5
