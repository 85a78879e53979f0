"""Buildings and props. Each stands at the origin with its front toward +x."""

from __future__ import annotations

import math
from itertools import pairwise

from model import Model, Point, around, circle, edges


def panel(model: Model, foot: Point, width: float, height: float, colour: str) -> None:
    x, y, z = foot
    left, right = y - width / 2, y + width / 2
    model.face([(x, left, z), (x, right, z), (x, right, z + height), (x, left, z + height)], colour)


def house(model: Model, size: Point, wall: str, roof: str) -> None:
    depth, width, height = size
    model.box((0, 0, 0), size, wall)
    model.box((0, 0, 0), (depth + 16, width + 16, 50), "stone")
    model.box((-depth / 5, width / 4, height), (70, 70, width * 0.55), "stone")
    peak = height + width * 0.42
    for turn in (0, 180):
        with model.placed((0, 0, 0), turn):
            front, side, eave = depth / 2, width / 2, height - 42
            model.face([(front, -side, height), (front, side, height), (front, 0, peak)], wall)
            panel(model, (front + 3, 0, height - 20), width, 24, "timber")
            panel(model, (front + 3, 0, height + 40), 60, 70, "glass")
            front, side = front + 50, side + 50
            slope = [(front, side, eave), (-front, side, eave), (-front, 0, peak), (front, 0, peak)]
            model.face(slope, roof)
            model.rail(slope[0], slope[3], 22, "timber")
            model.rail(slope[1], slope[2], 22, "timber")
    for turn, reach, span in ((0, depth, width), (90, width, depth), (270, width, depth)):
        with model.placed((0, 0, 0), turn):
            for sill in range(120, int(height) - 130, 230):
                for y in (-span * 0.3, span * 0.3):
                    panel(model, (reach / 2 + 3, y, sill - 10), 90, 110, "timber")
                    panel(model, (reach / 2 + 6, y, sill), 66, 90, "glass")
    panel(model, (depth / 2 + 10, 0, 0), 110, 210, "timber")


def stall(model: Model, cloth: str) -> None:
    """A shop, whose keeper stands at the origin."""
    model.box((110, 0, 0), (70, 400, 70), "plank")
    model.box((-150, 0, 0), (30, 400, 300), "plank")
    for y in (-200, 200):
        model.box((140, y, 0), (20, 20, 260), "timber")
    for shelf in (110, 190):
        model.box((-115, 0, shelf), (50, 380, 10), "timber")
    for i, colour in enumerate(("red", "gold", "teal", "white", cloth, "gold")):
        jar = ((10, 0), (17, 16), (6, 34), (0, 42))
        model.lathe((-112, i * 62 - 155, 120 + i % 2 * 80), jar, 5, colour)
        if i not in (2, 3):
            model.lathe((115, i * 62 - 155, 70), jar, 5, colour)
    awning = ((-180, 340), (0, 340), (190, 262), (192, 228))
    for i in range(7):
        left, right = i * 66 - 231, i * 66 - 165
        for (x, z), (next_x, next_z) in pairwise(awning):
            stripe = [(next_x, left, next_z), (next_x, right, next_z), (x, right, z), (x, left, z)]
            model.face(stripe, "white" if i % 2 else cloth)
    model.lathe((60, 270, 0), ((36, 0), (46, 45), (36, 90), (0, 90)), 7, "plank")
    model.box((40, -270, 0), (80, 80, 70), "plank")


def tree(model: Model, height: float, *, pine: bool) -> None:
    model.lathe((0, 0, 0), ((30, 0), (18, height / 2)), 4, "timber")
    crown = ((0.3, 0.22), (0.12, 0.5), (0.22, 0.48), (0, 1))
    if not pine:
        crown = ((0.1, 0.33), (0.34, 0.52), (0.28, 0.82), (0, 1))
    model.lathe(
        (0, 0, 0), [(r * height, z * height) for r, z in crown], 6, "pine" if pine else "leaf"
    )


