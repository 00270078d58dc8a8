from harness import SMALL_DECK, ProgramTest, settings


class Failures(ProgramTest):
    def refusal(self, *words, status=2, **options):
        return self.yoke(
            "run", "deck.toml", "--out", "run", *words, status=status, **options
        ).stderr

    def test_a_bad_deck_is_named_and_writes_nothing(self):
        for old, new, message in [
            ("population", "populaton", "deck.toml:5: unknown key .* evolve.population"),
            ("= 20", "= 21", "deck.toml:5: evolve.population is 21; it must be even"),
            ("hidden = 5", "hidden = 1025", "deck.toml:13: .* from 0 to 1024"),
            ('workload = "evolve"', "", "workload is missing"),
        ]:
            (self.folder / "deck.toml").write_text(SMALL_DECK.replace(old, new))
            self.assertRegex(self.refusal(), message)
        self.assertFalse((self.folder / "run").exists())

    def test_a_population_past_the_memory_is_refused(self):
        huge = settings("evolve.population=1e6", "controller.hidden=1024")
        self.assertRegex(self.refusal(*huge), "needs 12.9 TB .* lower evolve.population")

    def test_a_run_is_replaced_only_by_force(self):
        self.run_deck("run")
        before = self.contents("run")
        self.assertIn("already holds a run", self.refusal())
        self.assertIn("task.steps was 40", self.refusal("--resume", *settings("task.steps=90")))
        self.run_deck("run", "--resume")
        self.assertEqual(self.contents("run"), before)
        self.assertEqual(self.run_deck("run", "--force", *settings("seed=4"))["seed"], 4)

    def test_a_folder_in_use_is_refused(self):
        self.start_endless_run("run")
        self.assertIn("in use by another run", self.refusal("--force"))

    def test_a_resume_cannot_end_before_its_checkpoint(self):
        process = self.start_endless_run("run")
        process.terminate()
        process.wait()
        self.assertIn(
            "ends the run before", self.refusal("--resume", *settings("evolve.generations=2"))
        )

    def test_a_damaged_checkpoint_is_named_and_spoils_nothing(self):
        self.run_deck("run")
        checkpoint = self.folder / "run/checkpoint.h5"
        checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
        before = self.contents("run")
        longer = settings("evolve.generations=9")
        self.assertIn("checkpoint.h5 is damaged", self.refusal("--resume", *longer))
        self.assertEqual(self.contents("run"), before)

    def test_a_full_disk_is_named_and_loses_nothing(self):
        # Without hidden units the report is the largest file, so the last limit strikes late.
        linear = settings("controller.hidden=0", "task.steps=200")
        longer = [*linear, *settings("evolve.generations=9")]
        expected = self.run_deck("straight", *longer)["digest"]
        report_bytes = (self.folder / "straight/report.html").stat().st_size
        for limit in (100, 4000, report_bytes - 1000):
            self.run_deck("run", "--force", *linear)
            before = self.contents("run")
            message = self.refusal("--resume", *longer, status=1, file_limit=limit)
            self.assertRegex(message, "cannot write run/.*File too large")
            after = self.contents("run")
            self.assertEqual(after.keys(), before.keys())
            for name in ("summary.json", "results.h5", "policy.json", "report.html"):
                self.assertEqual(after[name], before[name])
            self.assertEqual(self.run_deck("run", "--resume", *longer)["digest"], expected)

    def test_a_malformed_line_ends_drive_after_the_sound_ones(self):
        self.run_deck("run")
        lines = ",".join(["0"] * 24) + "\n1,2\n"
        done = self.yoke("drive", "run/policy.json", stdin=lines, status=2)
        self.assertEqual(done.stdout.count("\n"), 1)
        self.assertIn("line 2: found 2 values; a line is 24 numbers", done.stderr)
