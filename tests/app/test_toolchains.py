"""What CMake says to dependencies that do not suit, each faked by a package file."""

import subprocess

from harness import ROOT, ProgramTest


class Refusals(ProgramTest):
    def configure(self, version, devices, *options):
        (self.folder / "KokkosConfig.cmake").write_text(
            f"set(Kokkos_VERSION {version})\nset(Kokkos_DEVICES {devices})\n"
        )
        command = ["cmake", "-GNinja", "-S", ROOT, "-B", "built", f"-DKokkos_DIR={self.folder}"]
        done = subprocess.run([*command, *options], cwd=self.folder, capture_output=True, text=True)
        self.assertNotEqual(done.returncode, 0)
        return " ".join(done.stderr.split())

    def test_a_kokkos_for_another_device_is_named(self):
        for devices in ("OPENMP HIP", "OPENMP SYCL", "OPENMP CUDA", "SERIAL"):
            found = devices.replace(" ", ", ")
            self.assertRegex(self.configure("4.7.1", devices), f"has {found}\\..*Set Kokkos_ROOT")
        self.assertIn("has HIP.", self.configure("4.7.1", "HIP", "-DYOKE_BACKEND=cuda"))

    def test_a_kokkos_of_another_age_is_named(self):
        self.assertIn("needs 3.4 to 5", self.configure("3.3.1", "OPENMP"))
        self.assertIn("needs 3.4 to 5", self.configure("6.0.0", "OPENMP"))
        self.assertIn("needs 4.6 to 5", self.configure("4.2.0", "CUDA", "-DYOKE_BACKEND=cuda"))
