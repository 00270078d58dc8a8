"""Every kind of table gives the clean file's digest, however it was saved."""

import gzip
import math

from harness import ProgramTest, settings

EDGES = "source,target,weight\na,b,0.5\nb,c,-1.25\nc,a,2\n"
NETWORK = ["workload=network", "network.steps=3", "network.file=edges.csv"]
LOG = "time,u,y\n" + "".join(f"{i},{math.sin(i):.2f},{math.cos(i):.2f}\n" for i in range(60))
RECORDED = ["workload=evolve", "task.kind=recorded", "task.targets=y", "evolve.generations=2"]
DELAYS = "source,target,weight,delay\na,b,50.5,0.5\nb,c,90,2.5\nc,a,-2,1\n"
CODONS = "codon,rate\natg,2.5\nGCU,10\nAAA,0.75\n"
GENES = ["workload=tasep", "tasep.sequence=genes.fasta", "tasep.time=100"]
# The key that names the file, its clean text, and the rest of the deck.
TABLES = [
    ("network.file", EDGES, NETWORK),
    ("network.inputs", "step,a,c\n1,0.5,0\n3,1,-0.25\n", NETWORK),
    ("network.start", "neuron,value\na,0.5\nc,-1.25\n", NETWORK),
    ("tasep.rates", "site,rate\n1,0.5\n2,1\n3,0.25\n", ["workload=tasep", "tasep.sites=4"]),
    ("solve.rhs", "row,value\n1,0.5\n2,1\n3,-2\n4,0.25\n", ["workload=solve", "solve.grid=2"]),
    ("tasep.start", "site,occupied\n1,1\n2,0\n3,1\n4,1\n", ["workload=tasep", "tasep.sites=4"]),
    ("tasep.rates", CODONS, GENES),
    ("tasep.initiation", "gene,alpha\nA1,0.25\nB2,0.5\n", [*GENES, "tasep.rates=codons.csv"]),
    (
        "solve.rhs",
        "row,b1,b2\n1,0.5,1\n2,1,0\n3,-2,1.5\n4,0.25,2\n",
        ["workload=solve", "solve.grid=2"],
    ),
    ("solve.start", "row,value\n1,0.5\n2,1\n3,-2\n4,0.25\n", ["workload=solve", "solve.grid=2"]),
    (
        "network.file",
        DELAYS,
        [*NETWORK, "network.model=lif", "network.steps=200", "lif.stimulated=a"],
    ),
    ("task.file", LOG, [*RECORDED, "task.window=5", "task.warm_up=2"]),
]
VARIANTS = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", " | "),
    "spaces": lambda text: text.replace(",", "   "),
    "capitals": str.upper,
    "title": lambda text: "Bench 2, second try\nExported 2025-03-01\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n\n,,\n", 2) + "\n",
    "byte order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "quotes": lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "NumPy's header": lambda text: "# " + text,
    "comments": lambda text: '# made "by hand\n' + text + "# the end\n",
}


class Tables(ProgramTest):
    deck = ""

    def test_each_variant_of_each_table_gives_the_same_digest(self):
        (self.folder / "edges.csv").write_text(EDGES)
        (self.folder / "codons.csv").write_text(CODONS)
        (self.folder / "genes.fasta").write_text(">A1\nATGGCTAAATAA\n>B2\nATGAAATGA\n")
        for key, clean, rest in TABLES:
            files = {name: change(clean).encode() for name, change in VARIANTS.items()}
            files |= {"clean": clean.encode(), "gzip": gzip.compress(clean.encode())}
            digests = {}
            for name, data in files.items():
                with self.subTest(key=key, variant=name):
                    (self.folder / "table").write_bytes(data)
                    digests[name] = self.digest(*settings(*rest, f"{key}=table"))
            self.assertEqual(digests, dict.fromkeys(files, digests["clean"]), key)

    def test_a_packed_file_that_is_cut_short_is_refused(self):
        (self.folder / "edges.csv").write_bytes(gzip.compress(EDGES.encode())[:-10])
        done = self.yoke("run", "deck.toml", *settings(*NETWORK), status=2)
        self.assertIn("edges.csv: unexpected end of file", done.stderr)
