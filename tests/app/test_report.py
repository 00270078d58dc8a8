import shutil

import h5py
from browser import PLAYER, PageTest
from harness import ROOT, settings

SHAPES = """<script>
const captions = () => document.getElementById("profiles")?.innerText;
const before = captions();
const map = document.getElementById("phases-density");
const box = map?.getBoundingClientRect();
map?.dispatchEvent(new MouseEvent("click", {clientX: box.right - 5, clientY: box.top + 5}));
const count = (selector) => document.querySelectorAll(selector).length;
add(document.body, "pre", {id: "seen"}, JSON.stringify({
  errors, before, after: captions(), text: document.querySelector("main").innerText,
  unplaced: /NaN|undefined/.test([...document.querySelectorAll("svg :not(image)")]
    .flatMap((shape) => [...shape.attributes].map(({value}) => value)).join()),
  counts: ["image", "#lines line", "#segments line", "#circles circle", "main b", "#fan-in rect"]
    .map(count),
}));
</script>"""


ARCHIVE = """<script>
const look = () => ["elite", "elite-replay"].map((id) => document.getElementById(id))
  .map((part) => part.toDataURL?.() ?? part.textContent);
const map = document.getElementById("archive");
const box = map.getBoundingClientRect();
const looks = [box.left + 5, box.right - 5].map((clientX) => {
  map.dispatchEvent(new MouseEvent("click", {clientX, clientY: box.bottom - 5}));
  const slider = document.getElementById("elite-frame");
  slider.value = 15;
  slider.dispatchEvent(new Event("input"));
  return look();
});
add(document.body, "pre", {id: "seen"}, JSON.stringify({errors, looks}));
</script>"""


