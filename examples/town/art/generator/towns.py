"""The two layouts. The scripts place people, windmills and lights to match."""

import pieces
from model import around, circle
from site_plan import Island, Site


def dun_loireag() -> Site:
    site = Site(seed=1)
    gate = Island("gate", (0, 4200, 0), 1800)
    market = Island("market", (0, 0, 0), 1850)
    terrace = Island("terrace", (3500, -2300, 200), 1250)
    green = Island("green", (900, -5000, 100), 1250)
    ranch = Island("ranch", (-2700, -5500, 0), 1300)
    for start, end in (
        (gate, market),
        (market, terrace),
        (terrace, green),
        (green, ranch),
        (ranch, market),
    ):
        site.bridge(start, end, -45, "plank", "timber")
    ledges = [(1.05, 130), (0.93, 550), (0.8, 1200), (0.95, 2600)]

    site.raise_island(gate, ledges, "grass", "timber", hole=900)
    site.pool(gate.centre, 900)
    site.stall((1150, 3400, 0), 145, "blue")
    site.houses(gate, 35, 150)
    site.trees(gate, 5, 62, 76, 108, 124, 178, 196, 300)
    site.lamp((-330, 3150, 0))
    site.lamp((330, 3150, 0))

    site.raise_island(market, ledges, "grass", "timber")
    site.stall((-1550, 300, 0), 0, "red")
    site.stall((1450, 500, 0), 200, "teal")
    site.path((-1400, 300, 0), (-500, 150, 0), 360, 3)
    site.path((1320, 450, 0), (500, 180, 0), 360, 3)
    site.houses(market, 55, 128, 205, 285)
    site.trees(market, 72, 108, 148, 188, 224, 265, 305, 352)
    site.lamp((-1250, 700, 0))

    site.raise_island(terrace, ledges, "grass", "timber")
    site.stall((4250, -2000, 200), 200, "blue")
    site.houses(terrace, 85, 310, storeys=2)
    site.trees(terrace, 50, 118, 185, 272, 345)
    site.lamp((4000, -1600, 200))

    site.raise_island(green, ledges, "grass", "timber")
    site.stall((1100, -5800, 100), 105, "gold")
    site.houses(green, 115, 345)
    site.trees(green, 12, 80, 152, 225, 245, 318)
    site.lamp((600, -5600, 100))

    site.raise_island(ranch, ledges, "grass", "timber")
    site.houses(ranch, 170, 265)
    site.trees(ranch, 100, 125, 205, 228, 305)

    site.scenery.part = "market_rock"
    for x, y, z in (
        (-2700, 2300, 100),
        (2600, 2200, 250),
        (-3400, -900, 300),
        (-1700, 6900, 200),
        (1500, 7300, 350),
        (500, -2900, -100),
        (3600, -5600, 300),
        (-1000, -7900, 400),
    ):
        site.crag((x, y, z), 400)
    for turn in range(10, 360, 40):
        top = around(
            (0, -500, site.random.uniform(-200, 1300)), site.random.uniform(9500, 12500), turn
        )
        site.crag(top, site.random.uniform(500, 1000))
    return site


def mac_anu() -> Site:
    site = Site(seed=2)
    gate = Island("gate", (0, 5900, 600), 1300)
    quay = Island("quay", (0, 2000, 150), 1450)
    square = Island("square", (0, -2200, 150), 1450)
    site.bridge(gate, quay, 0, "paving", "stone")
    site.bridge(quay, square, 190, "paving", "stone")
    ledges = [(1.01, 100), (1.06, 900)]

    site.raise_island(gate, ledges, "stone", "stone")
    site.dais((0, 6300, 600))
    site.stall((850, 5500, 600), 160, "blue")
    site.houses(gate, 40, 140, storeys=2)
    site.trees(gate, 90, 185, 215)
    site.lamp((-380, 5000, 600))
    site.lamp((380, 5000, 600))

    site.raise_island(quay, ledges, "stone", "stone")
    site.stall((-1050, 2000, 150), 0, "red")
    site.stall((1050, 2000, 150), 180, "teal")
    site.houses(quay, 48, 132, 228, 312, storeys=2)

    site.raise_island(square, ledges, "stone", "stone")
    site.stall((-1050, -2200, 150), 0, "gold")
    site.stall((1050, -2200, 150), 180, "blue")
    site.houses(square, 230, 270, 310, storeys=3)
    site.trees(square, 45, 135)

    # Houses stand in the water all round.
    for i, (x, y, _) in enumerate(circle((0, 0, 0), 1, 20)):
        with site.scenery.placed((x * 3300, 1800 + y * 7000, -40), 189 + i * 18):
            size = (700, 1100, site.random.choice((530, 760)))
            pieces.house(site.scenery, size, ("ochre", "plaster")[i % 2], "red")
    return site
