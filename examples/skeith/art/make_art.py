"""Writes the models of Skeith and his arena beside this file: python3 make_art.py"""

import math
import random
from collections.abc import Sequence
from pathlib import Path

Point = tuple[float, float, float]
Ring = Sequence[Point]

FOLDER = Path(__file__).parent
MARK = "# Made by make_art.py"
MATERIALS = {
    "bone": (0.86, 0.85, 0.9),
    "ash": (0.5, 0.49, 0.6),
    "iron": (0.17, 0.16, 0.24),
    "light": (1, 1, 1),
    "slate0": (0.3, 0.33, 0.43),
    "slate1": (0.35, 0.38, 0.48),
    "slate2": (0.41, 0.43, 0.53),
    "slate3": (0.25, 0.27, 0.37),
}
SLATES = [name for name in MATERIALS if name.startswith("slate")]


class Model:
    """An OBJ file, written part by part."""

    def __init__(self) -> None:
        self.vertices: dict[tuple[int, ...], int] = {}
        self.lines: list[str] = []
        self.material = ""

    def part(self, name: str) -> None:
        self.lines.append(f"g {name}")

    def face(self, material: str, corners: Ring) -> None:
        keys = dict.fromkeys(tuple(round(value) for value in corner) for corner in corners)
        if len(keys) < 3:
            return
        if material != self.material:
            self.material = material
            self.lines.append(f"usemtl {material}")
        numbers = (self.vertices.setdefault(key, len(self.vertices) + 1) for key in keys)
        self.lines.append("f " + " ".join(map(str, numbers)))

    def loft(self, material: str, rings: Sequence[Ring]) -> None:
        """A skin over rings of equal length, closed at the last."""
        for low, high in zip(rings, rings[1:]):
            for i in range(len(low)):
                self.face(material, [low[i - 1], low[i], high[i], high[i - 1]])
        self.face(material, rings[-1])

    def mirrored(self, material: str, rings: Sequence[Ring]) -> None:
        self.loft(material, rings)
        self.loft(material, [[(x, -y, z) for x, y, z in reversed(ring)] for ring in rings])

    def save(self, name: str) -> None:
        vertices = [f"v {x} {y} {z}" for x, y, z in self.vertices]
        lines = [MARK, "mtllib stone.mtl", *vertices, *self.lines, ""]
        (FOLDER / name).write_text("\n".join(lines))


def around(radius: float, degrees: float, z: float = 0) -> Point:
    turn = math.radians(degrees)
    return (radius * math.cos(turn), radius * math.sin(turn), z)


def ring(center: Point, depth: float, width: float, sides: int = 4) -> Ring:
    """A level polygon with a corner toward +x."""
    x, y, z = center
    corners = (around(1, 360 * i / sides) for i in range(sides))
    return [(x + depth * dx, y + width * dy, z) for dx, dy, _ in corners]


def rings(*rows: tuple[float, float, float, float, float], sides: int = 4) -> list[Ring]:
    """Each row is x, y, z, depth and width."""
    return [ring((x, y, z), depth, width, sides) for x, y, z, depth, width in rows]


def turned(shape: Sequence[Ring], degrees: float) -> list[Ring]:
    c, s, _ = around(1, degrees)
    return [[(x * c - y * s, x * s + y * c, z) for x, y, z in row] for row in shape]


def trunk(model: Model) -> None:
    """The origin is his waist, and he faces +x."""
    model.part("trunk")
    model.loft("iron", rings((0, 0, -20, 22, 26), (0, 0, 60, 24, 30), (0, 0, 200, 14, 16), sides=6))
    chest = rings((6, 0, 28, 14, 16), (4, 0, 80, 44, 60), (4, 0, 132, 58, 98), sides=6)
    model.loft("bone", [*chest, ring((-4, 0, 166), 30, 60, 6)])
    model.mirrored(
        "bone",
        rings(
            (0, 150, 96, 0, 0), (0, 124, 150, 50, 54), (-6, 150, 186, 26, 30), (-20, 214, 262, 0, 0)
        ),
    )
    model.mirrored("ash", rings((0, 150, 126, 0, 0), (0, 172, 146, 22, 24), (-8, 246, 168, 0, 0)))
    head = rings((34, 0, 164, 0, 0), (14, 0, 204, 30, 27), (8, 0, 238, 34, 34), sides=6)
    model.loft("bone", [*head, ring((-12, 0, 296), 0, 0, 6)])
    model.mirrored(
        "iron",
        rings(
            (0, 22, 222, 14, 12), (-6, 62, 262, 12, 14), (-10, 70, 312, 8, 8), (0, 44, 372, 0, 0)
        ),
    )
    model.part("trunk_light")
    model.loft("light", rings((42, 0, 72, 0, 0), (58, 0, 116, 14, 19), (54, 0, 146, 0, 0)))
    model.mirrored("light", rings((44, 5, 212, 0, 0), (37, 16, 222, 5, 8), (26, 32, 238, 0, 0)))
    model.mirrored("light", rings((30, 128, 124, 0, 0), (48, 126, 152, 6, 7), (20, 150, 190, 0, 0)))


def skirt(model: Model) -> None:
    model.part("skirt")
    model.loft("iron", rings((0, 0, -270, 0, 0), (0, 0, -70, 44, 48), (0, 0, 0, 24, 28), sides=6))
    for i in range(8):
        length = 150 if i % 2 else 235
        plate = rings((58 + length / 7, 0, -length, 0, 0), (66, 0, -62, 12, 33), (24, 0, 8, 6, 10))
        model.loft("ash" if i % 2 else "bone", turned(plate, 45 * i))
    model.part("skirt_light")
    for i in range(4):
        seam = rings((87, 0, -170, 0, 0), (78, 0, -66, 4, 6), (52, 0, -24, 0, 0))
        model.loft("light", turned(seam, 90 * i))


