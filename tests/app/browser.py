"""Opens a page in Chromium."""

import html
import json
import re
import shutil
import subprocess
import unittest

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
PLAYER = """<script>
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
LOOK = """<script>
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const cells = (id) => [...byId(id).rows].map((row) => [...row.cells].map((cell) => cell.innerText));
const choose = (id, value, event = "change") => {
  byId(id).value = value;
  byId(id).dispatchEvent(new Event(event));
};
%s;
add(document.body, "pre", {id: "seen"}, JSON.stringify({errors, value: %s}));
</script>"""


@unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
class PageTest(ProgramTest):
    def browse(self, page, script=PLAYER):
        copy = self.folder / "page.html"
        copy.write_text(page.replace("<main>", FIRST + "<main>") + script)
        command = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]
        command += ["--disable-background-networking", f"--user-data-dir={self.folder}/profile"]
        dom = subprocess.run([*command, copy.as_uri()], capture_output=True, text=True, check=True)
        return json.loads(html.unescape(re.search('<pre id="seen">(.*)</pre>', dom.stdout)[1]))

    def look(self, name, expression, before=""):
        """Returns the expression's value in the file's page, which must have no errors."""
        seen = self.browse((self.folder / name).read_text(), LOOK % (before, expression))
        self.assertEqual(seen["errors"], [])
        return seen["value"]
