"""16 clients on loopback for one minute: the command line's scores, no errors, flat memory.

Usage: python scripts/benchmark_service.py DATA
"""

import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import requests
from timing import ONTOSIM, distinct_sentences, write_pairs

CLIENTS, SECONDS, MOST_REQUESTS, PAIRS = 16, 60, 20_000, 100


def main(data: Path, folder: Path) -> None:
    sentences = distinct_sentences(data, 2 * PAIRS)
    pairs = list(zip(sentences[0::2], sentences[1::2], strict=True))
    command = [*ONTOSIM, "sentences", "--file", str(write_pairs(folder / "pairs.tsv", sentences))]
    printed = subprocess.check_output(command, text=True).splitlines()[1:]
    expected = [float(line.rpartition("\t")[2]) for line in printed]

    with subprocess.Popen(
        [*ONTOSIM, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(line.split()[-1] for line in server.stderr or () if "Serving" in line)
            end = time.monotonic() + SECONDS

            def client(seed: int) -> list[float]:
                chance, differences = random.Random(seed), []
                while time.monotonic() < end and len(differences) < MOST_REQUESTS:
                    row = chance.randrange(PAIRS)
                    answer = requests.post(
                        f"{address}/v1/sentences", json={"pairs": [pairs[row]]}, timeout=60
                    )
                    answer.raise_for_status()
                    differences.append(abs(answer.json()["scores"][0] - expected[row]))
                return differences

            with ThreadPoolExecutor(CLIENTS) as pool:
                running, megabytes = pool.map(client, range(CLIENTS)), []
                for _ in range(6):
                    time.sleep(SECONDS / 6)
                    megabytes.append(psutil.Process(server.pid).memory_info().rss >> 20)
                differences = [difference for own in running for difference in own]
        finally:
            server.terminate()
    print(f"{len(differences):,} requests, no errors; greatest difference {max(differences):.1g}")
    print(f"Megabytes, every ten seconds: {megabytes}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
