"""Every case. Each module lists its own in FULL, and quick ones that need no records in COARSE."""

from . import (
    buoyancy,
    channels,
    contact,
    dam_breaks,
    elastic,
    foundations,
    impacts,
    loaded,
    openings,
    rigid,
    rubber,
    seas,
    soil,
    still,
    structures,
    terrain,
    vessels,
    viscous,
    walls,
    waves,
)

MODULES = (
    still,
    walls,
    vessels,
    viscous,
    channels,
    openings,
    buoyancy,
    waves,
    seas,
    dam_breaks,
    terrain,
    elastic,
    loaded,
    rubber,
    impacts,
    soil,
    foundations,
    rigid,
    contact,
    structures,
)
FULL = [case for module in MODULES for case in module.FULL]
COARSE = [case for module in MODULES for case in module.COARSE]
