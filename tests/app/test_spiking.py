"""Integrate-and-fire networks, against theory and a plain serial loop."""

import math
import random
import signal
from collections import defaultdict

from browser import PageTest
from harness import INPUTS, OTHER, ProgramTest, needs_other_build, settings

DECK = 'workload = "network"\n[network]\nmodel = "lif"\nfile = "edges.csv"\nsteps = 3000\n'
SHIPPED = INPUTS / "network-spiking.toml"


def serial_spikes(edges, currents, steps, refractory=22):
    """The default neuron, step by step. Edges are (source, target, mV, steps)."""
    keep_v, keep_g = math.exp(-0.1 / 20), math.exp(-0.1 / 5)
    feed = 5 / (5 - 20) * (keep_g - keep_v)
    v, g, last = [-52.0] * len(currents), [0.0] * len(currents), [-1e9] * len(currents)
    due, spikes = defaultdict(float), []
    for step in range(steps):
        for i, current in enumerate(currents):
            if step - last[i] < refractory:
                continue
            v[i] = -52 + current + (v[i] + 52 - current) * keep_v + g[i] * feed
            g[i] = g[i] * keep_g + due.pop((step, i), 0)
            if v[i] > -45:
                v[i], g[i], last[i] = -52, 0, step
                spikes.append((step, i))
                for source, target, weight, delay in edges:
                    if source == i:
                        due[step + delay, target] += weight
    return spikes


