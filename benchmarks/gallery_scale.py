"""Large galleries and piles: python -m benchmarks.gallery_scale [--pages 100000] [--pile 20000]

The descriptors are synthetic: crosses of those of a few generated pages, five pages to a writer.
They show time and memory, and say nothing about accuracy. Each step has a process of its own,
whose peak memory is read from /proc. The galleries take 1.5 GB in the temporary folder.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from hwfast import Gallery
from hwfast.batch import describe_pages
from hwfast.gallery import answers, grouping, naming
from hwfast.gallery.enrolling import admit_pages
from hwfast.gallery.fitted import FittedGallery
from hwfast.methods import make_method
from hwfast.results import Described
from hwfast.synthetic import write_collection

PAGES_A_WRITER = 5
DRAWN_WRITERS, DRAWN_PAGES = 10, 4
METHOD = make_method()


def crossed_pages(drawn, count):
    """Give pages, with their writers.

    A writer takes each number of a description from one drawn writer, and each page takes it from
    any of that writer's pages. So pages and hands vary about as much as the drawn ones do.
    """
    stock = np.stack([page.description for page in describe_pages([drawn], METHOD, jobs=1)])
    stock = stock.reshape(DRAWN_WRITERS, DRAWN_PAGES, -1)
    places = np.arange(stock.shape[2])
    chance = np.random.default_rng(0)
    for page in range(count):
        if page % PAGES_A_WRITER == 0:
            parents = chance.integers(DRAWN_WRITERS, size=len(places))
        description = stock[parents, chance.integers(DRAWN_PAGES, size=len(places)), places]
        yield Described(
            page, None, 1, f"{page:064x}", None, 0, f"{page // PAGES_A_WRITER}", description
        )


def build(path, drawn, pages):
    """Leave a gallery unfitted. It has the drawn writers too, so that queries have an answer."""
    gallery = Gallery(path)
    added = gallery.enroll(drawn).added
    crosses = crossed_pages(drawn, pages - added)
    assert sum(1 for _ in admit_pages(gallery._database, gallery._settings, METHOD, crosses))
    assert sum(gallery.writers().values()) == pages


def peak_megabytes():
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def fit(path):
    started = time.perf_counter()
    with Gallery(path) as gallery:
        gallery.fit()
    return time.perf_counter() - started, peak_megabytes()


def cold_identify(path, query):
    command = [sys.executable, "-m", "hwfast", "identify", query, "-g", path, "--format", "jsonl"]
    started = time.perf_counter()
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    seconds = time.perf_counter() - started
    assert answer["candidates"][0]["writer"] == Path(query).parent.name
    return seconds


def milliseconds_a_page(path, scans):
    """To read and describe a page, and to match it, in a batch on one core."""
    fitted = Gallery(path)._with_writers()

    def describe():
        return list(islice(describe_pages([scans], METHOD, jobs=1), 96))

    def match():
        results = answers.page_by_page(pages, lambda block: naming.identify(fitted, 5, 0.02, block))
        assert sum(len(result.candidates) for result in results) == 5 * len(pages)

    def best_time(work):
        times = []
        for _ in range(3):
            started = time.perf_counter()
            work()
            times.append(time.perf_counter() - started)
        return 1000 * min(times) / len(pages)

    pages = describe()
    return best_time(describe), best_time(match)


def cluster(drawn, count):
    pages = list(crossed_pages(drawn, count))
    writers = [page.writer for page in pages]
    started = time.perf_counter()
    groups = [page.group for page in grouping.cluster(FittedGallery(METHOD), 0.02, pages)]
    seconds, peak = time.perf_counter() - started, peak_megabytes()

    from sklearn.metrics import adjusted_rand_score

    agreement = adjusted_rand_score(writers, groups)
    assert agreement > 0.9, agreement
    return seconds, peak, agreement


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def measure_galleries(folder, drawn, largest):
    queries, _ = write_collection(folder / "queries", DRAWN_WRITERS, [11, 12, 13])
    data = os.environ.get("HWFAST_DATA")
    scans = Path(data, "iam") if data else folder / "queries"
    sizes = [100, largest // 10, largest]
    paths = [folder / f"{number}.db" for number in range(len(sizes))]
    fits = []
    for path, pages in zip(paths, sizes, strict=True):
        apart(build, path, drawn, pages)
        fits.append(apart(fit, path))
    colds = np.min(
        [[cold_identify(path, query) for path in paths] for query in queries[:5]], axis=0
    )

    print("    pages  file MB   fit s  fit peak MB  cold identify s")
    for pages, path, (seconds, peak), cold in zip(sizes, paths, fits, colds, strict=True):
        megabytes = path.stat().st_size / 2**20
        print(f"{pages:9,} {megabytes:8.0f} {seconds:7.2f} {peak:12.0f} {cold:16.3f}")
    time_growth, memory_growth = np.divide(fits[2], fits[1])
    print(f"fitting 10x the pages: {time_growth:.1f}x the time, {memory_growth:.1f}x the memory")
    print(f"cold identify, largest over smallest: {colds[2] / colds[0]:.2f}x (target: at most 5x)")
    describing, matching = apart(milliseconds_a_page, paths[2], scans)
    print(
        f"a page of {scans.name}: {describing:.2f} ms to read and describe, {matching:.2f} ms to"
        f" match: {matching / describing:.2f}x (target: at most 1x)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000, help="in the gallery; 0 for none")
    parser.add_argument("--pile", type=int, default=20_000, help="pages to cluster; 0 for none")
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line has it
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_collection(folder / "drawn", DRAWN_WRITERS, DRAWN_PAGES)
        if options.pages:
            measure_galleries(folder, folder / "drawn", options.pages)
        if options.pile:
            seconds, peak, agreement = apart(cluster, folder / "drawn", options.pile)
            print(
                f"cluster of {options.pile:,} pages: {seconds:.1f} s, peak {peak:.0f} MB (target:"
                f" within 4 GB), adjusted Rand index {agreement:.3f}"
            )


if __name__ == "__main__":
    main()
