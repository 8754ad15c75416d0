"""Writes Tipsy files for the tests."""

import struct

FIELDS = (12, 9, 11)  # floats in a gas, a dark and a star record


def tipsy(order="<", gas=(), dark=(), stars=(), claimed=None, doubles=()):
    """Each particle is mass, position and velocity. `claimed` replaces the count of stars, and
    `doubles` has the places of the values that are in double precision."""
    counts = [len(gas), len(dark), len(stars) if claimed is None else claimed]
    contents = struct.pack(order + "d6i", 0.0, sum(counts), 3, *counts, 0)
    for fields, particles in zip(FIELDS, (gas, dark, stars), strict=True):
        kinds = order + "".join("d" if place in doubles else "f" for place in range(fields))
        for particle in particles:
            contents += struct.pack(kinds, *particle, *[0] * (fields - len(particle)))
    return contents