def lamp(model: Model) -> None:
    model.lathe((0, 0, 0), ((26, 0), (10, 60), (8, 270)), 4, "timber")
    model.lathe((0, 0, 270), ((14, 0), (30, 50)), 4, "gold")
    model.lathe((0, 0, 320), ((42, 0), (0, 36)), 4, "timber")


def windmill(model: Model) -> None:
    """The sails turn about x at the origin; the script lifts them to the hub."""
    model.part = "tower"
    model.lathe((0, 0, 0), ((240, -40), (225, 130)), 8, "stone")
    model.lathe((0, 0, 0), ((215, 130), (140, 820)), 8, "plaster")
    model.lathe((0, 0, 820), ((140, 0), (185, 0), (120, 130), (0, 240)), 8, "red")
    model.rail((100, 0, 800), (260, 0, 800), 44, "timber")
    panel(model, (226, 0, 0), 100, 200, "timber")
    panel(model, (172, 0, 440), 50, 80, "glass")
    model.part = "sails"
    blades = (("timber", 6, 0, 580, -12, 12), ("white", 0, 130, 570, 12, 140))
    for quarter in range(4):
        cos, sin = math.cos(quarter * math.pi / 2), math.sin(quarter * math.pi / 2)
        for colour, x, root, tip, left, right in blades:
            outline = ((root, left), (tip, left), (tip, right), (root, right * 0.7))
            model.face([(x, u * cos - v * sin, u * sin + v * cos) for u, v in outline], colour)


def balloons(model: Model) -> None:
    model.part = "balloons"
    envelope = ((60, 170), (230, 400), (310, 600), (270, 780), (150, 890), (0, 920))
    for at, colour in (
        ((-1500, -900, 0), "red"),
        ((1900, 600, 350), "blue"),
        ((400, -3800, 600), "gold"),
    ):
        model.lathe(at, envelope, 10, colour, "white")
        model.lathe(at, ((45, 0), (60, 70)), 5, "plank")
        for turn in (0, 120, 240):
            model.rail(around(at, 55, turn, 70), around(at, 60, turn + 9, 175), 8, "timber")


def gate(model: Model) -> None:
    """An upright ring about the origin, facing along x."""
    model.part = "ring"
    section = ((0, 190), (16, 165), (0, 140), (-16, 165))
    spokes = circle((0, 0, 0), 1, 16)
    rings = [[(x, u * radius, v * radius) for x, radius in section] for u, v, _ in spokes]
    model.loft([ring[::-1] for ring in (*rings, rings[0])], "gold")
    for u, v, _ in spokes[::2]:
        model.loft(
            [
                [
                    (x, u * 185 - v * y, v * 185 + u * y)
                    for x, y in ((14, 0), (0, 24), (-14, 0), (0, -24))
                ],
                [(0, u * 250, v * 250)] * 4,
            ],
            "gold",
        )
    model.part = "glass"
    model.face(
        [(0, u * 150, v * 150) for u, v, _ in spokes],
        "white",
        [(u / 2, v / 2) for u, v, _ in spokes],
    )


def disc(model: Model, radii: list[float], sides: int, tile: float) -> None:
    """A level disc in rings, fine enough to ripple."""
    rings = [circle((0, 0, 0), radius, sides) for radius in radii]
    model.level(rings[0], "white", tile)
    for inner, outer in pairwise(rings):
        for (a, b), (d, c) in zip(edges(inner), edges(outer), strict=True):
            model.level([d, c, b, a], "white", tile)


def dome(model: Model, radius: float) -> None:
    """Seen from inside. Its picture runs from 30 degrees below the horizon to 60 above."""
    model.part = "dome"
    sides, lifts = 16, (-89, -30, -15, 0, 15, 30, 60, 89)
    for low, high in pairwise(lifts):
        for i in range(sides):
            corners = ((i + 1, low), (i, low), (i, high), (i + 1, high))
            points = [
                around(
                    (0, 0, 0),
                    radius * math.cos(math.radians(lift)),
                    side * 360 / sides,
                    radius * math.sin(math.radians(lift)),
                )
                for side, lift in corners
            ]
            uvs = [(side / sides, min(max((lift + 30) / 90, 0.01), 0.99)) for side, lift in corners]
            model.face(points, "white", uvs)
