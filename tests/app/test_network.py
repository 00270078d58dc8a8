import math
import shutil
import signal

import h5py
import numpy as np
from harness import CASES, OTHER, ROOT, ProgramTest, needs_cases, needs_other_build, settings

DECK = """\
workload = "network"
seed = 2

[network]
neurons = 3000
fan_in = [0, 80]
steps = 75
outputs = [7, 2999]
"""
KINDS = [
    settings(*assignments)
    for assignments in (
        ("network.values=int16",),
        ("network.values=float", "network.wiring=local"),
        ("network.values=int8", "network.activation=threshold", "network.batch=5"),
        (
            "network.values=int16",
            "network.activation=relu",
            "network.networks=9",
            "network.bias=0.1",
        ),
        ("network.values=float", "network.activation=linear", "network.gain=9"),
    )
]
MATRIX = "%%MatrixMarket matrix coordinate real general\n3 3 3\n2 1 0.5\n3 2 -2\n3 3 0.25\n"


class Network(ProgramTest):
    deck = DECK

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def state(self, out):
        return {row["neuron"]: float(row["value"]) for row in self.rows(f"{out}/state.csv")}

    def run_matrix(self, *assignments, **options):
        self.write("m.mtx", MATRIX)
        self.write("deck.toml", DECK.replace("fan_in = [0, 80]\n", ""))
        base = settings("network.file=m.mtx", "network.outputs=[3]", "network.start=1")
        return self.run_deck("run", "--force", *base, *settings(*assignments), **options)["results"]

    def test_a_step_is_the_equation(self):
        self.write("in.csv", "1\n0.5\n-1\n")
        results = self.run_matrix(
            "network.values=float", "network.steps=0", "network.inputs=in.csv", "network.bias=0.125"
        )
        x, last = [1, 1, 1], []
        for fed in (0.5, -1):
            x = [math.tanh(0.125 + z) for z in (fed, 0.5 * x[0], -2 * x[1] + 0.25 * x[2])]
            last.append(x[2])
        for neuron, value in enumerate(x, 1):
            self.assertAlmostEqual(self.state("run")[str(neuron)], value, 6)
        for row, value in zip(self.rows("run/outputs.csv"), last, strict=True):
            self.assertAlmostEqual(float(row["3"]), value, 6)
        self.assertEqual([results[key] for key in ("neurons", "connections", "steps")], [3, 3, 2])
        self.assertGreater(results["connections_per_second"], 0)

    def test_integers_report_their_scales_and_saturate(self):
        linear = ("network.values=int16", "network.activation=linear", "network.steps=1")
        results = self.run_matrix(*linear)
        self.assertEqual(self.state("run"), {"1": 0, "2": 0.5, "3": -1.75})
        self.assertEqual((results["value_scale"], results["weight_scale"]), (256, 8192))
        self.assertNotIn("warnings", results)
        results = self.run_matrix(*linear, "network.start=100")
        self.assertEqual(self.state("run")["3"], -128)
        self.assertIn("saturated", results["warnings"][0])

    def test_threads_and_layouts_change_nothing(self):
        digests = set()
        for kind in KINDS:
            same = {self.digest(*kind, threads=threads) for threads in (1, 3)}
            only_for_integers = ["bins"] if kind == KINDS[0] else []
            for layout in ("slices", "tiles", "resident", *only_for_integers):
                same.add(self.digest(*kind, *settings(f"network.layout={layout}")))
            self.assertEqual(len(same), 1)
            digests |= same
        self.assertEqual(len(digests | {self.digest(*settings("seed=3"))}), len(KINDS) + 1)

    @needs_other_build
    def test_another_build_agrees_and_shares_checkpoints(self):
        large = [settings(f"network.neurons={n}", "network.fan_in=10") for n in (600_000, 400_000)]
        for kind in [*KINDS, large[1] + KINDS[0], *large]:
            expected = self.digest(*kind, program=OTHER)
            self.assertEqual(self.digest(*kind), expected)
        self.digest(*kind, *settings("network.steps=37"))
        self.assertEqual(self.run_deck("any", "--resume", *kind, program=OTHER)["digest"], expected)

    def test_a_stopped_or_extended_run_equals_a_straight_one(self):
        for number, seconds, status in [(signal.SIGTERM, 60, 143), (signal.SIGKILL, 0, -9)]:
            endless = settings("network.steps=1e7", f"checkpoint.seconds={seconds}")
            process = self.start_run(number.name, *endless)
            while not (seconds or (self.folder / number.name / "checkpoint.h5").exists()):
                self.assertIsNone(process.poll())
            process.send_signal(number)
            self.assertEqual(process.wait(), status)
            with h5py.File(self.folder / number.name / "checkpoint.h5") as checkpoint:
                longer = settings(f"network.steps={checkpoint.attrs['step'] + 9}")
            self.assertGreater(self.run_deck(number.name, "--resume", *longer)["resumed_from"], 0)
            self.digest(*longer)
            self.yoke("compare", number.name, "any")
        self.run_deck("run", *settings("network.steps=37"))
        self.assertEqual(self.run_deck("run", "--resume")["digest"], self.digest())
        self.assertEqual(self.rows("run/outputs.csv"), self.rows("any/outputs.csv"))

    def test_a_resume_follows_a_moved_file_and_refuses_a_changed_one(self):
        self.run_matrix("network.steps=2")
        shutil.move(self.folder / "m.mtx", self.folder / "n.mtx")
        words = settings("network.file=n.mtx", "network.outputs=[3]", "network.start=1")
        self.assertEqual(self.run_deck("run", "--resume", *words)["resumed_from"], 2)
        self.write("n.mtx", MATRIX.replace("0.25", "0.26"))
        done = self.yoke("run", "deck.toml", "--out", "run", "--resume", *words, status=2)
        self.assertIn("other numbers", done.stderr)

    def test_a_written_wiring_and_state_carry_a_run_on(self):
        kind = settings("network.values=float", "network.batch=2", "network.fan_in=3")
        self.run_deck("half", *kind, *settings("network.steps=2", "network.write_wiring=true"))
        again = settings("network.file=half/wiring.mtx", "network.start=half/state.csv")
        self.run_deck("rest", *kind, *again, *settings("network.steps=2"))
        self.run_deck("whole", *kind, *settings("network.steps=4"))
        with (
            h5py.File(self.folder / "rest/results.h5") as rest,
            h5py.File(self.folder / "whole/results.h5") as whole,
        ):
            self.assertEqual(whole["state"].shape, (3000, 2))
            self.assertLess(abs(rest["state"][:] - whole["state"][:]).max(), 1e-5)

    def test_each_member_can_have_its_own_inputs(self):
        self.write("a.csv", "1\n1\n")
        self.write("b.csv", "1\n-3\n")
        both = ("network.batch=2", "network.inputs=['a.csv', 'b.csv']")
        results = self.run_matrix(*both, "network.activation=linear", "network.steps=3")
        last = [(row["member"], row["3"]) for row in self.rows("run/outputs.csv")[2::3]]
        self.assertEqual(last, [("0", "-1.359375"), ("1", "2.640625")])
        self.assertIn("no input", results["warnings"][0])

    def test_integers_report_their_error_against_floats(self):
        def state(*words):
            results = self.run_deck("run", "--force", *settings("network.batch=2", *words))[
                "results"
            ]
            with h5py.File(self.folder / "run/results.h5") as arrays:
                return arrays["state"][:, 0].astype(float), results

        real, results = state("network.steps=9")
        self.assertNotIn("error_against_float", results)
        whole, results = state("network.steps=9", "network.values=int8")
        norm = max(np.linalg.norm(real), np.linalg.norm(whole))
        self.assertAlmostEqual(results["error_against_float"], np.linalg.norm(whole - real) / norm)
        self.assertEqual(results["largest_error_against_float"], abs(whole - real).max())
        self.assertIn("differ from floats", results["warnings"][-1])
        _, longer = state("network.values=int8", "network.check_steps=9")
        self.assertEqual(longer["error_against_float"], results["error_against_float"])

    def test_columns_and_signs_are_keys_that_a_resolved_deck_keeps(self):
        self.write("e.csv", "x,y,size,nt\na,b,3,GABA\nb,a,2,5-HT\n")
        base = settings("network.file=e.csv", "network.outputs=[]", "network.activation=linear")
        base += settings("network.start=1", "network.steps=1", "network.signs={GABA=-1, 5-HT=2}")
        for columns in ('=["x", "y", "size"]', ".weight=size", '={weight="size"}'):
            self.run_deck("run", "--force", *base, "--set", f"network.columns{columns}")
            self.assertEqual(self.state("run"), {"a": 4, "b": -3})
        self.assertEqual(self.digest(deck="run/deck.toml"), self.summary("run")["digest"])
        self.run_deck("run", "--resume", *base[:6], *settings("network.start=1", "network.steps=2"))
        self.assertEqual(self.state("run"), {"a": -12, "b": -12})

    def test_the_resolved_deck_repeats_the_run(self):
        first = self.run_deck("first", deck=ROOT / "inputs/network-reflex.toml")
        self.assertEqual(self.run_deck("again", deck="first/deck.toml")["digest"], first["digest"])
        self.assertEqual(list(self.state("first")), ["brake", "left", "pain", "right", "touch"])

    def test_bad_input_is_refused_by_name(self):
        self.write("bad.mtx", MATRIX.replace("0.5", "NaN"))
        for assignments, words in (
            (["network.file=bad.mtx"], "bad.mtx:3:"),
            (["network.file=gone.mtx"], "gone.mtx"),
            (["network.start=randon"], '"random"'),
            (["network.fan_in=[9, 3]"], "network.fan_in"),
            (["network.outputs=3000"], "from 0 to 2999"),
            (["network.neurons=1e9", "network.fan_in=10", "network.batch=64"], "memory"),
            (["network.steps=1e12"], "memory"),
            (["network.values=int8", "network.fraction_bits=7"], "at most 6"),
        ):
            done = self.yoke("run", "deck.toml", *settings(*assignments), status=2)
            self.assertIn(words, done.stderr)


