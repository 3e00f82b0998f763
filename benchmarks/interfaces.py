"""Times identification through each interface, on one core: `python -m benchmarks.interfaces`.

The pages are synthetic, by writers that nothing was tuned on. C starts from decoded pixels and ends
at the descriptor, since files and galleries are Python's; the others go from file to name.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

import hwfast
from benchmarks import piles
from benchmarks.identify import race, run_module
from hwfast import capi
from hwfast.scans import read_scan
from hwfast.synthetic import write_collection, write_page

WRITERS = range(501, 531)


def describe_in_c(greys):
    size = capi.hwfast_allograph_descriptor_size()
    page, descriptor = np.zeros(1, np.uintp), np.empty(size, np.float32)
    for grey in greys:
        assert not capi.hwfast_clean(grey.ctypes, *grey.shape, grey.strides[0], page.ctypes)
        assert not capi.hwfast_page_allograph_descriptor(page.item(), descriptor.ctypes, size)
        capi.hwfast_page_free(page.item())
    return descriptor


def time_interfaces(files, gallery, model, rounds):
    decoded = {file: read_scan(file).grey for file in {file.resolve() for file in files}}
    greys = [decoded[file.resolve()] for file in files]
    command = ["hwfast", "identify", *files, "-g", gallery.path, "-j", "1", "--format", "jsonl"]
    seconds, (lines, answers, names, descriptor) = race(
        rounds,
        lambda: run_module(*command),
        lambda: gallery.identify(files, jobs=1),
        lambda: model.predict(files),
        lambda: describe_in_c(greys),
    )
    printed = [json.loads(line)["candidates"][0]["writer"] for line in lines.splitlines()]
    assert printed == [answer.candidates[0].writer for answer in answers] == list(names)
    assert np.array_equal(descriptor, hwfast.PageDescriptors().fit_transform(files[-1:])[0])
    return seconds


def main():
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        folder = Path(scratch)

        def saved(name, grey):
            Image.fromarray(grey).save(folder / name)
            return [folder / name]

        known, writers = write_collection(folder / "known", WRITERS, 1)
        pages, _ = write_collection(folder / "new", WRITERS, [2])
        word = hwfast.read_page(pages[0]).words
        top, left, bottom, right = word[np.argmax(word[:, 3] - word[:, 1])]
        cases = {
            "a word": saved("word.png", read_scan(pages[0]).grey[top:bottom, left:right]),
            "a page": [Path(pages[0])],
            "a 600 dpi page": saved("large.png", write_page(WRITERS[0], 2, dpi=600)),
            "1,000 pages": sorted(piles.repeat(pages, 1000, folder / "pile").iterdir()),
        }
        model = hwfast.WriterIdentifier(n_jobs=1).fit(known, writers)
        with hwfast.Gallery(folder / "known.db") as gallery:
            gallery.enroll(known, writers)
            print("| Milliseconds | Command, with start-up | `Gallery` | `WriterIdentifier` | C |")
            print("|---|---|---|---|---|")
            for case, files in cases.items():
                seconds = time_interfaces(files, gallery, model, 1 if len(files) > 1 else 5)
                cells = (f"{1000 * one:,.{1 if one < 0.1 else 0}f}" for one in seconds)
                print(f"| {case} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
