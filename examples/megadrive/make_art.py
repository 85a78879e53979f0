"""usage: make_art.py FOLDER

Paints the game's tiles, and writes them to art.c and art.h in FOLDER.
"""

import math
import sys
from collections.abc import Callable
from pathlib import Path

# A colour is three octal digits: red, green and blue. In each palette, 0 is clear, 1 is the ink of
# letters and 2 is their shadow.
ROOM = "001 777 000 101 102 112 213 314 210 321 412 334 132 431 124 545"
CHEESE = "000 762 100 310 520 630 751 773 776 777 712 641"
THINGS = "000 777 001 445 667 745 257 577 701 743 400 112 762"
FLASH = "000 777 421 532 753 764 775 776 777 777 744 775"
NIGHT, DUSK, MORTAR, BRICK, LIT, WOOD, OAK, WINE, SLATE, GREEN, HONEY, BLUE, LABEL = range(3, 16)
INK, DARK, CRUST, HOLLOW, RIND, PASTE, CREAM, SHINE, TOOTH, TONGUE, SHADE = range(1, 12)
WHITE, _, GREY, FUR, PINK, CHINA, FLAME, RED, EMBER, BLOOD, EMPTY, GOLD = range(1, 13)

# Five rows of five bits, a base-32 digit to a row.
LETTERS = (
    "ehvhh uhuhu fgggf uhhhu vgugv vgugg fgjhf hhvhh e444e 111he hisih ggggv hrlhh "
    "hpljh ehhhe uhugg ehlid uhuih fge1u v4444 hhhhe hhha4 hhlrh ha4ah ha444 v248v"
)
ROOM_COLUMNS, ROOM_ROWS, BOSS_RADIUS = 42, 30, 32