@needs_cases
class Cases(ProgramTest):
    deck = 'workload = "network"\n[network]\nactivation = "linear"\nstart = 1\nsteps = 1'

    def state(self, name, *words, status=0):
        words = settings(f"network.file={CASES}/network/{name}.csv", *words)
        self.done = self.yoke("run", "deck.toml", "--out", "run", "--force", *words, status=status)
        return [float(row["value"]) for row in self.rows("run/state.csv")]

    def test_each_file_gives_its_right_value(self):
        self.assertAlmostEqual(self.state("leak", "network.steps=1000")[0] / 0.99**1000, 1, 3)
        self.state("leak", "network.steps=1000", "network.values=int16")
        self.assertGreater(self.summary("run")["results"]["error_against_float"], 0.99)
        self.assertEqual(self.state("signs"), [0, -7])
        self.assertEqual(self.state("gap"), [1, 1])
        self.assertEqual(self.state("delay"), [0, 1])
        self.assertIn('"delay" is not used', self.done.stderr)
        self.state("open-quote", status=2)
        self.assertIn("open-quote.csv:3:", self.done.stderr)

    def test_an_input_holds_from_its_step_to_the_next_rows(self):
        words = [f"network.inputs={CASES}/network/sparse-steps.csv", "network.weight_factor=0"]
        self.state("leak", *words, "network.outputs=A", "network.steps=150")
        self.run_deck("run", "--resume", *settings("network.steps=300"))
        fed = [int(row["step"]) for row in self.rows("run/outputs.csv") if float(row["A"]) == 1]
        self.assertEqual(fed, list(range(100, 200)))