class Report(PageTest):
    def test_it_plays_the_champion_and_plots_the_run(self):
        summary = self.run_deck("run")
        page = (self.folder / "run/report.html").read_text()
        self.assertNotRegex(page, r"\b(src|href)=|url\(|@import")
        seen = self.browse(page)
        self.assertEqual(seen["errors"], [])

        moments = [seen[moment] for moment in ("start", "playing", "end")]
        self.assertEqual(len({moment["picture"] for moment in moments}), 3)
        self.assertRegex(seen["playing"]["caption"], r"^0\.50 s")
        self.assertEqual(seen["button"], "Play")
        with h5py.File(self.folder / "run/results.h5") as arrays:
            reward, steps = sorted(zip(arrays["test_reward"], arrays["test_steps"]))[2]
        self.assertEqual(seen["end"]["caption"], f"{steps / 50:.2f} s, reward {reward:.1f}")

        self.assertEqual(seen["curves"], [7] * 5)
        for words in (summary["digest"], "Where the time went", "physics", "test_fitness"):
            self.assertIn(words, seen["text"])

    def test_it_plays_the_best_and_the_worst_and_shows_terms_and_endings(self):
        results = self.run_deck("run", *settings("task.steps=120"))["results"]
        ends, terms, endings = self.look(
            "run/report.html",
            '[["worst", "median", "best"].map(play), cells("reward-terms"), cells("endings")]',
            before="""const play = (id) => {
              byId(id).click();
              choose("frame", byId("frame").max, "input");
              return [byId("story").textContent, byId("caption").textContent];
            }""",
        )
        with h5py.File(self.folder / "run/results.h5") as arrays:
            ranked = sorted(zip(arrays["test_reward"], arrays["test_steps"], range(5)))
        for (story, caption), (reward, steps, number) in zip(ends, ranked[::2], strict=True):
            self.assertIn(f"Test episode {number} ", story)
            self.assertEqual(caption, f"{steps / 50:.2f} s, reward {reward:.1f}")
        self.assertEqual([row[0] for row in terms], list(results["reward_terms"]))
        self.assertAlmostEqual(sum(float(row[1]) for row in terms), results["test_fitness"], 1)
        shares = {row[0]: float(row[1].rstrip("%")) / 100 for row in endings}
        self.assertEqual(shares, results["endings"])

    def test_a_run_under_way_shows_its_curve_and_its_champion(self):
        process = self.start_endless_run("run")
        self.await_report(process)
        shutil.copy(self.folder / "run/report.html", self.folder / "live.html")
        process.terminate()
        process.wait()
        for name, state, reloads in ("live.html", "Running", 1), ("run/report.html", "Stopped", 0):
            text, boxes, steps, rows = self.look(
                name,
                '[main.innerText, all("#reload").length, byId("frame").max, '
                'all("polyline")[0].points.length]',
            )
            self.assertRegex(text, f"{state}.* So far: the champion, from generation")
            self.assertEqual(boxes, reloads)
            self.assertGreaterEqual(int(steps), 20)
            self.assertGreater(rows, 3)

    def test_compare_overlays_histories_and_lists_the_keys_that_differ(self):
        names = ["one", "</script><b>two", "three"]
        self.run_deck(names[0])
        self.run_deck(names[1], *settings("es.step=0.2", "evolve.generations=4"))
        process = self.start_endless_run(names[2], *settings("reward.extra.reads=hull.y"))
        process.kill()
        process.wait()
        printed = self.yoke("compare", *names, "--report", "all.html").stdout
        self.assertIn("es.step: 0.05 | 0.2 | 0.05", printed)
        keys, bold, lines = self.look(
            "all.html",
            '[cells("keys"), all("main b").length, '
            'all("[aria-label=best_fitness] polyline").map((line) => line.points.length)]',
        )
        expected = [
            ["", *names],
            ["es.step", "0.05", "0.2", "0.05"],
            ["evolve.generations", "6", "4", "1000000"],
            ["[reward.extra]", "(none)", "(none)", "present"],
        ]
        self.assertEqual((keys, bold), (expected, 0))
        self.assertEqual(lines, [7, 5, self.history_rows(names[2]) + 1])

    def test_a_click_on_the_archive_plays_that_cells_elite(self):
        short = settings("evolve.generations=8", "evolve.population=32", "task.steps=60")
        self.run_deck("run", *short, deck=ROOT / "inputs/walker-elites.toml")
        seen = self.browse((self.folder / "run/report.html").read_text(), ARCHIVE)
        self.assertEqual(seen["errors"], [])
        for left, right in zip(*seen["looks"]):
            self.assertNotEqual(left, right)

    def test_it_shows_predictions_and_the_band_of_repeats(self):
        seen = self.shapes("inputs/recorded.toml", "evolve.generations=3", "evolve.repeats=2")
        for words in ("Held out: level", "95% band"):
            self.assertIn(words, seen["text"])

    def shapes(self, deck, *assignments):
        self.results = self.run_deck("run", "--force", *settings(*assignments), deck=ROOT / deck)[
            "results"
        ]
        seen = self.browse((self.folder / "run/report.html").read_text(), SHAPES)
        self.assertEqual((seen["errors"], seen["unplaced"]), ([], False))
        return seen

    def test_it_shows_profiles_space_and_time_and_phases(self):
        seen = self.shapes("inputs/tasep-phases.toml", "tasep.warmup=0", "tasep.time=300")
        self.assertEqual(seen["counts"][0], 3)
        self.assertIn("alpha 0.05, beta 0.05", seen["before"])
        self.assertIn("alpha 1, beta 1", seen["after"])
        self.assertIn("exact", seen["after"])
        self.assertIn("too short to be stationary", seen["text"])
        self.assertEqual(self.shapes("inputs/tasep.toml", "tasep.sites=1")["counts"][0], 3)

    def test_it_shows_the_residual_the_field_and_the_overlap(self):
        seen = self.shapes("inputs/solve.toml", "solve.grid=40", "solve.save_every=5")
        self.assertEqual(seen["counts"][0], 1)
        for words in ("log10 residual", "Overlap", "converged"):
            self.assertIn(words, seen["text"])

    def test_it_shows_the_probes_advice_tables_and_plots(self):
        seen = self.shapes(
            "inputs/probe.toml", "probe.samples=1", "probe.megabytes=1", "probe.sums=9"
        )
        for words in (*self.results["advice"], "unrolled by 16", "log2 microseconds"):
            self.assertIn(words, seen["text"])

    def test_it_plays_the_start_and_the_end_of_a_world(self):
        self.run_deck("run", *settings("life.steps=900"), deck=ROOT / "inputs/life.toml")
        page = (self.folder / "run/report.html").read_text()
        seen = self.browse(page, PLAYER.replace('"replay"', '"world-1"'))
        self.assertEqual((seen["errors"], seen["curves"]), ([], [11] * 6))
        self.assertEqual(
            len({seen[moment]["picture"] for moment in ("start", "playing", "end")}), 3
        )
        self.assertRegex(seen["start"]["caption"], r"^step 0 and \d")
        self.assertRegex(seen["end"]["caption"], r"and 900$")
        for words in ("Population", "Energy", "Brain size", "collisions", "networks"):
            self.assertIn(words, seen["text"])

    def test_it_draws_what_was_found_and_keeps_a_name_as_text(self):
        shutil.copy(ROOT / "inputs/hough.png", self.folder / "<b>.png")
        seen = self.shapes("inputs/hough.toml", "hough.image=<b>.png")
        found = [self.results[name] for name in ("lines", "segments", "circles")]
        self.assertEqual(seen["counts"], [2, *found, 0, 0])
        self.assertIn("<b>.png", seen["text"])

    def test_it_shows_activity_and_fan_in_and_keeps_a_neurons_name_as_text(self):
        seen = self.shapes("inputs/network.toml", "network.neurons=2000", "network.steps=40")
        self.assertEqual(seen["counts"][-1], 29)
        self.assertIn("mean_magnitude", seen["text"])
        edges = "".join(f"n{i},</script><b>\n" for i in range(70))
        (self.folder / "edges.csv").write_text("source,target\n" + edges)
        seen = self.shapes("inputs/network.toml", "network.file=edges.csv", "network.outputs=all")
        self.assertEqual(seen["counts"], [1, 0, 0, 0, 0, 8])
        self.assertIn("neuron </script><b>", seen["text"])