def sword(model: Model) -> None:
    """The origin is the grip, the blade runs up z, and its flat faces +x."""
    model.part("sword")
    model.loft(
        "iron", rings((0, 0, -110, 0, 0), (0, 0, -84, 14, 18), (0, 0, -64, 7, 7), (0, 0, 50, 7, 7))
    )
    model.loft(
        "iron",
        rings((0, 0, 50, 12, 22), (0, 0, 110, 13, 26), (0, 0, 400, 11, 24), (0, 0, 470, 0, 0)),
    )
    model.mirrored("bone", rings((0, 0, 30, 0, 0), (0, 40, 58, 16, 52), (0, 104, 96, 0, 0)))
    model.part("sword_light")
    model.loft(
        "light", rings((0, 0, 70, 3, 20), (0, 0, 116, 4, 42), (0, 0, 410, 4, 38), (0, 0, 520, 0, 0))
    )


def arc(
    model: Model, material: str, radii: tuple[float, float], turns: tuple[float, float], z: float
) -> None:
    """A flat piece of a ring, in steps of at most 8 degrees."""
    steps = math.ceil((turns[1] - turns[0]) / 8)
    marks = [turns[0] + (turns[1] - turns[0]) * i / steps for i in range(steps + 1)]
    outer = [around(radii[1], mark, z) for mark in marks]
    model.face(material, outer + [around(radii[0], mark, z) for mark in reversed(marks)])


def stroke(model: Model, start: Point, end: Point, width: float) -> None:
    dx, dy, _ = around(
        width / 2, math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) + 90
    )
    ends = [(start, 1), (start, -1), (end, -1), (end, 1)]
    model.face("light", [(x + dx * side, y + dy * side, z) for (x, y, z), side in ends])


def sigil(model: Model, dice: random.Random) -> None:
    """A magic circle 2000 across."""
    model.part("sigil")
    for radius, width in ((1000, 22), (800, 12), (400, 12)):
        for start in range(0, 360, 90):
            arc(model, "light", (radius - width, radius), (start, start + 90), 0)
    for i in range(8):
        stroke(model, around(790, 45 * i), around(790, 45 * i + 135), 11)
    for turn in range(0, 360, 12):
        spots = [around(radius, turn + step) for radius in (835, 890, 945) for step in (0, 6)]
        path = dice.sample(spots, 4)
        for start_spot, end_spot in zip(path, path[1:]):
            stroke(model, start_spot, end_spot, 12)


def floor(model: Model, dice: random.Random) -> None:
    model.part("floor")
    for course in range(10):
        inner, outer = 220 * course + 4, 220 * course + 216
        stones = 5 + 5 * course
        gap = math.degrees(4 / outer)
        for i in range(stones):
            start = 360 * (i + course / 2) / stones
            arc(
                model,
                dice.choice(SLATES),
                (inner, outer),
                (start + gap, start + 360 / stones - gap),
                0,
            )
    model.loft("iron", rings((0, 0, -500, 1900, 1900), (0, 0, -6, 2210, 2210), sides=40))


def pillar(model: Model, dice: random.Random, distance: float, turn: float) -> None:
    """A broken column, with its top adrift above it."""
    height, width = dice.uniform(500, 1500), dice.uniform(130, 190)
    rows = [(-400, 1.7), (60, 1.6), (130, 1.1), (height, 0.95)]
    shaft = [ring((distance, 0, z), width * share, width * share, 6) for z, share in rows]
    shaft[-1] = [(x, y, z + dice.uniform(-110, 110)) for x, y, z in shaft[-1]]
    model.loft(dice.choice(SLATES), turned(shaft, turn))
    for _ in range(dice.randint(1, 3)):
        size, aside = width * dice.uniform(0.4, 0.9), dice.uniform(-110, 110)
        height += 130 + size * 1.5
        chunk = rings(
            (distance, aside - 30, height - size, 0, 0),
            (distance, aside, height, size, size),
            (distance, aside + 25, height + size, size * 0.7, size * 0.7),
            sides=5,
        )
        model.loft(dice.choice(SLATES), turned(chunk, turn))


def ruins(model: Model, dice: random.Random) -> None:
    model.part("ruins")
    for i in range(20):
        pillar(model, dice, dice.uniform(4200, 4700), 18 * i + 9)
    for i in range(26):
        pillar(model, dice, dice.uniform(6000, 9000), 360 * i / 26 + dice.uniform(-4, 4))
    for i in range(44):
        far, size = dice.uniform(11000, 14000), dice.uniform(900, 1700)
        peak = rings(
            (far, 0, -400, size, size), (far, dice.uniform(-400, 400), size, 0, 0), sides=5
        )
        model.loft("slate3", turned(peak, 360 * i / 44))


def main() -> None:
    dice = random.Random(7)
    lines = [f"newmtl {name}\nKd {r} {g} {b}\n" for name, (r, g, b) in MATERIALS.items()]
    (FOLDER / "stone.mtl").write_text("".join([MARK, "\n", *lines]))

    body = Model()
    for build in (trunk, skirt, sword):
        build(body)
    body.save("skeith.obj")

    arena = Model()
    for lay in (floor, ruins, sigil):
        lay(arena, dice)
    arena.save("arena.obj")


if __name__ == "__main__":
    main()