class Spiking(ProgramTest):
    deck = DECK

    def write(self, header, rows):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (self.folder / "edges.csv").write_text("\n".join(lines) + "\n")

    def spikes(self, *assignments):
        self.digest(*settings(*assignments))
        return [
            (round(10 * float(r["time"])), int(r["neuron"])) for r in self.rows("any/spikes.csv")
        ]

    def random_network(self, delays):
        draw = random.Random(1)
        edges = [
            (draw.randrange(40), i % 40, round(draw.uniform(-50, 70), 3), draw.choice(delays))
            for i in range(400)
        ]
        self.write("pre,post,weight,delay (ms)", [(*edge[:3], edge[3] / 10) for edge in edges])
        currents = [round(draw.uniform(7.5, 12), 2) if i < 12 else 0 for i in range(40)]
        return edges, currents, ("lif.driven=all", f"lif.current={currents}")

    def test_spikes_are_those_of_a_serial_loop(self):
        for delays in [18], [1, 2, 30], [7, 8, 13, 14, 15, 90], [50, 64, 65]:
            with self.subTest(delays):
                edges, currents, drive = self.random_network(delays)
                expected = serial_spikes(edges, currents, 3000)
                self.assertGreater(len({i for _, i in expected if currents[i] == 0}), 10)
                self.assertEqual(self.spikes(*drive), expected)
        heard = [edge for edge in edges if edge[0] not in (3, 5)]
        self.assertEqual(
            self.spikes(*drive, "lif.silenced=[3, 5]", "lif.refractory=0"),
            serial_spikes(heard, currents, 3000, refractory=0),
        )

    def test_a_steady_current_gives_the_textbook_period(self):
        self.write("source,target,weight", [(0, 1, 0)])
        steps = [step for step, _ in self.spikes("lif.driven=0", "lif.current=10")]
        rise = math.ceil(20 * math.log(10 / (10 - 7)) / 0.1)
        self.assertEqual(steps, list(range(rise - 1, 3000, rise + 21)))

    def test_with_equal_time_constants_the_peak_is_the_weight_over_e(self):
        for share, count in (0.999, 1), (1.001, 2):
            self.write("source,target,weight", [(0, 1, share * 7 * math.e)])
            once = "lif.driven=0", "lif.refractory=1000", "lif.synapse_time=20"
            self.assertEqual(len(self.spikes(*once)), count)

    def test_kicks_are_poisson_and_each_trial_has_its_own(self):
        self.write("source,target,weight", [("a", "b", 0), ("b", "c", 0)])
        kicks = 'lif.stimulated=["A", "c"]', "lif.rate=[150, 20]", "lif.trials=400"
        self.run_deck("run", *settings(*kicks))
        a, b, c = self.rows("run/rates.csv")
        for row, rate in (a, 150), (c, 20):
            # The kick in the step of a spike is lost.
            expected = rate / (1 + rate * 1e-4)
            self.assertAlmostEqual(float(row["rate"]), expected, delta=4 * float(row["error"]))
            self.assertAlmostEqual(float(row["error"]) / math.sqrt(rate / 0.3 / 400), 1, delta=0.15)
        self.assertEqual((b["neuron"], b["spikes"]), ("b", "0"))
        self.run_deck("few", *settings(*kicks[:2], "lif.trials=2"))
        few = self.rows("few/spikes.csv")
        self.assertEqual(few, self.rows("run/spikes.csv")[: len(few)])

    def test_a_count_of_synapses_is_0_275_millivolts_each(self):
        self.write("source,target,weight", [(0, 1, 0.275 * 200), (1, 2, 0.275 * -9)])
        expected = self.spikes("lif.driven=0")
        self.assertIn(1, [neuron for _, neuron in expected])
        self.write(
            "Presynaptic_Index,Postsynaptic_Index,Excitatory x Connectivity",
            [(0, 1, 200), (1, 2, -9)],
        )
        self.assertEqual(self.spikes("lif.driven=0"), expected)
        self.assertEqual(self.spikes("lif.driven=0", "network.weight_factor=0.275"), expected)
        self.assertNotEqual(self.spikes("lif.driven=0", "network.weight_factor=1"), expected)

    def test_threads_extensions_and_kills_change_nothing(self):
        _, _, drive = self.random_network([7, 8, 40, 90])
        words = settings(*drive, "lif.stimulated=[20, 21]", "lif.trials=3")
        expected = self.digest(*words)
        self.assertEqual({self.digest(*words, threads=threads) for threads in (1, 5)}, {expected})
        for steps in 3, 5, 1001, 1777, 3000:
            self.run_deck("run", "--resume", *words, *settings(f"network.steps={steps}"))
        self.yoke("compare", "run", "any")
        process = self.start_run(
            "killed", *words, *settings("network.steps=1e8", "checkpoint.seconds=0")
        )
        process.send_signal(signal.SIGKILL)
        process.wait()
        longer = [*words, *settings(f"network.steps={100 * self.history_rows('killed') + 9999}")]
        resumed = self.run_deck("killed", "--resume", *longer)
        self.assertGreater(resumed["resumed_from"], 0)
        self.assertEqual(resumed["digest"], self.digest(*longer))

    @needs_other_build
    def test_another_build_agrees(self):
        _, _, drive = self.random_network([1, 8, 40])
        for words, deck in (settings(*drive, "lif.stimulated=20"), "deck.toml"), ([], SHIPPED):
            self.assertEqual(
                self.digest(*words, deck=deck), self.digest(*words, deck=deck, program=OTHER)
            )

    def test_a_network_that_runs_away_stops_with_what_it_has(self):
        self.write("source,target,weight", [(i, j, 99) for i in range(30) for j in range(30)])
        whole = self.spikes("lif.stimulated=0")
        limited = settings("lif.stimulated=0", "lif.max_spikes=1000")
        for _ in range(2):
            done = self.yoke("run", "deck.toml", "--out", "run", "--resume", *limited, status=1)
            self.assertIn("lif.max_spikes, 1000", done.stderr)
        end = 10 * self.summary("run")["results"]["milliseconds"]
        kept = [
            (round(10 * float(r["time"])), int(r["neuron"])) for r in self.rows("run/spikes.csv")
        ]
        self.assertEqual(kept, [spike for spike in whole if spike[0] < end - 0.5])
        self.assertTrue(950 < len(kept) <= 1000)

    def test_bad_input_is_named(self):
        def refusal(*assignments):
            return self.yoke("run", "deck.toml", *settings(*assignments), status=2).stderr

        self.write("source,target,weight,delay", [("ab", "cd", 1, 2), ("cd", "ab", 1, 0.05)])
        self.assertIn("edges.csv:3: the delay is 0.05 ms", refusal())
        self.assertIn("edges.csv:2: beside a column of delays", refusal("network.undirected=true"))
        self.write("source,target,weight,delay (s)", [("ab", "cd", 1, 0.2)])
        self.assertIn("must be in ms", refusal())
        self.write("source,target,weight", [("ab", "cd", 1)])
        for assignments, expected in [
            (["lif.delay=0.09"], "from one step"),
            (["lif.silenced=ce"], "did you mean"),
            (["lif.driven=all", "lif.current=[1, 2, 3]"], "each of the 2 neurons"),
            (["lif.stimulated=ab", "lif.rate=20000"], "10000 Hz"),
            (["lif.reset=-40"], "above lif.reset"),
            (["lif.max_spikes=1e11"], "memory"),
            (["network.batch=2"], "network.batch"),
        ]:
            with self.subTest(assignments):
                self.assertIn(expected, refusal(*assignments))
        (self.folder / "deck.toml").write_text(DECK + '[lif]\nstimulated = ["ab", "xy"]\n')
        self.assertIn("deck.toml:7: lif.stimulated", refusal())


class Report(PageTest):
    def test_the_raster_has_a_mark_for_each_spike_of_trial_0(self):
        marks = 'all("#raster path").map((path) => path.getAttribute("d").split("M").length - 1)'
        self.run_deck("run", deck=SHIPPED)
        first = sum(row["trial"] == "0" for row in self.rows("run/spikes.csv"))
        self.assertEqual(self.look("run/report.html", marks), [first])
        silent = settings("lif.stimulated=[]", "lif.trials=1", "network.steps=50")
        warnings = self.run_deck("silent", *silent, deck=SHIPPED)["results"]["warnings"]
        self.assertIn("no neuron fired", warnings[0])
        self.assertEqual(self.look("silent/report.html", marks), [])
