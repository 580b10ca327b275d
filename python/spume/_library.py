"""libspume, as ctypes sees it. spume.h describes each function."""

import ctypes
import functools
import os
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any

OK, BAD_INPUT, UNSTABLE, NO_RESOURCE, STOPPED = 0, 2, 3, 4, 5
DEVICE, KERNEL, THREADS = range(3)
DEVICES = ("auto", "cpu", "gpu")
KERNELS = ("auto", "team", "block", "wide", "tile")
FORCE, RESUME, NO_PREVIEW = 1, 2, 4
TO_THE_END = 2**64 - 1

Listener = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class Array(ctypes.Structure):
    _fields_ = (("values", POINTER(c_double)), ("particles", c_size_t), ("components", c_size_t))


class Row(ctypes.Structure):
    _fields_ = (("names", POINTER(c_char_p)), ("values", POINTER(c_double)), ("count", c_size_t))


Vector = c_double * 3


class BodyState(ctypes.Structure):
    _fields_ = (
        ("center", Vector),
        ("velocity", Vector),
        ("angular_velocity", Vector),
        ("rotation", Vector * 3),
    )


# The result, and the arguments that follow the simulation.
METHODS: dict[str, tuple[Any, ...]] = {
    "destroy": (None,),
    "message": (c_char_p,),
    "listen": (None, Listener, c_void_p),
    "choose": (c_int, c_int, c_int),
    "set": (c_int, c_char_p),
    "load": (c_int, c_char_p),
    "load_text": (c_int, c_char_p, c_char_p),
    "step": (c_int, c_uint64),
    "advance_to": (c_int, c_double),
    "stop": (None,),
    "steer": (c_int, c_char_p, Vector, c_double),
    "push": (c_int, c_char_p, Vector, Vector),
    "set_motor": (c_int, c_char_p, c_double),
    "set_flow": (c_int, c_char_p, c_double),
    "body": (c_int, c_char_p, POINTER(BodyState)),
    "time": (c_double,),
    "end_time": (c_double,),
    "steps_taken": (c_uint64,),
    "dimensions": (c_int,),
    "field": (c_int, c_char_p, POINTER(Array)),
    "probes": (c_int, POINTER(Row)),
    "totals": (c_int, POINTER(Row)),
    "run": (c_int, c_char_p, c_uint, c_uint64),
    "write_to": (c_int, c_char_p, c_uint),
    "save": (c_int,),
    "finish": (c_int,),
    "summary": (c_char_p,),
    "check": (c_int, c_char_p, POINTER(c_char_p)),
    "draw": (c_int, c_char_p, POINTER(c_char_p)),
    "render": (c_int, c_char_p, POINTER(c_char_p), POINTER(c_char_p)),
    "surface": (c_int, c_char_p, POINTER(c_char_p), POINTER(c_char_p)),
}


@functools.cache
def library() -> ctypes.CDLL:
    """The package's own copy, or the one that SPUME_LIBRARY names."""
    loaded = ctypes.CDLL(
        os.environ.get("SPUME_LIBRARY") or str(Path(__file__).with_name("libspume.so"))
    )
    loaded.spume_create.restype = c_void_p
    loaded.spume_version.restype = c_char_p
    for name, (result, *arguments) in METHODS.items():
        function = getattr(loaded, f"spume_{name}")
        function.restype, function.argtypes = result, [c_void_p, *arguments]
    return loaded
