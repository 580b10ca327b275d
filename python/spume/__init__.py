"""Spume: water, solids, soil and rigid bodies by smoothed particle hydrodynamics."""

from . import analysis
from ._library import library
from .arrays import Frame, Table, read_table
from .errors import InputError, ResourceError, SpumeError, UnstableError
from .pictures import Picture
from .saved import Run
from .saved import open as open  # not in __all__, where it would hide Python's own
from .simulation import Simulation

__version__: str = library().spume_version().decode()
__all__ = [
    "Frame",
    "InputError",
    "Picture",
    "ResourceError",
    "Run",
    "Simulation",
    "SpumeError",
    "Table",
    "UnstableError",
    "analysis",
    "read_table",
]
