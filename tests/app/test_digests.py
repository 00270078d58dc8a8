import json
import unittest
from pathlib import Path

from harness import build_info
from record_digests import SHORTENED, cases, summary_of


class KeptDigests(unittest.TestCase):
    def test_this_build_gives_what_a_gpu_gave(self):
        kept = json.loads(Path(__file__).with_name("digests.json").read_text())
        self.assertEqual((kept["backend"], list(kept["digests"])), ("cuda", list(cases())))
        for case, digest in kept["digests"].items():
            if case not in SHORTENED or build_info()["backend"] == "cuda":
                with self.subTest(case):
                    self.assertEqual(summary_of(case)["digest"], digest)
