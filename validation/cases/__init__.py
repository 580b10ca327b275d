"""Every case. Each module lists its own in FULL, and quick ones that need no records in COARSE."""

from . import dam_breaks, still, viscous, walls, waves

FULL = [*still.FULL, *walls.FULL, *viscous.FULL, *waves.FULL, *dam_breaks.FULL]
COARSE = [*still.COARSE, *walls.COARSE, *viscous.COARSE, *waves.COARSE, *dam_breaks.COARSE]
