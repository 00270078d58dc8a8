"""Rings, starts, watched bonds, Langmuir kinetics and genes, from decks and files."""

import gzip
import signal
import tomllib

import h5py
import numpy as np
from harness import INPUTS, ProgramTest, needs_mpi, settings

FASTA = ">one first gene\nATGGCTAAAGCT\nGCTTAA\n>=two\nATGAAAAAA\n"
CODONS = "codon,rate\nATG,4\nGCT,10\nAAA,2\nTAA,0\n"


class Models(ProgramTest):
    deck = 'workload = "tasep"\n'

    def keys(self, *keys):
        return settings(*(f"tasep.{key}" for key in keys))

    def results(self, *keys):
        return self.run_deck("run", "--force", *self.keys(*keys))["results"]

    def refusal(self, *keys):
        return self.yoke("run", "deck.toml", *self.keys(*keys), status=2).stderr

    def array(self, name):
        with h5py.File(self.folder / "run/results.h5") as arrays:
            return arrays[name][:]

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def genes(self, fasta=FASTA, codons=CODONS):
        self.write("genes.fa", fasta)
        self.write("codons.csv", codons)
        return "sequence=genes.fa", "rates=codons.csv"

    def test_a_ring_has_its_exact_current_with_default_times(self):
        results = self.results("boundary=ring", "sites=50", "particles=12")
        self.assertTrue(results["stationary"])
        self.assertAlmostEqual(results["exact_current"], 12 * 38 / (50 * 49))
        self.assertAlmostEqual(
            results["current"], results["exact_current"], delta=4 * results["current_error"]
        )
        self.assertEqual(set(self.array("snapshots").sum(axis=2).flat), {12})
        self.assertEqual(self.digest(deck="run/deck.toml"), self.summary("run")["digest"])
        short = self.results("boundary=ring", "sites=5000", "time=100")
        self.assertIn("tasep.replicas = 8", short["warnings"][0])
        self.assertFalse(
            self.results("boundary=ring", "start=step", "replicas=8", "time=100")["stationary"]
        )

    def test_a_slow_bond_on_a_ring_holds_a_queue(self):
        self.write("rates.csv", "1\n" * 59 + "0.2\n")
        self.assertTrue(self.results("boundary=ring", "sites=60", "rates=rates.csv")["stationary"])
        profile = self.array("profile")
        np.testing.assert_allclose(profile + profile[::-1], 1, atol=0.03)  # Holes mirror particles.
        self.assertGreater(profile[50], 0.8)

    def test_a_start_reads_in_each_of_its_forms(self):
        digests = set()
        for text in (
            *("110100", "1\n1\n0\n1\n0\n0\n", "1, 1, 0, 1, 0, 0", "Site\r\n4\r\n1\r\n2\r\n"),
            *(",site\n0,4\n1,1\n2,2\n", "site,Remarks\n4,checked\n1,\n2,new\n"),
            "site,n\n1,1\n2,1\n3,0\n4,1\n5,0\n6,0\n",
        ):
            self.write("start.txt", text)
            self.assertEqual(
                self.results("sites=6", "start=start.txt", "boundary=ring")["particles"], 3
            )
            self.assertEqual(self.array("snapshots")[0, 0].tolist(), [1, 1, 0, 1, 0, 0])
            digests.add(self.summary("run")["digest"])
        self.assertEqual(len(digests), 1)
        self.results("sites=9", "start=step", "footprint=2", "time=1")
        self.assertEqual(self.array("snapshots")[0, 0].tolist(), [0, 1, 0, 1, 0, 0, 0, 0, 0])

    def test_watched_bonds_count_the_particles_between_them(self):
        results = self.results(
            "sites=40", "start=empty", "watch=[30, 0, 10]", "replicas=3", "time=64"
        )
        hops = self.array("watch_hops")
        self.assertEqual(self.array("watch_bond").tolist(), [0, 10, 30])
        between = self.array("snapshots")[-1, :, 10:30].sum(axis=1)
        np.testing.assert_array_equal(hops[-1, :, 1] - hops[-1, :, 2], between)
        self.assertEqual([int(row["hops"]) for row in self.rows("run/watch.csv")], list(hops.flat))
        np.testing.assert_allclose(results["watch_mean"], hops[-1].mean(axis=0))
        np.testing.assert_allclose(results["watch_variance"], hops[-1].var(axis=0, ddof=1))

    def test_langmuir_kinetics_on_a_ring_gives_independent_sites(self):
        results = self.results("boundary=ring", "sites=30", "attachment=0.03", "detachment=0.01")
        self.assertTrue(results["stationary"])
        self.assertAlmostEqual(results["density"], 0.75, delta=4 * results["density_error"])
        self.assertAlmostEqual(results["current"], 3 / 16, delta=4 * results["current_error"])
        currents = [float(row["current"]) for row in self.rows("run/profile.csv")]
        self.assertAlmostEqual(np.mean(currents), results["current"], places=6)

    # A gene shorter than the footprint holds one ribosome, so its waits simply add.
    def test_each_gene_has_a_row_with_the_current_of_theory(self):
        self.write("alphas.csv", "gene,alpha\n=two,0.5\none,2\nunused,1\n")
        results = self.results(*self.genes(), "initiation=alphas.csv", "beta=5", "time=1e5")
        self.assertEqual((results["genes"], results["codons"], results["stationary"]), (2, 9, True))
        rows = self.rows("run/genes.csv")
        self.assertEqual([row["gene"] for row in rows], ["one", "'=two"])
        for row, rates in zip(rows, ([2, 4, 10, 2, 10, 10, 5], [0.5, 4, 2, 2]), strict=True):
            exact = 1 / sum(1 / rate for rate in rates)
            self.assertAlmostEqual(
                float(row["current"]), exact, delta=4 * float(row["current_error"])
            )
        profile = self.rows("run/profile.csv")
        self.assertEqual("".join(row["codon"] for row in profile[6:]), "ATGAAAAAA")
        self.assertAlmostEqual(
            float(profile[2]["density"]), float(rows[0]["current"]) / 2, delta=0.005
        )

    def test_genes_have_defaults_of_their_own_and_read_as_they_are_saved(self):
        self.results(*self.genes())
        shown = tomllib.loads((self.folder / "run/deck.toml").read_text())["tasep"]
        self.assertEqual((shown["footprint"], shown["alpha"], shown["beta"]), (10, 0.053, 10))
        expected = self.summary("run")["digest"]
        self.assertEqual(self.digest(deck="run/deck.toml"), expected)
        for fasta in (
            FASTA.lower().replace("t", "u"),
            "\ufeff; a comment\r\n" + FASTA.replace("\n", "\r\n\r\n").replace("GCT", " GCT "),
            FASTA.replace("\n", "\r").strip(),
        ):
            self.assertEqual(self.digest(*self.keys(*self.genes(fasta))), expected)
        keys = self.genes()
        (self.folder / "genes.fa").write_bytes(gzip.compress(FASTA.encode()))
        self.assertEqual(self.digest(*self.keys(*keys)), expected)

    def test_bad_genes_are_named_with_their_line(self):
        for fasta, codons, cause in (
            (FASTA + "A", CODONS, r'genes.fa:4: gene "=two" has 10 bases, which is no whole'),
            (FASTA.replace("GCTTAA", "CCCTAA"), CODONS, r'genes.fa:3:.*"CCC" as codon 5.*no rate'),
            (FASTA + "TGAAAA", CODONS, r"genes.fa:6:.*a stop codon"),
            (">a\n>b\nATG", CODONS, "genes.fa:1:.*no sequence"),
            (">a\nMKLFEQ", CODONS, "amino acids"),
            (">a\nATGTAA*", CODONS, "genes.fa:2:.*no base"),
            (">a\nATGTAA>b\nATGTAA", CODONS, "genes.fa:2:.*does not start its line"),
            (FASTA, "codon,rate\n", "no rows"),
            ("", CODONS, "holds no sequence"),
            (FASTA, CODONS + "ATG,5\n", "codons.csv:6.*another rate"),
            (FASTA, CODONS + "Ala,5\n", "codons.csv:6.*not a codon"),
            (FASTA, CODONS + "CCC,-1\n", "codons.csv:6.*from 0"),
            (FASTA, CODONS.replace("rate", "dwell time"), 'headed "rate"'),
        ):
            self.assertRegex(self.refusal(*self.genes(fasta, codons)), cause)
        self.write("alphas.csv", "one,1\n")
        self.assertRegex(
            self.refusal(*self.genes(), "initiation=alphas.csv"), "genes.fa:4:.*initiation"
        )

    def test_keys_that_do_not_fit_are_refused(self):
        self.write("start.txt", "1\n0\n1\n1\n")
        self.write("two.txt", "1\n2\n1\n1\n")
        start = "sites=4", "start=start.txt"
        for *keys, cause in (
            ("particles=5", "unless tasep.boundary"),
            ("boundary=ring", "particles=1001", "at most 1000"),
            ("boundary=ring", "alpha=[1, 2]", "no ends"),
            ("boundary=ring", *start, "particles=2", "tasep.start gives 3"),
            ("detachment=1", "footprint=65", "at most 64"),
            ("watch=1001", "bonds from 0 to 1000"),
            ("watch=middle", "bonds from 0 to 1000"),
            ("start=start.txt", "has 4 sites"),
            ("sites=4", "start=two.txt", "two.txt:2"),
            (*start, "footprint=2", "site 4"),
            (self.genes()[0], "table of codons"),
            (*self.genes(), "watch=1", "beside tasep.sequence"),
        ):
            self.assertIn(cause, self.refusal(*keys))

    def test_killed_and_extended_runs_end_as_a_straight_one(self):
        for name, *keys in (
            ("ring", "time=2000", "watch=5"),
            ("langmuir", "warmup=100", "time=1000"),
            ("genes", "time=50_000"),
            ("long", "sites=1e6", "time=100", "watch=500_000"),
        ):
            with self.subTest(name):
                deck = INPUTS / f"tasep-{name}.toml"
                words = self.keys(*keys)
                self.digest(*words, deck=deck, threads=1)
                self.run_deck(name, *words, *self.keys("time=30"), deck=deck)
                self.run_deck(name, "--resume", *words, deck=deck)
                self.yoke("compare", name, "any")
        self.write("deck.toml", (INPUTS / "tasep-langmuir.toml").read_text())
        words = [*self.keys("warmup=0", "time=5000"), *settings("checkpoint.seconds=0")]
        process = self.start_run("killed", *words)
        while not (self.folder / "killed/checkpoint.h5").exists():
            self.assertIsNone(process.poll())
        process.send_signal(signal.SIGKILL)
        process.wait()
        self.assertEqual(self.run_deck("killed", "--resume", *words)["digest"], self.digest(*words))

    @needs_mpi
    def test_ranks_share_watched_bonds_and_take_over_a_brief_run(self):
        words = self.keys("sites=200_000", "watch=[0, 7, 150_001]", "warmup=0", "time=60")
        expected = self.digest(*words)
        self.assertEqual(self.digest(*words, ranks=2, threads=1), expected)
        for first, second in ((None, 2), (2, None), (2, 3)):
            self.digest(*words, *self.keys("time=25"), ranks=first, threads=1)
            again = self.run_deck("any", "--resume", *words, ranks=second, threads=1)
            self.assertEqual(again["digest"], expected)
