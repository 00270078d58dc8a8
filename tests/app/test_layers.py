import re
import unittest

from harness import ROOT

LAYERS = [
    {"core"},
    {"io", "transfer"},
    {"collision", "neural", "physics", "search"},
    {"model"},
    {"engines"},
    {"evolution"},
    {"run"},
    {"workloads"},
    {"app"},
    {"python"},
]
# A library, and the only sources that may include it.
OWNERS = {
    "box2d/": "src/engines/box2d/",
    "CLI/": "src/app/",
    "cuda": "src/transfer/cuda.cpp",
    "gif_lib.h": "src/io/gif.cpp",
    "hdf5.h": "src/io/hdf5_calls.hpp",
    "jpeglib.h": "src/io/image_jpeg.cpp",
    "libexif/": "src/io/raster.cpp",
    "malloc.h": "src/app/process.cpp",
    "mpi.h": "src/run/mpi.cpp",
    "nanobind/": "src/python/",
    "png.h": "src/io/image_png.cpp",
    "stb_": "src/io/",
    "tiffio.h": "src/io/image_tiff.cpp",
    "toml++/": "src/io/",
}


def module_of(path):
    """Its layer's name, and for a workload which one."""
    parts = path.relative_to(
        ROOT / ("src" if path.is_relative_to(ROOT / "src") else "include/yoke")
    ).parts
    return parts[0], re.match("[a-z]+", parts[1])[0] if parts[0] == "workloads" else ""


def height(module):
    return next(i for i, names in enumerate(LAYERS) if module[0] in names)


def includes():
    for path in [*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("include/**/*.hpp")]:
        for mark, name in re.findall(r'^#\s*include ([<"])(.*)[>"]', path.read_text(), re.M):
            yield path, mark, name


class Layers(unittest.TestCase):
    def test_includes_point_down_and_no_workload_knows_another(self):
        crossings = set()
        for path, mark, name in includes():
            if name.startswith("yoke/") or (mark == '"' and not name.endswith(".inc")):
                places = (path.parent / name, ROOT / "include" / name, ROOT / "src" / name)
                target = next(place for place in places if place.exists())
                if path.is_relative_to(ROOT / "include"):
                    self.assertTrue(target.is_relative_to(ROOT / "include"), (path, name))
                crossings.add((module_of(path), module_of(target.resolve())))
        for upper, lower in ("run", "evolution"), ("evolution", "engines"), ("engines", "model"):
            self.assertIn(((upper, ""), (lower, "")), crossings)
        self.assertEqual([(a, b) for a, b in crossings if a != b and height(a) <= height(b)], [])

    def test_each_library_stays_with_its_owner(self):
        used = set()
        for path, mark, name in includes():
            for library, owner in OWNERS.items():
                if mark == "<" and name.startswith(library):
                    used.add(library)
                    self.assertTrue(str(path.relative_to(ROOT)).startswith(owner), (path, name))
        self.assertEqual(used, set(OWNERS))

    def sources_with(self, pattern):
        paths = [*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("include/**/*.hpp")]
        return [path for path in paths if re.search(pattern, path.read_text())]

    def test_only_the_program_sets_signal_handlers(self):
        found = self.sources_with(r"\b(sigaction|std::signal|setitimer|execv|setenv)\(")
        self.assertEqual(found, [ROOT / "src/app/process.cpp"])

    def test_each_family_of_kernels_chooses_its_schedule_in_one_file(self):
        families = [
            (*module_of(path), "sparse" in path.parts)
            for path in self.sources_with(r"\bdevice_is_host\b")
            if module_of(path)[0] != "core"
        ]
        self.assertIn(("workloads", "life", False), families)
        self.assertEqual(sorted(families), sorted(set(families)))
