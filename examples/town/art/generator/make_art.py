#!/usr/bin/env python3
"""Writes the towns' models and pictures into the folder above this one."""

from pathlib import Path

import pictures
import pieces
import towns
from model import Flat, Model, write_palette
from site_plan import Site

ART = Path(__file__).resolve().parent.parent


def write_town(name: str, site: Site, map_scale: Flat) -> None:
    site.scenery.write(ART / f"{name}.obj")
    site.collision.write(ART / f"{name}_collision.obj")
    pictures.write_png(ART / f"{name}_map.png", 140, 256, pictures.plan(site.floors, map_scale))


def write_props() -> None:
    props = Model()
    pieces.windmill(props)
    pieces.balloons(props)
    pieces.gate(props)
    pieces.dome(props, 30000)
    props.part = "sheet"
    pieces.disc(props, [30000], 16, 9000)
    props.write(ART / "props.obj")

    pool = Model()
    pieces.disc(pool, [900 * ring / 11 for ring in range(1, 12)], 30, 500)
    pool.write(ART / "pool.obj")

    lagoon = Model()
    pieces.disc(lagoon, [750 * ring for ring in range(1, 13)], 32, 1200)
    lagoon.write(ART / "lagoon.obj")


def write_pictures() -> None:
    for name, picture in (
        ("rock", pictures.rock),
        ("ground", pictures.ground),
        ("built", pictures.courses),
    ):
        pictures.write_png(ART / f"{name}.png", 128, 128, picture)
        pictures.write_png(ART / f"{name}_crisis.png", 128, 128, pictures.infected(picture))
    for name, width, height, painter in (
        ("sky", 768, 192, pictures.sky("2f78d8", "b8dcf8", "6f9fd0")),
        ("sky_crisis", 384, 128, pictures.sky("200838", "9070b8", "402060")),
        ("sky_dusk", 384, 128, pictures.sky("684878", "ffb458", "a05830")),
        ("sheet", 128, 128, pictures.sheet),
        ("mist", 64, 64, pictures.mist),
        ("puff", 32, 32, pictures.puff),
        ("ripples", 128, 128, pictures.ripples),
        ("static", 256, 256, pictures.static),
        ("flares", 384, 64, pictures.flares),
    ):
        pictures.write_png(ART / f"{name}.png", width, height, painter)


if __name__ == "__main__":
    write_palette(ART / "palette.mtl")
    write_town("dun_loireag", towns.dun_loireag(), (1.28, 1.2921))
    write_town("mac_anu", towns.mac_anu(), (1.55, 1.6))
    write_props()
    write_pictures()
