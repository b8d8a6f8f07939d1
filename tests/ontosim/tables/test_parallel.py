import random
import subprocess

import pytest

from tests import samples
from tests.conftest import COMMAND
from tests.ontosim.conftest import WORDS


@pytest.fixture
def job(tmp_path):
    chance = random.Random(0)
    rows = (
        "\t".join(" ".join([*chance.sample(WORDS, 5), f"w{n}"]) for _ in "ab")
        for n in range(30_000)
    )
    path = samples.write(tmp_path / "pairs.tsv", "sentence1\tsentence2\n" + "\n".join(rows))
    return [
        *COMMAND,
        "sentences",
        "--file",
        path,
        "--method",
        "com",
        "--method",
        "qgram",
        "--mapper",
        "dictionary",
    ]


def test_processes_give_exactly_the_serial_scores(job, tmp_path):
    assert subprocess.check_output([*job, "--jobs", "2"]) == subprocess.check_output(job)
    terms = samples.write(
        tmp_path / "terms.tsv", "term1\tterm2\n" + "penam\tcephem\nqqq\troot\n" * 300
    )
    command = [*COMMAND, "concepts", "--file", terms, "--in", "drugs", "--exact"]
    assert subprocess.check_output([*command, "--jobs", "2"]) == subprocess.check_output(command)


def test_dask_gives_exactly_the_serial_scores_though_a_worker_is_killed(job):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    import psutil

    expected = subprocess.check_output(job)
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "n_workers": 2,
        "threads_per_worker": 1,
    }
    with distributed.LocalCluster(**options) as cluster:
        running = subprocess.Popen(
            [*job, "--scheduler", cluster.scheduler_address], stdout=subprocess.PIPE
        )
        # The job now waits on this pipe, with most of its chunks still to come.
        start = running.stdout.read(100_000)
        psutil.Process(next(iter(cluster.workers.values())).pid).kill()
        assert start + running.stdout.read() == expected
        assert running.wait() == 0


def test_a_worker_with_another_store_is_refused(built):
    from ontosim import StoreError
    from ontosim.tables import parallel
    from ontosim.tables.concept_job import ConceptJob

    job = ConceptJob(built("obo", "[Term]\nid: a\n"), ["path"])
    built("obo", "[Term]\nid: b\n")
    with pytest.raises(StoreError, match="Copy that store"):
        list(parallel.on_processes(job, 1, [[("a", "a")]]))
