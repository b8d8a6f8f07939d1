"""Faults, made for real in child processes."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

import ontosim
from tests import samples
from tests.conftest import COMMAND

# Runs the command line, but stops at a chosen function: to die there, or to wait for a line.
INTERRUPTED = """
import os, pkgutil, signal, sys
owner, name, action = sys.argv[1:4]
original = getattr(pkgutil.resolve_name(owner), name)
def interrupted(*arguments):
    if action == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    setattr(pkgutil.resolve_name(owner), name, original)
    print("waiting", flush=True)
    sys.stdin.readline()
    return original(*arguments)
setattr(pkgutil.resolve_name(owner), name, interrupted)
del sys.argv[1:4]
from ontosim.cli import main
main()
"""
PIPES = {
    "stdin": subprocess.PIPE,
    "stdout": subprocess.PIPE,
    "stderr": subprocess.PIPE,
    "text": True,
}


@pytest.fixture
def store(small_path, tmp_path):
    (tmp_path / "stores").mkdir()
    return shutil.copy(small_path, tmp_path / "stores" / "store.sqlite")


@pytest.fixture
def build(tmp_path, store):
    source = samples.write(
        tmp_path / "big.obo", samples.obo({f"n{n}": [f"n{n // 2}"] * (n > 0) for n in range(5000)})
    )
    return lambda name: ["build", "obo", source, "--name", name, "--store", store]


def interrupted(owner, name, action, arguments):
    return subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED, owner, name, action, *arguments], **PIPES
    )


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.endswith(".lock"))


@pytest.mark.parametrize(
    "point",
    [
        ("shutil", "copyfile"),
        ("ontology_store.graph.freeze:Hierarchy", "freeze"),
        ("ontology_store.writer:Editor", "_put_array"),
        ("os", "fsync"),
    ],
)
def test_a_killed_build_changes_nothing_and_the_next_one_works(store, build, point):
    before = store.read_bytes()
    assert interrupted(*point, "die", build("mesh")).wait() == -signal.SIGKILL
    assert store.read_bytes() == before
    subprocess.run([*COMMAND, *build("mesh")], check=True)
    assert ontosim.open(store)["mesh"].similarity("n2", "n3") == 1 / 3
    assert visible(store.parent) == ["store.sqlite"]


@pytest.mark.parametrize("room", [0.5, 1.2])
def test_a_full_disk_leaves_the_store_whole(store, build, room):
    before = store.read_bytes()
    limit = int(len(before) * room)
    done = subprocess.run(
        [*COMMAND, *build("more")],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        **PIPES,
    )
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1 and "space" in done.stderr
    assert store.read_bytes() == before
    assert visible(store.parent) == ["store.sqlite"]


def test_two_builds_at_once_both_land_and_readers_are_never_held_up(store, build):
    early_reader = ontosim.open(store)
    first = interrupted("ontology_store.writer:Editor", "_put_array", "wait", build("mesh"))
    assert first.stdout.readline() == "waiting\n"
    second = subprocess.Popen([*COMMAND, *build("second")], **PIPES)
    assert "Waiting for another process" in second.stderr.readline()
    assert ontosim.open(store)["mesh"].similarity("heart attack", "stroke") == 1 / 3
    first.communicate("\n")
    second.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    assert [ontosim.open(store)[name].similarity("n2", "n3") for name in ("mesh", "second")] == [
        1 / 3
    ] * 2
    assert early_reader["mesh"].similarity("heart attack", "stroke") == 1 / 3


def test_a_read_only_store_serves_several_processes(store, tmp_path):
    command = [*COMMAND, "concepts", "heart attacks", "stroke", "--in", "mesh", "--store", store]
    if os.geteuid() == 0:  # root must first give up its right to ignore permissions
        if not shutil.which("setpriv"):
            pytest.skip("as root, this needs setpriv")
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    store.chmod(0o444)
    store.parent.chmod(0o555)
    environment = os.environ | {"ONTOSIM_CACHE": str(store.parent / "cache")}
    readers = [subprocess.Popen(command, env=environment, **PIPES) for _ in range(3)]
    outputs = [reader.communicate() for reader in readers]
    store.parent.chmod(0o755)
    assert [out for out, _ in outputs] == ["path\t0.3333\n"] * 3
    assert all("is not kept" in said for _, said in outputs)
    assert os.listdir(store.parent) == ["store.sqlite"]


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b[:-9] + b"damaged!!", lambda b: b""]
)
def test_a_damaged_index_is_rebuilt(store, tmp_path, monkeypatch, caplog, damage):
    monkeypatch.setenv("ONTOSIM_CACHE", str(tmp_path / "cache"))
    ontosim.open(store).link(["stroke"], mapper="dictionary")
    (index,) = (tmp_path / "cache" / "indexes").glob("*.arrays")
    whole = index.read_bytes()
    index.unlink()
    index.write_bytes(damage(whole))
    assert ontosim.open(store).link(["stroke"], mapper="dictionary")[0][0].ids == ["D900010"]
    assert "is damaged" in caplog.text
    assert index.read_bytes() == whole


def test_an_index_follows_a_rebuilt_ontology(store, tmp_path):
    assert not ontosim.open(store).link(["TP53"], mapper="dictionary")[0]
    genes = samples.write(tmp_path / "genes.obo", samples.obo({"G:9": []}, {"G:9": ["TP53"]}))
    ontosim.build("obo", genes, store=store)
    assert ontosim.open(store).link(["TP53"], mapper="dictionary")[0][0].ids == ["G:9"]


def test_a_damaged_compiler_cache_costs_only_time(tmp_path):
    script = "import ontosim; print(ontosim.open()['drugs'].pairs(['cephem'] * 50000, ['penam'] * 50000)[-1])"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first = subprocess.run([sys.executable, "-c", script], env=environment, **PIPES)
    assert "Compiling" in first.stderr
    assert subprocess.run([sys.executable, "-c", script], env=environment, **PIPES).stderr == ""
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(b"damaged")
    again = subprocess.run([sys.executable, "-c", script], env=environment, **PIPES)
    assert again.stdout == first.stdout == f"{1 / 3}\n"
    assert "NUMBA_CACHE_DIR" in again.stderr


def test_a_damaged_store_is_refused(store):
    with sqlite3.connect(store) as connection:
        connection.execute(
            "UPDATE array SET data = zeroblob(length(data)) WHERE name = 'distances'"
        )
    with pytest.raises(ontosim.StoreError, match="wrong checksum"):
        ontosim.open(store)["mesh"].similarity("eye", "face")
    store.write_bytes(store.read_bytes()[:20_000])
    with pytest.raises(ontosim.StoreError, match="damaged"):
        ontosim.open(store)["mesh"].similarity("eye", "face")


@pytest.fixture
def scoring(tmp_path):
    rows = "".join(f"sentence number {n} of many\tanother sentence {n}\n" for n in range(300_000))
    path = samples.write(tmp_path / "pairs.tsv", "sentence1\tsentence2\n" + rows)
    return [*COMMAND, "sentences", "--file", path, "--method", "qgram"]


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_job_is_quiet_and_leaves_no_output_that_looks_whole(
    scoring, tmp_path, sent, jobs
):
    output = samples.write(tmp_path / "scores.tsv", "last week's scores")
    job = subprocess.Popen(
        [*scoring, "--output", output, "--jobs", jobs],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **PIPES,
    )
    while not any(path.stat().st_size for path in tmp_path.glob(".scores.tsv.*")):
        assert job.poll() is None
        time.sleep(0.02)
    workers = psutil.Process(job.pid).children()
    (os.killpg if sent == signal.SIGINT else os.kill)(
        job.pid, sent
    )  # Ctrl-C reaches the whole group
    said = job.communicate(timeout=60)[1]
    assert job.returncode in (-sent, 128 + sent)
    assert "Traceback" not in said
    assert output.read_text() == "last week's scores"
    assert sent == signal.SIGKILL or not list(tmp_path.glob(".scores.tsv.*"))
    assert all(w.status() == psutil.STATUS_ZOMBIE for w in psutil.wait_procs(workers, timeout=5)[1])


def test_a_closed_pipe_ends_quietly(scoring):
    job = subprocess.Popen(scoring, **PIPES)
    job.stdout.readline()
    job.stdout.close()
    (said,) = job.stderr.read().splitlines()
    assert "took line 1 for the header" in said and job.wait() != 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*COMMAND, "sentences", "a", "b", "--method", "qgram"], **PIPES | {"stdout": full}
        )
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1 and "No space" in done.stderr
