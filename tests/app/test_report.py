import html
import json
import re
import shutil
import subprocess
import unittest

import h5py
from harness import ProgramTest

# Added to a copy of the page: it uses the controls as a reader would, and notes what it sees.
FIRST = """<script>
const errors = [];
addEventListener("error", (event) => errors.push(event.message));
const frames = [];
requestAnimationFrame = (callback) => frames.push(callback);
let clock = 0;
performance.now = () => clock;
</script>"""
LAST = """<script>
const byId = (id) => document.getElementById(id);
const look = () => ({caption: byId("caption").textContent, picture: byId("replay").toDataURL()});
const start = look();
clock = 505;
frames.pop()();
const playing = look();
byId("frame").value = byId("frame").max;
byId("frame").dispatchEvent(new Event("input"));
const end = look();
add(document.body, "pre", {id: "seen"}, JSON.stringify({
  errors, start, playing, end, button: byId("play").textContent,
  text: document.querySelector("main").innerText,
  curves: [...document.querySelectorAll("polyline")].map((line) => line.points.length),
}));
</script>"""


@unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
class Report(ProgramTest):
    def browse(self, page):
        copy = self.folder / "page.html"
        copy.write_text(page.replace("<main>", FIRST + "<main>") + LAST)
        command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]
        command += ["--disable-background-networking", f"--user-data-dir={self.folder}/profile"]
        dom = subprocess.run([*command, copy.as_uri()], capture_output=True, text=True, check=True)
        return json.loads(html.unescape(re.search('<pre id="seen">(.*)</pre>', dom.stdout)[1]))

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
