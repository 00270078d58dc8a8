import unittest
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import yoke
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from numpy.testing import assert_array_equal
from support import ROOT, InFolder

IDS = [name for name in gymnasium.registry if name.startswith("yoke/")]
SHORT = {"task.steps": 90, "vary.noise": 0.01, "vary.delay": [0, 2]}


class Gymnasium(InFolder):
    def test_every_creature_passes_check_env_in_both_engines(self):
        self.assertEqual(len(IDS), len(list((ROOT / "inputs/creatures").iterdir())))
        for name in IDS:
            for engine in "batched", "box2d":
                with self.subTest(name, engine=engine), warnings.catch_warnings():
                    warnings.simplefilter("error")
                    warnings.filterwarnings("ignore", ".*Box observation space m.*infinity")
                    check_env(gymnasium.make(name, engine=engine).unwrapped)
            self.assertIsInstance(gymnasium.make_vec(name, 3), yoke.VectorEnv)

    def test_each_autoreset_mode_equals_gymnasiums_own_over_single_environments(self):
        random = np.random.default_rng(1)
        for mode in AutoresetMode:
            ours = gymnasium.make_vec("yoke/Walker-v0", 11, set=SHORT, autoreset_mode=mode)
            theirs = SyncVectorEnv([lambda: yoke.Env(set=SHORT)] * 11, autoreset_mode=mode)
            assert_array_equal(ours.reset(seed=5)[0], theirs.reset(seed=5)[0])
            kinds = np.zeros(2, int)
            for _ in range(200):
                actions = random.uniform(-1, 1, (11, 4)).astype(np.float32)
                *seen, info = ours.step(actions)
                *expected, their_info = theirs.step(actions)
                for one, other in zip(seen, expected):
                    assert_array_equal(one, other)
                ended = seen[2] | seen[3]
                kinds += seen[2].sum(), seen[3].sum()
                for env in np.flatnonzero(ended):
                    mine, other = (one.get("final_info", one) for one in (info, their_info))
                    self.assertEqual(ours.endings[mine["ending"][env]], other["ending"][env])
                    if mode == AutoresetMode.SAME_STEP:
                        assert_array_equal(info["final_obs"][env], their_info["final_obs"][env])
                if mode == AutoresetMode.DISABLED and ended.any():
                    assert_array_equal(
                        *(one.reset(options={"reset_mask": ended})[0] for one in (ours, theirs))
                    )
            self.assertTrue((kinds > 3).all(), kinds)

    def test_seeds(self):
        envs = yoke.VectorEnv("lander", 3)
        first = envs.reset(seed=7)[0]
        second = envs.reset()[0]
        self.assertFalse((first == second).all(1).any())
        envs.reset(seed=7)
        assert_array_equal(envs.reset(seed=[9, None, 7])[0], [first[2], second[1], first[0]])
        self.assertFalse((yoke.Env("lander").reset()[0] == yoke.Env("lander").reset()[0]).all())

    def test_the_shipped_policy_crosses_hardcore_under_gymnasiums_wrappers(self):
        policy = yoke.Policy.load(ROOT / "benchmarks/policies/hardcore.json")
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(
            gymnasium.make_vec("yoke/Hardcore-v0", 40)
        )
        observations, _ = envs.reset(seed=1)
        while len(envs.return_queue) < 40:
            observations, *_ = envs.step(policy(observations))
        self.assertGreater(np.median(envs.return_queue), 310)

    def test_a_file_a_deck_and_a_dict_are_the_same_creature_with_any_threads(self):
        Path("mine.toml").write_text('task.creature = "worm"\nterrain.friction = 0.3\n')
        change = {"terrain.friction": 0.3}
        ways = [
            yoke.VectorEnv("mine.toml", 40, threads=1),
            yoke.VectorEnv(yoke.example("worm"), 40, set=change),
            yoke.VectorEnv({"task": {"creature": "worm"}, **change}, 40),
            yoke.VectorEnv("worm", 40, set=change, body=np.ones(6)),
        ]
        for envs in ways:
            envs.reset(seed=1)
        for _ in range(20):
            seen = [envs.step(np.ones(envs.action_space.shape))[0] for envs in ways]
        self.assertEqual([np.array_equal(one, seen[0]) for one in seen], [True, True, True, False])

    def test_a_picture_shows_the_creature_and_its_goal(self):
        envs = yoke.VectorEnv("reacher", 2, render_mode="rgb_array")
        envs.reset(seed=1)
        pictures = envs.render()
        self.assertEqual([one.shape for one in pictures], [(240, 736, 3)] * 2)
        for colour in (0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00):
            self.assertGreater((pictures[0] == colour).all(-1).sum(), 50)
        single = yoke.Env("reacher", render_mode="rgb_array")
        single.reset(seed=2)
        assert_array_equal(single.render(), pictures[1])

    def test_strided_read_only_and_other_arrays_act_alike_and_results_are_the_callers(self):
        actions = np.random.default_rng(1).uniform(-1, 1, (5, 4)).astype(np.float32)
        frozen = actions.copy()
        frozen.flags.writeable = False
        wide = np.repeat(actions, 2, 1)
        envs = yoke.VectorEnv("walker", 5)
        results = []
        for given in (
            actions,
            frozen,
            wide[:, ::2],
            np.asfortranarray(actions),
            actions.astype(">f8"),
            actions.tolist(),
        ):
            envs.reset(seed=1)
            results.append(envs.step(given)[0])
            envs.step(-actions)
        assert_array_equal(results, [results[0]] * 6)

    def test_an_explosion_ends_its_episode_with_finite_numbers(self):
        spark = {"radius": 1, "position": [9, 50], "mass": 1e-6, "collides": True}
        bomb = {"body.spark": spark, "thruster.fuse": {"body": "spark", "strength": 1e6}}
        env = yoke.Env(set=bomb, render_mode="rgb_array")
        env.reset(seed=1)
        observation, reward, terminated, _, info = env.step(np.ones(5))
        self.assertEqual(
            (terminated, info["ending"], reward, abs(observation).max()), (True, "broken", -100, 0)
        )
        self.assertEqual(env.render().shape, (240, 736, 3))

    def test_bad_arguments_are_named(self):
        envs = yoke.VectorEnv("walker", 2)
        self.assertRaises(gymnasium.error.ResetNeeded, envs.step, np.zeros((2, 4)))
        mask = {"reset_mask": np.array([True, False])}
        self.assertRaisesRegex(ValueError, "first reset", envs.reset, options=mask)
        envs.reset()
        self.assert_refused(
            [
                (ValueError, r"shape \(4, 2\)", lambda: envs.step(np.zeros((4, 2)))),
                (ValueError, "finite", lambda: envs.step(np.full((2, 4), np.nan))),
                (TypeError, "real numbers", lambda: envs.step(np.zeros((2, 4), complex))),
                (TypeError, "real numbers", lambda: envs.step(None)),
                (ValueError, "array of numbers", lambda: envs.step([[0], [0, 1]])),
                (ValueError, "3 seeds", lambda: envs.reset(seed=[1, 2, 3])),
                (ValueError, "seed is -1", lambda: envs.reset(seed=-1)),
                (TypeError, "bools", lambda: envs.reset(options={"reset_mask": [0, 1]})),
                (ValueError, "env is 2", lambda: envs.picture(2)),
                (ValueError, "walker", lambda: yoke.VectorEnv("wlaker")),
                (ValueError, "num_envs is 0", lambda: yoke.VectorEnv("walker", 0)),
                (TypeError, "num_envs", lambda: yoke.VectorEnv("walker", 2.5)),
                (ValueError, "engine", lambda: yoke.VectorEnv("walker", 1, "mujoco")),
                (ValueError, "device", lambda: yoke.VectorEnv(device="tpu")),
                (ValueError, "GPU", lambda: yoke.VectorEnv(device="cuda", engine="box2d")),
                (ValueError, "task.gravity", lambda: yoke.Env(set={"task.gravty": 1})),
                (ValueError, "6 body genes", lambda: yoke.Env("worm", body=[1])),
                (ValueError, "a creature", lambda: yoke.Env(yoke.example("recorded"))),
                (ValueError, "memory", lambda: yoke.VectorEnv("walker", 1 << 22, "box2d")),
            ]
        )
        if yoke.backend == "openmp":
            self.assertRaisesRegex(ValueError, "OpenMP build", yoke.VectorEnv, device="cuda")


