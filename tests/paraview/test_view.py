"""Runs the view.py of Spume's runs in ParaView, and looks at what it has set up.

Run it with pvpython, with SPUME naming the program, or by `make test-paraview`. Only the test
that takes a screenshot needs a display.
"""

import os
import runpy
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from paraview import servermanager, simple
from vtkmodules.vtkIOImage import vtkPNGReader

SPACING = 0.02
WATER = f"""
[simulation]
spacing = {SPACING}
end_time = 0.01
[output]
interval = 0.004
[material water]
preset = water
"""
# 4 by 5 by 3 particles of water, and 3 by 3 by 3 of rubber, which is squeezed from the start.
TANK = """
[material rubber]
model = elastic
density = 1200
youngs_modulus = 1e5
poisson_ratio = 0.3
[wall tank]
shape = box
min = 0 0 0
max = 0.2 0.1 0.12
hollow = yes
[body pool]
material = water
shape = box
min = 0 0 0
max = 0.08 0.1 0.06
[body block]
material = rubber
shape = box
min = 0.12 0.02 0.04
max = 0.18 0.08 0.1
velocity_x = 0.15 - x
"""
BUOY = """
[material wood]
model = rigid
density = 500
[body buoy]
material = wood
shape = box
min = 0.1 0.02 0.04
max = 0.19 0.08 0.1
velocity = 0 1 0
[line rope]
from = 0 0 0.3
to = 0.1 0.02 0.1
to_body = buoy
length = 0.5
stiffness = 100
mass_per_length = 1e-6
segments = 5
"""
DROP = """
[body drop]
material = water
shape = box
min = 0 0
max = 0.02 0.02
"""


def shown() -> dict[str, tuple[Any, Any]]:
    """The data and the display of each visible cloud of particles."""
    found = {}
    for (name, _), source in simple.GetSources().items():
        display = servermanager.GetRepresentation(source, simple.GetActiveView())
        if display and display.Visibility and name != "time":
            found[name] = servermanager.Fetch(source), display
    return found


def hide_all() -> None:
    """Resetting the session would take seconds."""
    if simple.GetActiveView():
        simple.HideAll()


