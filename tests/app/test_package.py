import math
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import MPIRUN, ROOT, YOKE, ProgramTest, build_info, settings

BUILD = Path(YOKE).parents[1]
EVERY_HEADER = """
get_target_property(folders yoke::interface INTERFACE_INCLUDE_DIRECTORIES)
list(GET folders 0 folder)
file(GLOB_RECURSE headers RELATIVE ${folder} ${folder}/yoke/*)
add_library(headers OBJECT)
target_link_libraries(headers PRIVATE yoke::yoke)
foreach(header ${headers})
  file(WRITE ${PROJECT_BINARY_DIR}/${header}.cpp "#include <${header}>\\n")
  target_sources(headers PRIVATE ${PROJECT_BINARY_DIR}/${header}.cpp)
endforeach()
add_library(plugin SHARED own_task.cpp)  # It links only if yoke is position-independent.
target_link_libraries(plugin PRIVATE yoke::yoke)
"""


class Package(ProgramTest):
    def call(self, *words):
        done = subprocess.run([*map(str, words)], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout[-4000:] + done.stderr[-4000:])
        return done.stdout

    def test_the_packages_evolve_the_walker(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [deb], [tarball] = self.folder.glob("*.deb"), self.folder.glob("*.tar.gz")
        self.assertIn("libhdf5", self.call("dpkg-deb", "--field", deb, "Depends"))
        self.call("dpkg-deb", "--extract", deb, "deb")
        self.call("tar", "-xf", tarball)
        words = settings("evolve.generations=3", "evolve.test_episodes=4")
        expected = self.digest(*words, deck=ROOT / "inputs/walker.toml")
        for prefix in (self.folder / "deb/usr", self.folder / tarball.name[: -len(".tar.gz")]):
            program, deck = prefix / "bin/yoke", prefix / "share/yoke/inputs/walker.toml"
            self.assertNotIn(str(ROOT), self.call("ldd", program))
            self.assertEqual(self.digest(*words, program=program, deck=deck), expected)
            self.assertTrue((prefix / "share/man/man1/yoke.1").exists())
            self.assertTrue((prefix / "share/bash-completion/completions/yoke").exists())
            notices = prefix / "share/doc/yoke/third-party"
            self.assertEqual(len(list(notices.iterdir())), 9)
            self.assertIn("Erin Catto", (notices / "box2d.txt").read_text())
            self.assertIn("Sandia", (notices / "kokkos.txt").read_text())

    def test_a_project_that_asks_for_an_earlier_minor_release_does_not_get_this_one(self):
        def accepts(major, minor):
            (self.folder / "ask.cmake").write_text(
                f"set(PACKAGE_FIND_VERSION {major}.{minor})\n"
                f"set(PACKAGE_FIND_VERSION_MAJOR {major})\n"
                f"set(PACKAGE_FIND_VERSION_MINOR {minor})\n"
                f'include("{BUILD}/yokeConfigVersion.cmake")\n'
                'message(STATUS "${PACKAGE_VERSION_COMPATIBLE}")\n'
            )
            return "TRUE" in self.call("cmake", "-P", "ask.cmake")

        major, minor, _ = map(int, build_info()["version"].split("."))
        self.assertEqual([accepts(major, minor), accepts(major, minor - 1)], [True, False])

    def test_an_outside_project_uses_a_moved_installation(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        project = shutil.copytree(prefix / "share/yoke/examples/library", self.folder / "project")
        with (project / "CMakeLists.txt").open("a") as file:
            file.write(EVERY_HEADER)
        options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]
        self.call("cmake", "-GNinja", "-S", project, "-B", "built", *options)
        self.assertNotIn(str(ROOT), (self.folder / "built/build.ninja").read_text())
        self.call("cmake", "--build", "built", "-j", len(os.sched_getaffinity(0)))
        compiled = list(self.folder.glob("built/CMakeFiles/headers.dir/**/*.hpp.cpp.o"))
        self.assertEqual(len(compiled), len(list(ROOT.glob("include/**/*.hpp"))))

        text = self.call("env", "OMP_PROC_BIND=false", "built/kernels")  # Or Kokkos gives advice.
        lines = map(str.split, text.splitlines())
        found = {name: [*map(float, values)] for name, *values in lines}
        for value, expected in zip(found["line"], (37, math.pi / 2, 200)):
            self.assertAlmostEqual(value, expected, places=4)
        pulse = 0.5
        for _ in range(5):
            pulse = math.tanh(pulse)
        self.assertAlmostEqual(found["pulse"][0], pulse, places=3)
        # A step's current is t / 4 + 0.70 t^(1/3) (Johansson), less a term of order 1.
        self.assertAlmostEqual(400 * found["current"][0], 100 + 0.70 * 400 ** (1 / 3), delta=2)

        scores = self.call("built/own_evaluator").split()
        self.assertEqual(scores[::2] + scores[-1:], ["score", "score", "handled", "2"])
        self.assertGreater(min(float(scores[1]), float(scores[3])), -3)
        self.assertLess(len((project / "own_evaluator.cpp").read_text().splitlines()), 60)

        summaries = []
        for launcher in ([], [*MPIRUN, "-n", 2]) if MPIRUN else ([],):
            out = self.folder / f"thermostat{len(launcher)}"
            self.call(*launcher, self.folder / "built/own_task", out)
            summaries.append(self.summary(out))
        self.assertGreater(summaries[0]["results"]["test_fitness"], -3)  # With no heater: -64.
        self.assertEqual(summaries[0]["digest"], summaries[-1]["digest"])

    def commands(self):
        return re.findall(r"^  ([a-z]+) ", self.yoke("--help").stdout, re.MULTILINE)

    def test_the_manual_page_has_every_command_and_option(self):
        page = (ROOT / "packaging/yoke.1").read_text().replace("\\-", "-")
        sections = {text.split()[0]: text for text in re.split(r"^\.S[SH] ", page, flags=re.M)}
        self.assertIn("run", self.commands())
        for command in self.commands():
            options = set(re.findall(r"--[a-z-]+", self.yoke(command, "--help").stdout))
            self.assertEqual(set(re.findall(r"--[a-z-]+", sections[command])), options - {"--help"})

    def test_the_shell_completes_commands_options_and_keys(self):
        def complete(*words):
            script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _yoke'
            script += '; echo "${COMPREPLY[@]}"'
            source = ROOT / "packaging/completion.bash"
            return self.call("bash", "-c", script, source, YOKE, *words).split()

        self.assertEqual(complete(""), self.commands())
        self.assertEqual(complete("run", "--w"), ["--walltime"])
        self.assertEqual(complete("init", "ta"), ["tasep"])
        self.assertEqual(complete("run", "deck.toml", "--set", "evolve.po"), ["evolve.population="])
