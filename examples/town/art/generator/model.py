"""Low-polygon models, written as OBJ with z up."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

Point = tuple[float, float, float]
Flat = tuple[float, float]

MARK = "Made by generator/make_art.py"
PALETTE = {
    "white": "ffffff",
    "grass": "8fbf5c",
    "rock": "c9ab8a",
    "paving": "d8c8a4",
    "stone": "c4bdb0",
    "plaster": "fff3da",
    "ochre": "f0c078",
    "timber": "7d5636",
    "plank": "c99a62",
    "glass": "35506b",
    "red": "d65a44",
    "blue": "4f8fcf",
    "teal": "3fb3a8",
    "gold": "ffcc4d",
    "leaf": "4f9450",
    "pine": "34745a",
}
TILE = 300  # how much of a wall one copy of a texture covers


def around(centre: Point, radius: float, turn: float, lift: float = 0) -> Point:
    """The point at `turn` degrees on a level circle."""
    x, y, z = centre
    angle = math.radians(turn)
    return x + radius * math.cos(angle), y + radius * math.sin(angle), z + lift


def circle(centre: Point, radius: float, sides: int, lift: float = 0) -> list[Point]:
    return [around(centre, radius, 360 * (i + 0.5) / sides, lift) for i in range(sides)]


def mix(a: Point, b: Point, amount: float) -> Point:
    x, y, z = (p + (q - p) * amount for p, q in zip(a, b, strict=True))
    return x, y, z


def raised(point: Point, lift: float) -> Point:
    return point[0], point[1], point[2] + lift


def bearing(a: Point, b: Point) -> float:
    return math.degrees(math.atan2(b[1] - a[1], b[0] - a[0]))


def edges(ring: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return pairwise([*ring, ring[0]])


def wall_uvs(points: Sequence[Point]) -> list[Flat]:
    """Lays a texture along a face's first edge, in coarse steps that faces can share."""
    origin, length = points[0], max(math.dist(points[0], points[1]), 1)
    uvs = []
    for point in points:
        along = sum((p - o) * (q - o) for p, q, o in zip(point, points[1], origin, strict=True))
        along /= length
        up = math.sqrt(max(math.dist(point, origin) ** 2 - along**2, 0))
        uvs.append((round(along / TILE * 8) / 8, round(up / TILE * 8) / 8))
    return uvs


class Model:
    """Faces in named parts. Shapes are given in the frame of the latest `placed`."""

    def __init__(self, *, drawn: bool = True) -> None:
        self.drawn = drawn
        self.vertices: dict[str, int] = {}
        self.uvs: dict[str, int] = {}
        self.faces: dict[tuple[str, str], list[str]] = {}
        self.part = "all"
        self.origin: Point = (0, 0, 0)
        self.turn = 0.0

    @contextmanager
    def placed(self, origin: Point, turn: float = 0) -> Iterator[None]:
        outer = self.origin, self.turn
        self.origin, self.turn = self.in_world(origin), self.turn + turn
        yield
        self.origin, self.turn = outer

    def in_world(self, point: Point) -> Point:
        return around(around(self.origin, point[0], self.turn), point[1], self.turn + 90, point[2])

    def face(self, points: Sequence[Point], colour: str, uvs: Sequence[Flat] = ()) -> None:
        corners = []
        for point, (u, v) in zip(points, uvs or wall_uvs(points), strict=True):
            vertex = "v " + " ".join(str(round(value)) for value in self.in_world(point))
            corner = str(self.vertices.setdefault(vertex, len(self.vertices) + 1))
            if self.drawn:
                uv = f"vt {round(u, 3) + 0.0:g} {round(v, 3) + 0.0:g}"
                corner += f"/{self.uvs.setdefault(uv, len(self.uvs) + 1)}"
            corners.append(corner)
        self.faces.setdefault((self.part, colour), []).append("f " + " ".join(corners))

    def level(self, points: Sequence[Point], colour: str, tile: float = TILE) -> None:
        """A face that takes its texture from above, so that neighbours match."""
        self.face(points, colour, [(x / tile, y / tile) for x, y, _ in points])

    def loft(self, rings: Sequence[Sequence[Point]], *colours: str) -> None:
        """Joins rings, lowest first, in stripes of the colours."""
        for lower, upper in pairwise(rings):
            for i, ((a, b), (d, c)) in enumerate(zip(edges(lower), edges(upper), strict=True)):
                self.face(list(dict.fromkeys([a, b, c, d])), colours[i % len(colours)])

    def lathe(self, at: Point, profile: Sequence[Flat], sides: int, *colours: str) -> None:
        """Spins a list of (radius, height) about the upright."""
        self.loft([circle(at, radius, sides, height) for radius, height in profile], *colours)

    def box(self, foot: Point, size: Point, colour: str) -> None:
        x, y, z = foot
        ring = [
            (x + size[0] * u / 2, y + size[1] * v / 2, z)
            for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        top = [raised(point, size[2]) for point in ring]
        self.loft([ring, top], colour)
        self.face(top, colour)

    def rail(self, a: Point, b: Point, width: float, colour: str) -> None:
        """A three-sided beam that is not upright."""
        side = bearing(a, b) + 90
        corners = ((-width / 2, 0), (width / 2, 0), (0, width))
        self.loft([[around(end, out, side, up) for out, up in corners] for end in (a, b)], colour)

    def write(self, path: Path) -> None:
        lines = [f"# {MARK}", *["mtllib palette.mtl"] * self.drawn]
        lines += [*self.vertices, *self.uvs]
        for (part, colour), faces in sorted(self.faces.items()):
            lines += [f"g {part}", f"usemtl {colour}"] * self.drawn + faces
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_palette(path: Path) -> None:
    lines = [f"# {MARK}"]
    for name, colour in PALETTE.items():
        lines += [
            f"newmtl {name}",
            "Kd " + " ".join(f"{c / 255:.3f}" for c in bytes.fromhex(colour)),
        ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