@unittest.skipUnless(yoke.backend == "cuda", "this is the OpenMP build")
class OnAGpu(InFolder):
    def test_arrays_stay_there_and_have_the_hosts_bits(self):
        import cupy
        import torch

        random = np.random.default_rng(1)
        for library, mode in ("torch", "NextStep"), ("cupy", "SameStep"), ("torch", "SameStep"):
            options = {"set": SHORT, "autoreset_mode": mode}
            host = yoke.VectorEnv("walker", 300, **options)
            envs = yoke.VectorEnv("walker", 300, device="cuda", arrays=library, **options)
            assert_array_equal(envs.reset(seed=1)[0].tolist(), host.reset(seed=1)[0])
            for step in range(100):
                actions = random.uniform(-1, 1, (300, 4)).astype(np.float32)
                with torch.cuda.stream(torch.cuda.Stream()):
                    strided = torch.tensor(actions.T, device="cuda", requires_grad=True).double().T
                    seen = envs.step(strided if step % 2 else cupy.asarray(actions))
                for one, other in zip(seen[:4], host.step(actions)):
                    self.assertEqual(
                        (type(one).__module__, one.__dlpack_device__()), (library, (2, 0))
                    )
                    assert_array_equal(one.tolist(), other)
            assert_array_equal(envs.picture(77), host.picture(77))
        there = torch.zeros(300, 4, device="cuda")
        self.assert_refused(
            [
                (ValueError, "on the GPU", lambda: envs.step(actions)),
                (ValueError, "on the GPU", lambda: envs.step(there.cpu())),
                (ValueError, "on the host", lambda: host.step(there)),
                (ValueError, "shape", lambda: envs.step(there[:5])),
            ]
        )
        there[3] = torch.nan
        envs = yoke.VectorEnv("walker", 300, device="cuda")
        envs.reset(seed=1)
        endings = envs.step(there)[4]["ending"].tolist()
        self.assertEqual(
            [envs.endings[code] for code in endings[2:5]], ["running", "broken", "running"]
        )
