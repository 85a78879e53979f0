"""Islands joined by bridges, built twice over: to be seen, and to be walked on."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

import pieces
from model import Flat, Model, Point, around, bearing, circle, edges, mix, raised

BRIDGE_HALF_WIDTH = 230
FENCE_HEIGHT = 170  # of its wall: over a walker's waist, and under the camera
CANOPY_HEIGHT = 215


@dataclass
class Island:
    name: str
    centre: Point
    radius: float
    mouths: list[tuple[Point, Point]] = field(default_factory=list)

    def open_toward(self, other: Island) -> tuple[Point, Point]:
        """Makes a gap in the rim, and gives its right and left ends."""
        toward = bearing(self.centre, other.centre)
        middle = around(self.centre, self.radius * 0.97, toward)
        right, left = (around(middle, BRIDGE_HALF_WIDTH, toward + side) for side in (-90, 90))
        self.mouths.append((right, left))
        return right, left


class Site:
    """Each island is three parts of the scenery: NAME_rock, NAME_ground and NAME_built."""

    def __init__(self, seed: int) -> None:
        self.scenery = Model()
        self.collision = Model(drawn=False)
        self.floors: list[list[Point]] = []
        self.random = random.Random(seed)

    def floor(self, outline: list[Point]) -> None:
        self.collision.face(outline, "white")
        self.floors.append(outline)

    def fence(self, a: Point, b: Point, colour: str) -> None:
        wall = [raised(a, -50), raised(b, -50), raised(b, FENCE_HEIGHT), raised(a, FENCE_HEIGHT)]
        self.collision.face(wall, "white")
        self.scenery.lathe(a, ((17, -30), (15, 125), (0, 140)), 3, colour)
        self.scenery.rail(raised(a, 92), raised(b, 92), 16, colour)
        self.scenery.rail(raised(a, 44), raised(b, 44), 10, colour)

    def path(self, a: Point, b: Point, width: float, lift: float) -> None:
        side = bearing(a, b) + 90
        corners = ((a, -1), (b, -1), (b, 1), (a, 1))
        self.scenery.level([around(p, width * s / 2, side, lift) for p, s in corners], "paving")

    def bridge(self, start: Island, end: Island, rise: float, deck: str, rails: str) -> None:
        """It arches by `rise`, or sags if that is negative."""
        self.scenery.part = f"{start.name}_built"
        (right, left), (far_left, far_right) = start.open_toward(end), end.open_toward(start)
        count = round(math.dist(right, far_right) / 220)
        ribs = [
            [
                raised(mix(a, b, i / count), rise * math.sin(math.pi * i / count))
                for a, b in ((right, far_right), (left, far_left))
            ]
            for i in range(count + 1)
        ]
        for (a, d), (b, c) in pairwise(ribs):
            self.floor([a, b, c, d])
            self.scenery.face([d, a, b, c], deck)
            for near, far in ((a, b), (c, d)):
                self.fence(near, far, rails)
                self.scenery.face([raised(near, -70), raised(far, -70), far, near], rails)
        for a, b in (ribs[0], ribs[-1]):
            for post in (a, b):
                self.scenery.lathe(post, ((34, -60), (26, 440), (0, 480)), 5, rails)
            self.scenery.rail(
                raised(mix(a, b, -0.15), 400), raised(mix(a, b, 1.15), 400), 36, rails
            )
            for i in range(6):
                left, right = (raised(mix(a, b, (j + 0.6) / 7.2), 400) for j in (i, i + 1))
                flag = [left, right, raised(mix(left, right, 0.5), -70)]
                self.scenery.face(flag, ("red", "gold", "blue")[i % 3])

    def rim(self, island: Island) -> list[Point]:
        gaps = [bearing(island.centre, mix(*mouth, 0.5)) for mouth in island.mouths]
        clear = math.degrees((BRIDGE_HALF_WIDTH + 150) / island.radius)
        count = round(island.radius / 70)
        points = [end for mouth in island.mouths for end in mouth]
        for turn in (360 * i / count for i in range(count)):
            if all(abs((turn - gap + 180) % 360 - 180) > clear for gap in gaps):
                points.append(
                    around(island.centre, island.radius * self.random.uniform(0.97, 1.05), turn)
                )
        return sorted(points, key=lambda point: bearing(island.centre, point))

    def cliff(self, centre: Point, rim: list[Point], ledges: Sequence[Flat], colour: str) -> None:
        """Hangs rock from a rim, in ledges of (spread, drop)."""
        rings = [rim]
        for spread, drop in ledges:
            rough = self.random.uniform
            rings.append(
                [
                    raised(mix(centre, p, spread * rough(0.95, 1.05)), -drop * rough(0.9, 1.1))
                    for p in rim
                ]
            )
        self.scenery.loft(rings[::-1], colour)

    def crag(self, top: Point, radius: float) -> None:
        """A pillar of rock that nobody can reach."""
        rim = circle(top, radius, 7)
        self.scenery.level(rim, "grass")
        self.cliff(top, rim, [(1.15, 200), (1.1, 900), (1.6, top[2] + 2400)], "rock")

    def raise_island(
        self, island: Island, ledges: Sequence[Flat], ground: str, rails: str, hole: float = 0
    ) -> None:
        """Call it after its bridges. A `hole` of that radius is left in the middle."""
        rim = self.rim(island)
        self.scenery.part = f"{island.name}_rock"
        self.cliff(island.centre, rim, ledges, "rock")
        self.scenery.part = f"{island.name}_ground"
        inner = [around(island.centre, hole, bearing(island.centre, point)) for point in rim]
        sectors = [[a, b, c, d] for (a, b), (d, c) in zip(edges(rim), edges(inner), strict=True)]
        for outline in sectors if hole else [rim]:
            self.floor(outline)
            self.scenery.level(outline, ground, 900)
        self.scenery.part = f"{island.name}_built"
        for a, b in edges(rim):
            if (a, b) not in island.mouths:
                self.fence(a, b, rails)
        for mouth in island.mouths:
            end = mix(*mouth, 0.5)
            self.path(around(island.centre, hole, bearing(island.centre, end)), end, 400, 2)
        if not hole:
            self.scenery.level(circle(island.centre, island.radius * 0.36, 14, 4), "paving")

    def pool(self, centre: Point, radius: float) -> None:
        """Shallow enough to wade, with a causeway from the south to a dais."""
        self.collision.face(circle(centre, radius + 60, 24, -45), "white")
        self.scenery.lathe(
            centre,
            ((radius + 90, 0), (radius + 70, 12), (radius - 20, 12), (radius - 30, -45)),
            24,
            "stone",
        )
        for radii, colours in (
            ((radius, 620), ("blue", "white")),
            ((620, 520), ("gold",)),
            ((520, 0), ("white", "teal")),
        ):
            self.scenery.lathe(centre, [(r, -45) for r in radii], 24, *colours)
        self.dais(centre)
        x, y, z = centre
        self.scenery.box((x, y - radius / 2 - 100, z - 45), (480, radius - 200, 53), "paving")
        self.floor(
            [(x - 240, y - radius, z), (x + 240, y - radius, z), (x + 240, y, z), (x - 240, y, z)]
        )

    def dais(self, centre: Point) -> None:
        self.scenery.lathe(centre, ((300, -45), (280, 12), (200, 12)), 12, "stone")
        self.scenery.lathe(centre, ((200, 12), (0, 12)), 12, "gold", "blue")
        self.floor(circle(centre, 290, 12))

    @contextmanager
    def standing(self, at: Point, turn: float, solid: Point) -> Iterator[Model]:
        """Gives the scenery in the frame of something that blocks a box of this size."""
        with self.collision.placed(at, turn), self.scenery.placed(at, turn):
            self.collision.box((0, 0, 0), solid, "white")
            yield self.scenery

    def canopy(self, size: Point) -> None:
        """Stops the camera, and is too high to stop a walker."""
        self.collision.box((0, 0, CANOPY_HEIGHT), size, "white")
        x, y = size[0] / 2, size[1] / 2
        underside = [(u * x, v * y, CANOPY_HEIGHT) for u, v in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
        self.collision.face(underside, "white")

    def houses(self, island: Island, *turns: float, storeys: int = 1) -> None:
        for turn in turns:
            size = (
                420,
                self.random.choice((460, 540)),
                self.random.choice((70, 150)) + 230 * storeys,
            )
            with self.standing(
                around(island.centre, island.radius - 380, turn), turn + 180, size
            ) as model:
                pieces.house(
                    model,
                    size,
                    self.random.choice(("plaster", "ochre")),
                    self.random.choice(("red", "blue", "teal")),
                )

    def trees(self, island: Island, *turns: float) -> None:
        self.scenery.part = f"{island.name}_ground"
        for turn in turns:
            at = around(island.centre, island.radius - self.random.uniform(200, 330), turn)
            with self.standing(at, turn, (50, 50, FENCE_HEIGHT)) as model:
                pieces.tree(model, self.random.uniform(480, 760), pine=self.random.random() < 0.55)
                self.canopy((340, 340, 300))
        self.scenery.part = f"{island.name}_built"

    def lamp(self, at: Point) -> None:
        with self.standing(at, 0, (30, 30, FENCE_HEIGHT)) as model:
            pieces.lamp(model)

    def stall(self, at: Point, turn: float, cloth: str) -> None:
        with self.standing(at, turn, (300, 620, FENCE_HEIGHT)) as model:
            pieces.stall(model, cloth)
            self.canopy((390, 470, 130))
