"""Every case. Each module lists its own in FULL, and quick ones that need no records in COARSE."""

from . import (
    buoyancy,
    channels,
    dam_breaks,
    elastic,
    foundations,
    impacts,
    rigid,
    soil,
    still,
    structures,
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
    buoyancy,
    waves,
    dam_breaks,
    elastic,
    impacts,
    soil,
    foundations,
    rigid,
    structures,
)
FULL = [case for module in MODULES for case in module.FULL]
COARSE = [case for module in MODULES for case in module.COARSE]