class Canvas:
    """Palette indices, painted in units of `scale` pixels from an origin."""

    def __init__(self, width: int, height: int, centered: bool = True, scale: float = 1) -> None:
        self.rows = [[0] * width for _ in range(height)]
        self.origin = (width / 2, height / 2) if centered else (8, 8)
        self.scale = scale

    def paint(self, x: float, y: float, reach: float, color: Callable[[float, float], int]) -> None:
        """Asks for the colour of each pixel within `reach` of a point, by its offset from it."""
        x, y = self.origin[0] + x * self.scale, self.origin[1] + y * self.scale
        reach = reach * self.scale + 1
        for row in range(max(0, int(y - reach)), min(len(self.rows), int(y + reach))):
            cells = self.rows[row]
            for column in range(max(0, int(x - reach)), min(len(cells), int(x + reach))):
                offset = (column + 0.5 - x) / self.scale, (row + 0.5 - y) / self.scale
                cells[column] = color(*offset) or cells[column]

    def disc(self, x: float, y: float, radius: float, color: int) -> None:
        self.paint(x, y, radius, lambda u, v: color * (math.hypot(u, v) <= radius))

    def box(self, x: float, y: float, w: float, h: float, color: int, slope: float = 0) -> None:
        def inside(u: float, v: float) -> int:
            return color * (-w / 2 <= u < w / 2 and -h / 2 <= v - u * slope < h / 2)

        self.paint(x, y, max(w, h), inside)

    def tile(self, column: int, row: int) -> list[str]:
        lines = (self.rows[row * 8 + y] for y in range(8))
        return ["0x" + "".join(f"{line[column * 8 + x]:X}" for x in range(8)) for line in lines]

    def sprite(self, left: int = 0, top: int = 0, size: int = 0) -> list[str]:
        """A sprite's tiles run down each column in turn."""
        span = range(size or len(self.rows) // 8)
        return [word for x in span for y in span for word in self.tile(left + x, top + y)]


def wall(x: float, y: float) -> int:
    column, row = int(x + 168), int(y + 120)
    if row >= 216:
        return WINE if (column // 16 + row // 8) % 2 else SLATE
    if row >= 213:
        return WOOD
    dither = ((column + row) % 2 * 2 + row % 2) / 4
    light = 2.9 - math.hypot(x * 0.75, y + 48) / 62 + dither * 0.6
    in_joint = row % 16 == 0 or (column + row // 16 % 2 * 16) % 32 == 0
    return (DARK, NIGHT, DUSK, MORTAR, BRICK)[max(0, min(3, int(light))) + (not in_joint)]


def room() -> list[str]:
    canvas = Canvas(ROOM_COLUMNS * 8, ROOM_ROWS * 8, centered=False)
    canvas.paint(160, 112, 200, wall)
    for number, (x, y) in enumerate([(28, 80), (28, 154), (292, 64), (292, 138)]):
        for i in range(3):
            height, middle = 14 + (number * 5 + i * 7) % 5 * 2, x + i * 18 - 17
            filling = (WINE, GREEN, HONEY, BLUE, LIT)[(number * 2 + i) % 5]
            canvas.box(middle, y - 2 - height / 2, 14, height - 2, filling)
            canvas.box(middle, y - 2 - height / 2, 12, height, filling)
            canvas.box(middle, y - 3 - height, 10, 3, SLATE)
            canvas.box(middle + 1, y - height / 2, 8, 5, LABEL)
            canvas.box(middle - 5, y - 4 - height / 2, 1, height / 2, LABEL)
        canvas.box(x, y + 4, 72, 4, DARK)
        canvas.box(x, y, 76, 4, WOOD)
        canvas.box(x, y - 1, 76, 2, OAK)
    cells = ((x, y) for y in range(ROOM_ROWS) for x in range(ROOM_COLUMNS))
    return [word for x, y in cells for word in canvas.tile(x, y)]


def hole(canvas: Canvas) -> None:
    canvas.disc(0, 0, 16, HOLLOW)
    canvas.disc(0, 1, 14, DARK)
    for side in (-1, 1):
        canvas.box(side * 6, 0, 6, 3, TONGUE, slope=side * -0.35)


def face(canvas: Canvas, wincing: bool = False) -> None:
    for side in (-1, 1):
        if wincing:
            canvas.box(side * 10, -7, 9, 2, DARK, slope=side * -0.4)
            canvas.box(side * 10, -3, 9, 2, DARK, slope=side * 0.4)
        else:
            canvas.disc(side * 10, -5, 7, DARK)
            canvas.disc(side * 10, -5, 5.8, TOOTH)
            canvas.disc(side * 9, -3, 2.8, DARK)
        canvas.box(side * 10, -12, 14, 4, DARK, slope=side * -0.35)
        canvas.disc(side * 8, 13, 6, DARK)
    canvas.box(0, 13, 16, 12, DARK)
    canvas.box(0, 17, 12, 3, TONGUE)
    for x in (-7.5, -2.5, 2.5, 7.5):
        canvas.paint(x, 8, 5, lambda u, v: TOOTH * (0 <= v < 5 - abs(u) * 2))


def boss(radius: int, features: Callable[[Canvas], None]) -> list[str]:
    canvas = Canvas(64, 64, scale=radius / BOSS_RADIUS)
    canvas.disc(0, 0, 32, CRUST)
    canvas.disc(0, -0.7, 30.5, RIND)
    canvas.disc(0, -1, 28, PASTE)
    canvas.disc(-3, -4, 23, CREAM)
    canvas.disc(-11, -20, 2.5, SHINE)
    for x, y, size in [(-19, -13, 4), (20, -12, 3.5), (-22, 7, 3), (4, -23, 3), (21, 10, 4)]:
        canvas.disc(x, y, size, HOLLOW)
        canvas.disc(x + size * 0.2, y + size * 0.25, size * 0.7, SHADE)
    features(canvas)
    return [word for top in (0, 4) for left in (0, 4) for word in canvas.sprite(left, top, 4)]


def mouse(flame: float) -> list[str]:
    canvas = Canvas(24, 24)
    canvas.disc(0, 9, flame, FLAME)
    for side in (-1, 1):
        canvas.disc(side * 5, -8, 3.7, GREY)
        canvas.disc(side * 5, -8, 2.3, PINK)
    canvas.disc(0, -3.5, 5, FUR)
    for side in (-1, 1):
        canvas.box(side * 2.5, -4, 1, 2, DARK)
    canvas.box(0, -1.5, 2, 1, RED)
    canvas.paint(8, 3, 3, lambda u, v: WHITE * (1.4 < math.hypot(u, v) < 3))
    canvas.paint(0, 0, 8, lambda u, v: WHITE * (v > 0 and math.hypot(u, v) < 7.4))
    canvas.box(0, 1, 14, 2, CHINA)
    canvas.box(0, 7.5, 16, 1, FUR)
    return canvas.sprite()


def discs(size: int, *layers: tuple[float, float, float, int]) -> list[str]:
    canvas = Canvas(size, size)
    for layer in layers:
        canvas.disc(*layer)
    return canvas.sprite()


def shot() -> list[str]:
    canvas = Canvas(8, 8)
    canvas.box(0, 0, 4, 6, CHINA)
    canvas.box(0, 0, 2, 8, FLAME)
    canvas.box(0, -2, 2, 4, WHITE)
    return canvas.sprite()


def bar(filled: int) -> list[str]:
    canvas = Canvas(8, 8)
    canvas.box(0, 0, 8, 8, DARK)
    canvas.box(0, 0, 8, 6, EMPTY)
    canvas.box(filled / 2 - 4, 0, filled, 6, RED)
    canvas.box(filled / 2 - 4, -2, filled, 2, EMBER)
    return canvas.sprite()


def letter(digits: str) -> list[str]:
    canvas = Canvas(8, 8)
    rows = [int(digit, 32) for digit in digits]
    rows = [rows[0], rows[1], rows[1], rows[2], rows[3], rows[3], rows[4]]
    for shift, color in ((1, DARK), (0, INK)):
        for y, bits in enumerate(rows):
            for x in (x for x in range(5) if bits >> (4 - x) & 1):
                canvas.rows[y + shift][x + shift] = canvas.rows[y + shift][x + shift + 1] = color
    return canvas.sprite()


def resident_tiles() -> dict[str, list[str]]:
    return {
        "BLANK": Canvas(8, 8).sprite(),
        "LETTERS": [word for digits in LETTERS.split() for word in letter(digits)],
        "BAR": [word for filled in range(9) for word in bar(filled)],
        "LIFE": discs(8, (-2.5, -2, 1.7, PINK), (2.5, -2, 1.7, PINK), (0, 1, 3, FUR)),
        "MOUSE": mouse(2),
        "MOUSE_FLICKER": mouse(3),
        "LARGE": discs(16, (0, 0, 7, BLOOD), (0, 0, 6, RED), (0, 0, 4, EMBER), (-1, -1, 2, WHITE)),
        "BIT": discs(8, (0, 0, 4, RIND), (0, 0, 3.2, CREAM), (1, 1, 1, HOLLOW)),
        "SPARK": discs(8, (0, 0, 3, EMBER), (0, 0, 2, GOLD), (0, 0, 1, WHITE)),
        "SHOT": shot(),
        "ROOM": room(),
    }


def colors() -> list[str]:
    palettes = [(p.split() + ["000"] * 16)[:16] for p in (ROOM, CHEESE, THINGS, FLASH)]
    return [
        "0x" + "".join(f"{int(level) * 2:X}" for level in reversed(color))
        for palette in palettes
        for color in palette
    ]


def main(folder: Path) -> None:
    numbers = {"ROOM_COLUMNS": ROOM_COLUMNS, "ROOM_ROWS": ROOM_ROWS, "BOSS_SIZES": BOSS_RADIUS}
    tiles: list[str] = []
    for name, words in resident_tiles().items():
        numbers[name] = len(tiles) // 8
        tiles += words
    numbers["TILES"] = len(tiles) // 8

    pictures = [boss(radius, hole) for radius in range(1, BOSS_RADIUS + 1)]
    pictures += [boss(BOSS_RADIUS, face), boss(BOSS_RADIUS, lambda c: face(c, wincing=True))]
    numbers.update(BOSS_HOLE=BOSS_RADIUS - 1, BOSS_FACE=BOSS_RADIUS, BOSS_WINCE=BOSS_RADIUS + 1)

    header = ["#include <stdint.h>"] + [f"#define ART_{k} {v}" for k, v in numbers.items()]
    source = ['#include "art.h"']
    # No copy may cross a 128 KB boundary: rom.ld puts the tiles first, and each picture is aligned.
    for kind, name, alignment, words in (
        ("uint16_t", "colors", 2, colors()),
        ("uint32_t", "boss", 2048, [word for picture in pictures for word in picture]),
        ("uint32_t", "tiles", 4, tiles),
    ):
        declaration = f"const {kind} art_{name}[{len(words)}]"
        header.append(f"extern {declaration};")
        place = f'__attribute__((aligned({alignment}), section(".art.{name}")))'
        source.append(f"{declaration} {place} = {{{', '.join(words)}}};")
    (folder / "art.h").write_text("\n".join(header) + "\n")
    (folder / "art.c").write_text("\n".join(source) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