class View(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(hide_all)
        self.scratch = Path(scratch.name)
        self.out = self.scratch / "run"

    def command(self, scene: str, *settings: str) -> list[str]:
        path = self.scratch / 'it\'s "é".ini'
        path.write_text(WATER + scene)
        command = [os.environ["SPUME"], "run", str(path), "--out", str(self.out), "--quiet"]
        return command + [word for s in settings for word in ("--set", s)]

    def test_it_opens_during_a_run_and_after_a_move(self) -> None:
        settings = "simulation.end_time=1e4", "output.interval=0.004"
        with subprocess.Popen([*self.command(TANK, *settings), "--threads", "1"]) as run:
            while run.poll() is None and not (self.out / "frames/particles_00004.vtk").exists():
                time.sleep(0.002)
            run.kill()  # It leaves the folder as it is in the middle of a run.
        self.assertFalse((self.out / "summary.json").exists())
        moved = self.out.rename(self.scratch / "a b='\"é\\%s")
        with mock.patch("tempfile.tempdir", str(self.scratch)):  # for its link to the folder
            runpy.run_path(str(moved / "view.py"))

        times = list(simple.GetActiveSource().TimestepValues)
        self.assertEqual(times[:4], [0, 0.004, 0.008, 0.012])
        self.assertEqual(simple.GetAnimationScene().EndTime, times[-1])
        clouds = shown()
        self.assertEqual(set(clouds), {"fluid", "solid", "far walls"})
        for _, display in clouds.values():
            self.assertEqual(display.Representation, "Point Gaussian")
            self.assertEqual(display.ShaderPreset, "Sphere")
            self.assertEqual(display.GaussianRadius, SPACING / 2)
        for name, count, field in (("fluid", 60, "velocity"), ("solid", 27, "von_mises")):
            data, display = clouds[name]
            self.assertEqual(data.GetNumberOfPoints(), count)
            self.assertEqual(display.ColorArrayName[1], field)
        self.assertNotEqual(clouds["fluid"][1].LookupTable, clouds["solid"][1].LookupTable)

        # The camera is above, to the right and in front: no wall on those sides may cover the tank.
        walls = clouds["far walls"][0]
        places = [walls.GetPoint(k) for k in range(walls.GetNumberOfPoints())]
        self.assertEqual([p for p in places if p[0] > 0 and p[1] < 0.1 and p[2] > 0], [])
        self.assertGreaterEqual(sum(p[2] < 0 for p in places), 10 * 5)

    def test_a_rigid_body_is_its_surface_and_its_line_follows_it(self) -> None:
        subprocess.run(self.command(BUOY, "simulation.gravity=0"), check=True)
        runpy.run_path(str(self.out / "view.py"))
        self.assertEqual(set(shown()), {"rigid", "lines"})
        surface, line = (simple.FindSource(name) for name in ("rigid", "lines"))
        for source in (surface, line):
            source.UpdatePipeline(0.008)
        data = surface.GetClientSideObject().GetOutputDataObject(0)
        self.assertEqual(data.GetNumberOfPolys(), 12)
        for found, drawn in zip(
            data.GetBounds(), (0.1, 0.19, 0.028, 0.088, 0.04, 0.1), strict=True
        ):
            self.assertAlmostEqual(found, drawn, places=5)
        data = line.GetClientSideObject().GetOutputDataObject(0)
        self.assertEqual(data.GetNumberOfLines(), 6)
        self.assertAlmostEqual(data.GetPoint(11)[1], 0.028, places=5)
        self.assertIn("tension", line.PointData.keys())

        subprocess.run([*self.command(BUOY, "output.rigid_surfaces=no"), "--force"], check=True)
        self.assertFalse((self.out / "rigid.vtk.series").exists())

    def test_compressed_frames_show_their_surfaces_once_all_are_made(self) -> None:
        subprocess.run(self.command(TANK, "output.format=compressed"), check=True)
        for frames, form in (("0", "Point Gaussian"), ("all", "Surface")):
            surface = [os.environ["SPUME"], "surface", str(self.out), "--frame", frames, "--quiet"]
            subprocess.run(surface, check=True)
            hide_all()
            runpy.run_path(str(self.out / "view.py"))
            self.assertEqual(list(simple.GetActiveSource().TimestepValues), [0, 0.004, 0.008, 0.01])
            clouds = shown()
            self.assertEqual(set(clouds), {"fluid", "solid", "far walls"})
            self.assertEqual(clouds["solid"][1].Representation, form)
            self.assertEqual(clouds["solid"][1].ColorArrayName[1], "von_mises")
            self.assertAlmostEqual(
                clouds["fluid"][0].GetBounds()[5], 0.05 if frames == "0" else 0.06, delta=0.005
            )

    def test_a_mirror_shows_the_whole(self) -> None:
        subprocess.run(self.command(TANK, "simulation.mirror_x=0"), check=True)
        runpy.run_path(str(self.out / "view.py"))
        self.assertTrue(shown())
        for data, _ in shown().values():
            low, high = data.GetBounds()[:2]
            self.assertAlmostEqual(low, -high, places=6)

    def test_a_run_without_frames_says_so(self) -> None:
        subprocess.run(self.command(TANK, "output.interval=none"), check=True)
        with self.assertRaisesRegex(RuntimeError, "holds no frames"):
            runpy.run_path(str(self.out / "view.py"))

    @unittest.skipUnless(os.environ.get("DISPLAY"), "it needs a display, as from xvfb-run")
    def test_on_screen_a_particle_is_as_wide_as_the_spacing(self) -> None:
        subprocess.run(self.command(DROP, "simulation.dimensions=2"), check=True)
        runpy.run_path(str(self.out / "view.py"))
        view, size = simple.GetActiveView(), 400
        view.ViewSize = [size, size]
        simple.Render()
        view.CameraParallelScale = 2 * SPACING  # half the height
        simple.SaveScreenshot(str(self.scratch / "shot.png"))
        reader = vtkPNGReader()
        reader.SetFileName(str(self.scratch / "shot.png"))
        reader.Update()
        image = reader.GetOutput()
        reds = [image.GetScalarComponentAsDouble(x, size // 2, 0, 0) for x in range(size)]
        self.assertAlmostEqual(sum(red < 200 for red in reds), size / 4, delta=3)


if __name__ == "__main__":
    # pvpython replaces standard error, and unittest.main would read pvpython's own arguments.
    tests = unittest.defaultTestLoader.loadTestsFromTestCase(View)
    outcome = unittest.TextTestRunner(sys.__stderr__, verbosity=2).run(tests)
    # After a screenshot, ParaView 5.11 fails as it closes its window.
    os._exit(not outcome.wasSuccessful())
