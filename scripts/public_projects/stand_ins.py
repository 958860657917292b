"""Small data in the formats that the public projects read. Runs on Python 3.7 and later."""

from __future__ import annotations

import gzip
import io
import struct
import sys
import wave
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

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


def first_files(pattern: str, count: int) -> None:
    for path in sorted(Path().glob(pattern))[count:]:
        path.unlink()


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


def box_lines(folder: str, count: int, *paths: str) -> None:
    """Each picture with three boxes, so that four pictures show all of ten classes."""
    rows = (
        f"{folder}/{i}.png 4,{6 + i},17,{22 + i},{i} 9,{2 + i},41,{60 - i},{4 + i} "
        f"30,{20 + i},60,{45 + i},{8 + i % 2}\n"
        for i in range(count)
    )
    text = "".join(rows)
    for path in paths:
        Path(path).write_text(text)


def house_numbers(folder: str, count: int) -> None:
    Path(folder).mkdir()
    (images, labels), _ = photos(count)
    for part in ("extra", "test"):
        content = {"X": images.transpose(1, 2, 3, 0), "y": (labels + 1).astype("uint8")}
        __import__("scipy.io").io.savemat(f"{folder}/{part}_32x32.mat", content)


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


def voices(folder: str, count: int) -> None:
    """Noise, named after five moods of two speakers as in RAVDESS, and two files as in SAVEE."""
    Path(folder).mkdir()
    names = [f"03-01-0{2 + i % 5}-01-01-{i // 10:02}-0{1 + i % 2}" for i in range(count)]
    draw = np.random.RandomState(0).randint
    for index, name in enumerate([*names, "f10 (2)", "f11 (2)"]):
        with wave.open(f"{folder}/{name}.wav", "wb") as file:
            file.setparams((1, 2, 44100, 0, "NONE", ""))
            loudness = 1000 + 400 * index
            file.writeframes(draw(-loudness, loudness, 3 * 44100).astype("<i2").tobytes())


def go_positions(count: int) -> tuple[Any, Any]:
    planes = np.random.RandomState(0).randint(0, 2, (count, 7, 19, 19))
    return planes.astype("float32"), np.eye(19 * 19, dtype="float32")[:count]


def word_vectors(path: str, words: str, size: int) -> None:
    draw = np.random.RandomState(0).rand
    rows = (" ".join([word, *(f"{each:.3f}" for each in draw(size))]) for word in words)
    Path(path).write_text("\n".join(rows), encoding="utf-8")


def faces(path: str, count: int) -> None:
    """A TFRecord file, made without TensorFlow, which the project has to be first to import."""
    records = b""
    for index, pixels in enumerate(np.random.RandomState(0).rand(count, 16, 16, 3) * 255):
        picture = io.BytesIO()
        __import__("PIL.Image").Image.fromarray(pixels.astype("uint8")).save(picture, "png")
        features = {
            b"image/source_id": _field(3, _field(1, bytes([index]))),
            b"image/filename": _field(1, _field(1, b"face.png")),
            b"image/encoded": _field(1, _field(1, picture.getvalue())),
        }
        entries = (_field(1, _field(1, key) + _field(2, each)) for key, each in features.items())
        example = _field(1, b"".join(entries))
        records += _with_checksum(struct.pack("<Q", len(example))) + _with_checksum(example)
    Path(path).write_bytes(records)


def no_window() -> None:
    """Tkinter without a display, for a game that keeps its positions on a canvas."""
    sys.modules["tkinter"] = MagicMock(Tk=_Widget, Canvas=_Canvas)
    sys.modules["PIL.ImageTk"] = MagicMock()


class _Widget:
    def _ignore(self, *_: Any, **__: Any) -> None:
        pass

    title = geometry = update = pack = create_line = delete = tag_raise = _ignore


class _Canvas(_Widget):
    def __init__(self, *_: Any, **__: Any) -> None:
        self._places: list[list[float]] = []

    def create_image(self, x: float, y: float, **_: Any) -> int:
        self._places.append([x, y])
        return len(self._places) - 1

    def coords(self, image: int) -> list[float]:
        return list(self._places[image])

    def move(self, image: int, right: float, down: float) -> None:
        x, y = self._places[image]
        self._places[image] = [float(x + right), float(y + down)]


def _field(number: int, content: bytes) -> bytes:
    """A protobuf field of under 16 kB."""
    high, low = divmod(len(content), 128)
    return bytes([number << 3 | 2, *([low | 128, high] if high else [low])]) + content


def _with_checksum(content: bytes) -> bytes:
    """TFRecord's masked CRC-32C follows the content."""
    crc = 0xFFFFFFFF
    for byte in content:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return content + struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)
