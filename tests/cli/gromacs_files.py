"""Readers of the files that brisk mdrun writes, which share nothing with its own."""

import struct
from pathlib import Path
from typing import Any


class Xdr:
    def __init__(self, path: Path) -> None:
        self.data, self.at = path.read_bytes(), 0

    def take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(">" + layout, self.data, self.at)
        self.at += struct.calcsize(">" + layout)
        return values

    def string(self) -> str:
        (size,) = self.take("i")
        return str(self.take(f"{size}s{-size % 4}x")[0].decode())

    def has_more(self) -> bool:
        return self.at < len(self.data)


def read_edr(path: Path) -> list[dict[str, Any]]:
    """Each frame has its terms, and `step`, `time`, `samples` and `sums`."""
    file = Xdr(path)
    names = [(file.string(), file.string())[0] for _ in range(file.take("3i")[2])]
    real = "f" if file.data[file.at :].startswith(struct.pack(">f", -2e10)) else "d"
    frames = []
    while file.has_more():
        _, _, _, time, step, samples, *_ = file.take(f"{real}2idqiqd6i")
        rows = {name: file.take(real * (3 if samples else 1)) for name in names}
        sums = {name: row[-1] for name, row in rows.items()}
        frames.append({"step": step, "time": time, "samples": samples, "sums": sums} | {n: rows[n][0] for n in names})
    return frames


def read_trr(path: Path) -> list[dict[str, Any]]:
    """Each frame has `step`, `time`, and flat lists `box`, `x`, `v` and `f`."""
    file = Xdr(path)
    frames = []
    while file.has_more():
        _, _, box, _, _, _, _, x, v, f, _, step, _ = file.take("24x13i")
        real = "f" if box == 36 else "d"
        frame = {"step": step, "time": file.take(2 * real)[0]}
        for name, size in (("box", box), ("x", x), ("v", v), ("f", f)):
            frame[name] = list(file.take(f"{9 * size // box}{real}"))
        frames.append(frame)
    return frames


def read_gro_positions(path: Path) -> list[list[float]]:
    return [[float(line[at : at + 8]) for at in (20, 28, 36)] for line in path.read_text().splitlines()[2:-1]]
