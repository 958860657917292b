"""Small data in the formats that the public projects read. Runs on Python 3.7 and later."""

from __future__ import annotations

import gzip
import struct
from pathlib import Path
from typing import Any

import numpy as np


def digits(count: int) -> tuple[Any, Any]:
    images = np.random.RandomState(0).randint(0, 256, (count, 28, 28)).astype("uint8")
    part = images, (np.arange(count) % 10).astype("uint8")
    return part, part


def photos(count: int) -> tuple[Any, Any]:
    images = np.random.RandomState(0).randint(0, 256, (count, 32, 32, 3)).astype("uint8")
    part = images, (np.arange(count) % 10)[:, None]
    return part, part


def digit_files(folder: str, train_count: int, test_count: int) -> None:
    Path(folder).mkdir()
    for part, count in (("train", train_count), ("t10k", test_count)):
        (images, labels), _ = digits(count)
        with gzip.open(f"{folder}/{part}-images-idx3-ubyte.gz", "wb", compresslevel=0) as file:
            file.write(struct.pack(">4i", 2051, count, 28, 28) + images.tobytes())
        with gzip.open(f"{folder}/{part}-labels-idx1-ubyte.gz", "wb") as file:
            file.write(struct.pack(">2i", 2049, count) + labels.tobytes())


def reviews(count: int) -> tuple[Any, Any]:
    part = np.random.RandomState(0).randint(1, 50, (count, 10)), np.arange(count) % 2
    return part, part


def first_lines(pattern: str, count: int) -> None:
    for path in Path().glob(pattern):
        path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:count]))


def citations(stem: str, count: int) -> None:
    words = np.random.RandomState(0).randint(0, 2, (count, 12))
    papers = (f"{i} 1 {' '.join(map(str, row))} class{i % 2}\n" for i, row in enumerate(words))
    Path(f"{stem}.content").write_text("".join(papers))
    Path(f"{stem}.cites").write_text("".join(f"{i} {(i * 7 + 2) % count}\n" for i in range(count)))


def payments(path: str, count: int) -> None:
    columns = ["Time", *(f"V{i}" for i in range(1, 29)), "Amount", "Class"]
    rows = np.random.RandomState(0).rand(count, len(columns))
    rows[:, -1] = np.arange(count) % 5 == 0
    np.savetxt(path, rows, fmt="%g", delimiter=",", header=",".join(columns), comments="")


def vibrations(folder: str) -> None:
    Path(folder).mkdir(parents=True)
    for index, rows in enumerate(np.random.RandomState(0).rand(48, 5, 4)):
        name = f"2004.02.{12 + index // 8}.{11 + index % 8}.52.39"
        np.savetxt(f"{folder}/{name}", rows, fmt="%.3f", delimiter="\t")


def pictures(folder: str, count: int, side: int) -> None:
    Path(folder).mkdir(parents=True)
    for index, pixels in enumerate(np.random.RandomState(0).rand(count, side, side, 3) * 255):
        __import__("PIL.Image").Image.fromarray(pixels.astype("uint8")).save(
            f"{folder}/{index}.png"
        )


def boxes(folder: str, count: int) -> None:
    rows = (f"{i}.png,{9 + i},{40 + i},15,{45 + i},{1 + i % 5}\n" for i in range(count))
    Path(folder, "boxes.csv").write_text("frame,xmin,xmax,ymin,ymax,class_id\n" + "".join(rows))


def insured_people(path: str, count: int) -> None:
    rows = (
        f"{20 + i},{'fm'[i % 2]},{20.5 + i % 7},{i % 3},{'yn'[i % 5 > 0]},{'news'[i % 4]},{i * 3.5}"
        for i in range(count)
    )
    Path(path).write_text("age,sex,bmi,children,smoker,region,charges\n" + "\n".join(rows))


def road_speeds(stem: str, roads: int) -> None:
    draw = np.random.RandomState(0).rand
    distances = draw(roads, roads) * 1000
    np.savetxt(f"{stem}_W_{roads}.csv", distances + distances.T, delimiter=",")
    np.savetxt(f"{stem}_V_{roads}.csv", 40 + 30 * draw(3 * 288, roads), delimiter=",")


def drive(folder: str, count: int) -> None:
    pictures(folder, count, 160)
    rows = (f"{i}.png,{i}.png,{i}.png,{i / 10}\n" for i in range(count))
    Path(folder, "driving_log.csv").write_text("center,left,right,steering\n" + "".join(rows))


def purchases(folder: str, count: int) -> None:
    Path(folder).mkdir()
    for part, step in (("train", 3), ("test", 7)):
        rows = (f"{i} {(i + step) % count} {(i * step + 1) % count}\n" for i in range(count))
        Path(folder, f"{part}.txt").write_text("".join(rows))
