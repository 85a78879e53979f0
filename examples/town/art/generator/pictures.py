"""Textures, each a function from a place (0 to 1 across and down) to a colour, written as PNG."""

from __future__ import annotations

import math
import random
import struct
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from model import MARK, Flat, Point, edges

Colour = tuple[float, ...]  # red, green, blue and alpha, 0 to 255
Picture = Callable[[float, float], Colour]


def write_png(path: Path, width: int, height: int, picture: Picture) -> None:
    rows = bytearray()
    for y in range(height):
        rows.append(0)
        for x in range(width):
            colour = picture((x + 0.5) / width, (y + 0.5) / height)
            rows += bytes(min(max(round(value), 0), 255) for value in colour)
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    data = b"\x89PNG\r\n\x1a\n"
    comment = b"tEXtComment\0" + MARK.encode()
    for chunk in (b"IHDR" + header, comment, b"IDAT" + zlib.compress(rows, 9), b"IEND"):
        data += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    path.write_bytes(data)


def ramp(value: float, low: float, high: float) -> float:
    amount = min(max((value - low) / (high - low), 0), 1)
    return amount * amount * (3 - 2 * amount)


def blend(a: Colour, b: Colour, amount: float) -> Colour:
    return tuple(p + (q - p) * amount for p, q in zip(a, b, strict=True))


def solid(code: str) -> Colour:
    return (*bytes.fromhex(code), 255)


def grey(level: float) -> Colour:
    return (*[round(level * 64) * 4] * 3, 255)


@cache
def speck(x: int, y: int) -> float:
    return random.Random(x * 7919 + y).random()


def noise(u: float, v: float, across: int, down: int, octaves: int = 3) -> float:
    """From 0 to 1, and it tiles."""
    x, y = math.floor(u * across), math.floor(v * down)
    top, bottom = (
        tuple(speck((x + i) % across + across, (y + j) % down) for i in (0, 1)) for j in (0, 1)
    )
    left, right = blend(top, bottom, ramp(v * down - y, 0, 1))
    value = left + (right - left) * ramp(u * across - x, 0, 1)
    if octaves == 1:
        return value
    return 0.6 * value + 0.4 * noise(u, v, across * 2, down * 2, octaves - 1)


def rock(u: float, v: float) -> Colour:
    return grey(0.62 + 0.42 * noise(u, v, 2, 6))


def ground(u: float, v: float) -> Colour:
    return grey(0.7 + 0.24 * noise(u, v, 4, 4) + 0.12 * noise(u, v, 32, 32, 1))


def courses(u: float, v: float) -> Colour:
    """Serves as bricks, planks, slates and flagstones."""
    row = v * 8
    column = u * 3 + int(row) % 2 / 2
    joint = row % 1 < 0.07 or column % 1 < 0.025
    return grey(0.76 if joint else 0.88 + 0.12 * speck(int(column) % 3, int(row)))


def infected(picture: Picture) -> Picture:
    def spoiled(u: float, v: float) -> Colour:
        block = speck(int(u * 8) + 50, int(v * 16))
        if block > 0.95:
            return solid("ff50d0" if block > 0.975 else "60ffe0")
        return blend(picture(u, v), solid("402860"), 0.45 if block > 0.15 else 0.8)

    return spoiled


def sky(zenith: str, horizon: str, hills: str) -> Picture:
    def painted(u: float, v: float) -> Colour:
        lift = 60 - 90 * v
        colour = blend(solid(horizon), solid(zenith), ramp(lift, -6, 34))
        wisps = ramp(noise(u, v, 10, 22), 0.52, 0.85) * ramp(lift, 3, 12) * ramp(-lift, -50, -25)
        colour = blend(colour, solid("ffffff"), round(wisps * 12) / 20)
        ridge = 9 * noise(u, 0, 18, 1, 4) - 2
        return blend(colour, solid(hills), ramp(ridge - lift, 0, 0.4) * ramp(lift, -4, 5))

    return painted


def sheet(u: float, v: float) -> Colour:
    depth = noise(u, v, 4, 4, 4)
    return (
        *blend(solid("c8def6"), solid("ffffff"), ramp(depth, 0.4, 0.7))[:3],
        255 * ramp(depth, 0.25, 0.65),
    )


def mist(u: float, v: float) -> Colour:
    border = math.prod(ramp(min(t, 1 - t), 0.02, 0.34) for t in (u, v))
    return 245, 250, 255, 255 * border * (0.25 + 0.2 * noise(u, v, 4, 4))


def puff(u: float, v: float) -> Colour:
    return (
        255,
        255,
        255,
        150 * ramp(noise(u, v, 4, 4) - 2 * math.hypot(u - 0.5, v - 0.5), -0.3, 0.4),
    )


def ripples(u: float, v: float) -> Colour:
    crest = 1 - ramp(abs(noise(u, v, 5, 5, 2) - 0.5), 0, 0.07)
    return blend((70, 170, 230, 45), (255, 255, 255, 110), round(crest * 8) / 8)


def static(u: float, v: float) -> Colour:
    lit = speck(int(u * 32), int(v * 64)) > 0.7 and speck(int(u * 8) + 99, int(v * 16)) > 0.7
    return 255, 255, 255, 200 * lit


def flares(u: float, v: float) -> Colour:
    """Six sprites in a row."""
    x, y = u * 6 % 1 * 2 - 1, v * 2 - 1
    reach, turn = math.hypot(x, y), math.atan2(y, x)
    hexagon = reach * math.cos(turn % (math.pi / 3) - math.pi / 6)
    colour, strength = (
        ("fff0c0", (1 - ramp(reach, 0, 0.95)) ** 2),
        ("ffb070", 0.5 * (1 - ramp(hexagon, 0.7, 0.8))),
        ("90ffb0", 0.5 * (1 - ramp(abs(reach - 0.75), 0, 0.16))),
        ("ffffff", (1 - ramp(reach, 0, 0.95)) * abs(math.cos(turn * 3)) ** 6),
        ("c090ff", 0.5 * (1 - ramp(reach, 0.75, 0.9))),
        ("80c0ff", (0.2 + 0.4 * hexagon**2) * (1 - ramp(hexagon, 0.74, 0.8))),
    )[int(u * 6)]
    return (*solid(colour)[:3], 255 * strength)


def inside(outline: list[Point], x: float, y: float) -> bool:
    crossings = (
        (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        for a, b in edges(outline)
    )
    return sum(crossings) % 2 == 1


def plan(floors: list[list[Point]], scale: Flat) -> Picture:
    """A minimap of 140 x 256, with the world's origin at (68, 114)."""

    @cache
    def on_floor(column: int, row: int) -> bool:
        x, y = (column - 67.5) * 100 / scale[0], (113.5 - row) * 100 / scale[1]
        return any(inside(outline, x, y) for outline in floors)

    def painted(u: float, v: float) -> Colour:
        column, row = int(u * 140), int(v * 256)
        if on_floor(column, row):
            return 236, 226, 190, 220
        shore = any(on_floor(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
        return (60, 44, 30, 240) if shore else (16, 40, 72, 90)

    return painted
