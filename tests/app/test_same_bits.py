import json
import signal

from harness import OTHER, ProgramTest, needs_other_build, settings

SEARCHES = [settings("evolve.algorithm=es"), settings("evolve.algorithm=ga", "evolve.episodes=2")]


class SameBits(ProgramTest):
    def test_threads_and_schedules_change_nothing(self):
        for search in SEARCHES:
            digests = {self.digest(*search, threads=threads) for threads in (1, 2, 16)}
            for cohorts, slots, threads in ((1, 1, 2), (2, 7, 3), (5, 40, 16)):
                schedule = settings(f"evolve.cohorts={cohorts}", f"evolve.slots={slots}")
                digests.add(self.digest(*search, *schedule, threads=threads))
            digests.add(self.digest(*search, *settings("task.lockstep=false")))
            self.assertEqual(len(digests), 1)
        self.assertNotIn(self.digest(*search, *settings("seed=4")), digests)

    def test_the_route_to_the_device_changes_nothing(self):
        routes = [(to, by) for to in ("mapped", "pinned", "pageable") for by in ("step", "graph")]
        digests = {
            self.digest(*settings(f"evolve.transfer={to}", f"evolve.launch={by}"), threads=4)
            for to, by in [*routes, ("mapped", "persistent")]
        }
        self.assertEqual(len(digests), 1)
        impossible = settings("evolve.transfer=pinned", "evolve.launch=persistent")
        self.assertIn('"mapped"', self.yoke("check", "deck.toml", *impossible, status=2).stderr)

    @needs_other_build
    def test_another_build_agrees_and_shares_checkpoints(self):
        for search, cell, hidden in zip(
            SEARCHES * 3, ("rnn", "gru", "lstm", "sparse", "sparse", "rnn"), (0, 5, 40, 70, 9, 256)
        ):
            words = [*search, *settings(f"controller.cell={cell}", f"controller.hidden={hidden}")]
            expected = self.digest(*words, program=OTHER)
            self.assertEqual(self.digest(*words), expected)
        self.digest(*words, *settings("evolve.generations=3"))
        self.assertEqual(
            self.run_deck("any", "--resume", *words, program=OTHER)["digest"], expected
        )

    def test_a_stopped_run_resumes_to_the_same_bits(self):
        stops = [(signal.SIGTERM, 60, 143), (signal.SIGKILL, 0, -9)]
        for i, search in enumerate(SEARCHES):
            for number, seconds, status in stops:
                out = f"{number.name}-{i}"
                every = settings(f"checkpoint.seconds={seconds}")
                process = self.start_endless_run(out, *search, *every)
                process.send_signal(number)
                self.assertEqual(process.wait(), status)
                words = [*search, *settings(f"evolve.generations={self.history_rows(out) + 3}")]
                self.assertGreaterEqual(self.run_deck(out, "--resume", *words)["resumed_from"], 2)
                self.digest(*words)
                self.yoke("compare", out, "any")

    def test_a_sparse_controller_repeats_resumes_and_drives(self):
        for search in SEARCHES:
            words = [*search, *settings("controller.cell=sparse", "ga.rewire_rate=0.3")]
            expected = self.digest(*words, threads=3)
            self.digest(*words, *settings("evolve.generations=3"))
            resumed = self.run_deck("any", "--resume", *words, threads=1)
            self.assertEqual(resumed["digest"], expected)
            done = self.yoke("drive", "any/policy.json", stdin="0.1," * 23 + "0.1\n")
            self.assertEqual(len(done.stdout.split(",")), 4)
            sources = json.loads((self.folder / "any/policy.json").read_text())["sources"]
            links = sum(source >= 0 for row in sources for source in row)
            self.assertEqual(resumed["results"]["links"], links)

    def test_a_run_killed_before_any_checkpoint_starts_again(self):
        process = self.start_endless_run("run")
        process.kill()
        process.wait()
        resumed = self.run_deck("run", "--resume")
        self.assertEqual((resumed["resumed_from"], resumed["digest"]), (0, self.digest()))

    def test_an_extended_run_equals_a_straight_one(self):
        self.run_deck("run", *settings("evolve.generations=3"))
        extended = self.run_deck("run", "--resume", threads=1)
        self.assertEqual((extended["resumed_from"], extended["digest"]), (3, self.digest()))
