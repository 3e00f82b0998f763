"""Claims on IAM pages photographed on desks: `HWFAST_DATA=... python -m benchmarks.sheet`."""

import os
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

import hwfast
from hwfast.scans import find_scans, label_scans, read_scan

# Rotations of the sheet about the camera's three axes, at most, in radians.
VIEWS = {"square": (0, 0, 0.06), "tilted": (0.55, 0.35, 0.3), "foot cut off": (0.4, 0.1, 0.08)}


def desks(size, random):
    y, x = np.ogrid[: size[1], : size[0]]

    def grain(width, height, mean, spread):
        coarse = random.normal(mean, spread, (size[1] // height, size[0] // width))
        return cv2.resize(coarse.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)

    return {
        "cloth": lambda: grain(4, 4, 90, 35),
        "light cloth": lambda: grain(7, 7, 205, 28),
        "white lid": lambda: grain(3, 3, 246, 3),
        "black lid": lambda: grain(2, 2, 20, 5),
        "wood": lambda: grain(140, 4, 150, 20) + grain(400, 50, 0, 14),
        "granite": lambda: grain(22, 22, 140, 40),
        "marble": lambda: 180 - 110 * np.exp(-(grain(70, 70, 0, 11) ** 2)),
        "gingham": lambda: 235 - 70 * (x // 45 % 2) - 70 * (y // 45 % 2),
        "stripes": lambda: 170 - 110 * ((x + y // 3) % 40 < 7),
        "dots": lambda: 50 + 170 * ((x % 70 - 35) ** 2 + (y % 70 - 35) ** 2 < 90),
        "weave": lambda: 150 + 45 * np.sin(x / 1.7) * np.sin(y / 1.7) + grain(30, 3, 0, 14),
    }


def photograph(file, desk, view, random):
    sheet = 45 + cv2.GaussianBlur(read_scan(file).grey.astype(np.float32), (0, 0), 0.7) * 0.67
    height, width = sheet.shape
    margin = int(random.integers(150, 600))
    size = width + 2 * margin, height + 2 * margin
    focal = np.hypot(*size) * random.uniform(0.6, 1)
    axes = cv2.Rodrigues(random.uniform(-1, 1, 3) * VIEWS[view])[0][:, :2]
    corner = np.array([0, 0, 1.1 * focal]) - axes @ (width / 2, height / 2)
    lens = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
    to_photo = lens @ np.column_stack([axes, corner])
    photo = desks(size, random)[desk]().astype(np.float32)
    cv2.warpPerspective(sheet, to_photo, size, photo, cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT)
    photo *= np.linspace(1, 0.8, size[1], dtype=np.float32)[:, None]
    photo += 2.5 * random.standard_normal(photo.shape, np.float32)
    return photo[: -margin - 150 if view == "foot cut off" else None].clip(0, 255).astype(np.uint8)


def save(photo, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(file), photo, (cv2.IMWRITE_JPEG_QUALITY, 88))


def main(data, folder):
    random = np.random.default_rng(0)
    pages = [sorted(writer.glob("*.png")) for writer in sorted((data / "iam").glob("*/"))]
    kinds = list(desks((1, 1), random))
    with hwfast.Gallery(folder / "gallery.db") as gallery:
        gallery.enroll([own[0] for own in pages], [own[0].parent.name for own in pages])

        def judge(name, claims):
            verdicts = (getattr(one, "verdict", "refused") for one in gallery.check_claims(claims))
            print(f"{name:14}", dict(Counter(verdicts)), flush=True)

        seconds = {own[1] for own in pages}
        judge("as scanned", [s for s in label_scans(data / "iam") if Path(s.file) in seconds])
        for shift, view in enumerate(VIEWS):
            for number, (_, second, *_) in enumerate(pages):
                photo = photograph(second, kinds[(number + shift) % len(kinds)], view, random)
                save(photo, folder / view / second.parent.name / "page.jpg")
            judge(view, label_scans(folder / view))

        strangers = find_scans([data / "iam-strangers"])
        for number, file in enumerate(strangers):
            desk = kinds[number % len(kinds)]
            place = "enrolled" if number < len(kinds) else "strangers"
            save(photograph(file, desk, "square", random), folder / place / desk / f"{number}.jpg")
        gallery.enroll(folder / "enrolled")
        answers = gallery.identify(folder / "strangers")
        named = sum(answer.writer == Path(answer.file).parent.name for answer in answers)
        print(f"{named} of {len(answers)} strangers got the name enrolled on their desk")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(os.environ["HWFAST_DATA"]), Path(scratch))
