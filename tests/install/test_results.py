"""Saved runs, read by the installed package and by meshio, PyVista, pandas and ffmpeg."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import meshio
import numpy as np
import pyvista

import spume

STORED = Path(__file__).resolve().parents[1] / "stored"
PNG = b"\x89PNG"
TANK = {
    "simulation": {"spacing": 0.02, "end_time": 0.02},
    "output": {"interval": 0.01},
    "material water": {"preset": "water"},
    "material wood": {"model": "rigid", "density": 500},
    "wall tank": {"shape": "box", "min": (0, 0, 0), "max": (0.3, 0.2, 0.3), "hollow": True},
    "body pool": {"material": "water", "shape": "box", "min": (0, 0, 0), "max": (0.3, 0.2, 0.1)},
    "body crate": {
        "material": "wood",
        "shape": "box",
        "min": (0.1, 0.06, 0.2),
        "max": (0.2, 0.12, 0.26),
    },
    "line rope": {
        "from": (0, 0, 0.3),
        "to": (0.1, 0.06, 0.26),
        "to_body": "crate",
        "length": 0.3,
        "stiffness": 100,
        "mass_per_length": 1e-6,
        "segments": 5,
    },
    "grid cut": {"min": (0.02, 0.1, 0.02), "max": (0.28, 0.1, 0.08)},
    "map plan": {"min": (0, 0), "max": (0.4, 0.2), "spacing": 0.1},
    "probe crate": {"type": "track", "of": "crate"},
}


class Results(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(suffix=" é#")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def saved(self, name, settings=None):
        with spume.Simulation(TANK, settings) as simulation:
            simulation.run(self.folder / name, preview=False)
        return spume.open(self.folder / name)

    def test_every_format_holds_the_scene_and_the_real_readers_agree(self):
        for kind in ("binary", "ascii", "compressed"):
            run = self.saved(kind, {"output.format": kind})
            np.testing.assert_array_equal(run.times, [0, 0.01, 0.02])
            self.assertEqual((run.bodies, run.grids), (["pool", "crate"], ["cut"]))
            start, grid = run.frame(0), run.grid("cut", 0)
            water = start["body"] == 0
            self.assertEqual(water.sum(), 15 * 10 * 5)
            for pressure, height in (
                (start["pressure"][water], start["position"][water, 2]),
                (grid["pressure"], grid["position"][..., 2]),
            ):
                np.testing.assert_allclose(pressure, 9810 * (0.1 - height), rtol=0.01)
            self.assertEqual(grid["velocity"].shape, (14, 1, 4, 3))
            fall = 0.23 - 9.81 * run.probes["time"] ** 2 / 2
            np.testing.assert_allclose(run.probes.to_pandas()["crate.z"], fall, atol=1e-5)
            self.assertEqual((run.rigid().cells.shape, run.lines().cells.shape), ((12, 3), (6, 2)))
            for frame in (run.frame(-1), run.walls(-1), run.rigid(), run.lines()):
                mesh = frame.to_pyvista()
                readings = [{"position": mesh.points, **mesh.point_data}]
                self.assertEqual(mesh.n_cells, len(frame.cells))
                if kind == "compressed":
                    other = meshio.read(frame.path)
                    readings.append({"position": other.points, **other.point_data})
                    np.testing.assert_array_equal(other.cells[0].data, frame.cells)
                for reading in readings:
                    self.assertEqual(list(reading), list(frame))
                    for name, values in reading.items():
                        np.testing.assert_array_equal(values, frame[name])
            np.testing.assert_array_equal(
                meshio.read(grid.path).point_data["pressure"].ravel(), grid["pressure"].ravel("F")
            )
            self.assertEqual(
                list(start.to_pandas())[:4], ["position.x", "position.y", "position.z", "id"]
            )
        plan = run.map("plan")
        np.testing.assert_allclose(plan["x"], [0.05, 0.15, 0.25, 0.35])
        np.testing.assert_allclose(plan["depth"][:, 0], [0.1, 0.1, 0.1, 0], atol=0.01)

    def test_surfaces_are_closed_in_every_format(self):
        run = self.saved("run")
        for kind in ("vtk", "stl", "ply"):
            series = run.make_surfaces(format=kind, frame=(1, 2))
            path = run.folder / json.loads(series.read_text())["files"][-1]["name"]
            mesh = pyvista.read(path)
            self.assertTrue(mesh.is_manifold)
            self.assertAlmostEqual(mesh.volume, 0.3 * 0.2 * 0.1, delta=6e-5)
        surface, other = run.surface(), meshio.read(path)
        np.testing.assert_array_equal(other.cells[0].data, surface.cells)
        np.testing.assert_array_equal(other.point_data["velocity_z"], surface["velocity"][:, 2])
        np.testing.assert_array_equal(
            surface.to_pyvista().point_data.active_normals, surface["normal"]
        )
        with self.assertRaisesRegex(spume.InputError, "make_surfaces"):
            run.surface(0)

    def test_the_releases_runs_open_whole(self):
        binary, text = (spume.open(STORED / name) for name in ("released_run", "released_text_run"))
        for frame, twin in (
            (binary.frame(1), text.frame(1)),
            (binary.walls(), text.walls()),
            (binary.grid("coarse"), text.grid("coarse")),
        ):
            self.assertEqual(list(frame), list(twin))
            for name in frame:
                np.testing.assert_array_equal(frame[name], twin[name])
        start = text.frame(0)
        np.testing.assert_allclose(start["pressure"], 9810 * (0.2 - start["position"][:, 1]), 1e-5)
        np.testing.assert_allclose(text.totals["mass"], 60)
        self.assertTrue(text._repr_png_().startswith(PNG))

    def test_a_run_opens_while_it_is_written_and_when_it_is_damaged(self):
        with spume.Simulation(TANK) as simulation:
            simulation.write_to(self.folder)
            simulation.advance_to(0.012)
            simulation.save()
            copy = Path(shutil.copytree(self.folder, self.folder / "copy"))
        with (copy / "probes.csv").open("a") as table:
            table.write("0.5,0.1")
        run = spume.open(copy)
        self.assertEqual(
            (run.summary["status"], len(run), run.bodies[1]), ("unfinished", 2, "crate")
        )
        self.assertLess(run.probes["time"][-1], 0.02)
        path = run.frame(1).path
        path.write_bytes(path.read_bytes()[:-9])
        with self.assertRaisesRegex(spume.InputError, "cut short"):
            run.frame(1)
        run.frame(0).path.unlink()
        np.testing.assert_array_equal(spume.open(copy).times, [0.01])
        with self.assertRaisesRegex(spume.InputError, "not the output folder"):
            spume.open(copy / "frames")

    def test_a_video_has_every_frame_and_replaces_only_its_own_kind(self):
        run, path = self.saved("run"), self.folder / "a:b.mp4"
        for _ in range(2):
            run.render(out=path, size=(401, 333), rate=10)
        command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}"]
        video = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[
            "streams"
        ][0]
        self.assertEqual(
            [video[key] for key in ("width", "height", "nb_frames", "pix_fmt")],
            [402, 334, "3", "yuv420p"],
        )
        self.assertEqual(list(self.folder.glob("*.mp4*")), [path])
        path.write_bytes(path.read_bytes() + b"mine")
        with self.assertLogs("spume"):
            run.render(out=path, size=400)
        self.assertTrue(Path(f"{path}.kept").read_bytes().endswith(b"mine"))

    def test_a_simulation_is_checked_and_drawn_without_being_changed(self):
        with spume.Simulation(TANK) as shown, spume.Simulation(TANK) as plain:
            self.assertAlmostEqual(shown.check()["bodies"][0]["mass"], 6, delta=0.02)
            self.assertTrue(shown._repr_png_().startswith(PNG))
            for simulation in (shown, plain):
                simulation.steer("tank", (0.1, 0, 0))
                simulation.push("crate", (0, 1, 0))
                simulation.step(3)
            pictures = [
                shown.draw(field=name, slice=("y", 0.1), size=400).data
                for name in ("density", "neighbors")
            ]
            self.assertNotEqual(*pictures)
            self.assertTrue(shown._repr_png_().startswith(PNG))
            for simulation in (shown, plain):
                simulation.step(3)
            np.testing.assert_array_equal(shown.field("position"), plain.field("position"))
            with self.assertRaisesRegex(spume.InputError, "no option here"):
                shown.draw(animate=True)


unittest.main()
