"""Tests `--slurm` against the real cluster that `cluster.sh` starts. $REFUTE names the binary."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

GALLERY = Path(__file__).parent.parent / "fixtures" / "gallery"
SOUND = "solutions/leaves/reference.c"


def queue(*options: str) -> list[str]:
    command = ["squeue", "--noheader", "--array", *options]
    return subprocess.check_output(command, text=True).splitlines()


def wait_until(is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not is_ready():
        if time.monotonic() > deadline:
            raise TimeoutError(queue())
        time.sleep(0.1)


def verdicts(report: Any) -> list[Any]:
    return [
        (
            [it[field] for field in ("path", "verdict", "ok", "cases")],
            [(run["case"], run["verdict"]) for run in it["runs"]],
            it["counterexample"] and it["counterexample"]["input"],
        )
        for problem in report["problems"]
        for it in problem["solutions"]
    ]


class OnSlurm(unittest.TestCase):
    cache: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.cache = cls.enterClassContext(tempfile.TemporaryDirectory())

    def setUp(self) -> None:
        parent = self.enterContext(tempfile.TemporaryDirectory())
        self.folder = Path(parent) / "it's 100% $odd"
        shutil.copytree(GALLERY, self.folder)

    def start(self, *words: str) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            [os.environ["REFUTE"], *words, "--format", "json"],
            cwd=self.folder,
            env={**os.environ, "REFUTE_CACHE_DIR": self.cache, "GITHUB_ACTIONS": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(process.kill)
        return process

    def finish(self, process: subprocess.Popen[str], status: int) -> tuple[Any, str]:
        output, log = process.communicate(timeout=120)
        self.assertEqual(process.returncode, status, output[:2000] + log)
        return json.loads(output), log

    def results_left(self) -> list[Path]:
        return list(self.folder.glob(".refute-slurm-*/*.json"))

    def test_four_tasks_give_the_verdicts_of_one_run(self) -> None:
        check = ["check", "--cases", "30", "--fresh"]
        whole, _ = self.finish(self.start(*check), 1)
        flags = ["--slurm", "4", "--sbatch", "--comment='two words'"]
        merged, log = self.finish(self.start(*check, *flags, "--junit", "j.xml"), 1)
        self.assertEqual(verdicts(merged), verdicts(whole))
        self.assertIn("4 of 4 tasks done", log)
        self.assertIn('failures="3"', (self.folder / "j.xml").read_text())
        self.assertEqual(queue("--states=all", "--format=%k").count("two words"), 4)
        self.assertEqual(self.results_left(), [])

    def test_a_search_saves_what_it_finds(self) -> None:
        wrong = "solutions/leaves/misses_the_last.c"
        shutil.rmtree(self.folder / "cases")
        flags = ["--where", "n >= 3", "--cases", "200", "--slurm", "2"]
        merged, _ = self.finish(self.start("stress", wrong, *flags), 1)
        found = merged["problems"][0]["solutions"][0]["counterexample"]
        self.assertEqual((self.folder / found["saved"]).read_text(), found["input"])
        self.assertTrue(found["input"].startswith("3\n"))

    def test_a_lost_task_is_never_a_pass(self) -> None:
        flags = ["--cases", "10", "--slurm", "2", "--sbatch=--hold"]
        process = self.start("stress", SOUND, *flags)
        wait_until(lambda: len(queue()) == 2)
        first, second = queue("--format=%i")
        subprocess.run(["scancel", second], check=True)
        subprocess.run(["scontrol", "release", first], check=True)
        merged, _ = self.finish(process, 2)
        self.assertEqual((merged["ok"], merged["error"]["kind"]), (False, "slurm"))
        self.assertIn("1 of 2 Slurm tasks failed", merged["error"]["message"])
        self.assertEqual(len(self.results_left()), 1)

    def test_ctrl_c_cancels_the_job(self) -> None:
        process = self.start("stress", SOUND, "--time", "1h", "--slurm", "6")
        wait_until(lambda: len(self.results_left()) == 4)
        process.send_signal(signal.SIGINT)
        merged, log = self.finish(process, 130)
        self.assertFalse(merged["ok"])
        self.assertIn("cancelled Slurm job", log)
        wait_until(lambda: not queue())

    def test_what_sbatch_refuses_is_shown(self) -> None:
        flags = ["--slurm", "2", "--sbatch=--partition=none"]
        merged, _ = self.finish(self.start("check", *flags), 2)
        self.assertIn("invalid partition", merged["error"]["message"])
        self.assertEqual(list(self.folder.glob(".refute-slurm-*")), [])


if __name__ == "__main__":
    unittest.main()
