"""Measures what CI relies on: baselines, remembered results and scale. docs/ci.md gives the results."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
CASES_OF_A_PROBLEM = 40
BUSY_SUM = """#include <stdio.h>
int main(void) {
    long long a, b;
    volatile unsigned long long state = 1;
    if (scanf("%%lld %%lld", &a, &b) != 2) return 1;
    for (long long step = 0; step < %dLL; step++) state = state * 6364136223846793005u + 1;
    printf("%%lld\\n", a + b);
}
"""


@dataclass
class Run:
    status: int
    wall: float
    cpu: float
    megabytes: float
    solutions: list[Any]


@dataclass
class Harness:
    binary: Path
    root: Path

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def check(self, *flags: str) -> Run:
        """The time and memory are those of refute and all that it waited for."""
        started = time.monotonic()
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                [self.binary, "check", "--format", "json", *flags],
                cwd=self.root,
                env={**os.environ, "REFUTE_CACHE_DIR": str(self.root / ".cache")},
                stdout=output,
                stderr=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.monotonic() - started
            output.seek(0)
            report = json.load(output)
        if "error" in report:
            sys.exit(report["error"]["message"])
        solutions = [
            it for problem in report["problems"] for it in problem["solutions"]
        ]
        cpu = usage.ru_utime + usage.ru_stime
        status = os.waitstatus_to_exitcode(status)
        return Run(status, wall, cpu, usage.ru_maxrss / 1024, solutions)


def baseline(harness: Harness) -> None:
    mine, steps = "solutions/sum/mine.c", 50_000_000
    harness.write("harness.toml", "[problems.sum]\n")
    harness.write("cases/sum/1.in", "1 2\n")
    harness.write(mine, BUSY_SUM % steps)
    harness.write("solutions/sum/reference.c", BUSY_SUM % steps)
    steps = int(steps * 200 / harness.check().solutions[0]["max_cpu_ms"])
    harness.write(mine, BUSY_SUM % steps)

    for kind, reference_steps in [("half as long", steps // 2), ("instant", 0)]:
        harness.write(mine, BUSY_SUM % steps)
        harness.write("solutions/sum/reference.c", BUSY_SUM % reference_steps)
        took = harness.check("--save-baseline", "b.json").solutions[0]["max_cpu_ms"]
        print(f"A solution of {took:.0f} ms, and a reference that is {kind}:")
        for change, source, runs in [
            ("unchanged", BUSY_SUM % steps, 10),
            ("edited, as fast", BUSY_SUM % (steps + 1), 3),
            ("twice as slow", BUSY_SUM % (2 * steps), 2),
        ]:
            harness.write(mine, source)
            alone = failures(harness, runs)
            with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
                try:
                    beside = failures(harness, runs)
                finally:
                    busy.kill()
            print(
                f"  {change}: {alone} of {runs} fail alone, {beside} of {runs} beside a busy process"
            )


def failures(harness: Harness, runs: int) -> int:
    return sum(harness.check("--baseline", "b.json").status != 0 for _ in range(runs))


def reuse(harness: Harness) -> None:
    shutil.copy(REPOSITORY / "harness.toml", harness.root)
    for name in ["solutions", "cases", "tools"]:
        shutil.copytree(REPOSITORY / name, harness.root / name)
    first, second, fresh = harness.check(), harness.check(), harness.check("--fresh")
    print(
        f"The shipped harness: {first.wall:.2f} s at first, {fresh.wall:.2f} s with --fresh"
    )
    print(f"  again: {second.wall:.2f} s, {second.wall / first.wall:.1%} of the first")
    edited = "solutions/11871/accepted/grundy.cpp"
    harness.write(edited, (harness.root / edited).read_text() + "// edited\n")
    ran = [it["path"] for it in harness.check().solutions if not it["reused"]]
    print(f"  after editing {edited}, it ran {', '.join(ran)}")


def scale(harness: Harness) -> None:
    for problems in [50, 500]:
        for number in range(problems):
            harness.write(f"solutions/p{number}/reference.c", BUSY_SUM % 0)
            for case in range(CASES_OF_A_PROBLEM):
                harness.write(f"cases/p{number}/{case}.in", f"{number} {case}\n")
                harness.write(f"cases/p{number}/{case}.out", f"{number + case}\n")
        tables = (
            f"[problems.p{number}]\ninput = 'a b: 0..1000'\n"
            for number in range(problems)
        )
        harness.write("harness.toml", "".join(tables))
        harness.check("p0", "--cases", "0")
        flags = ["--cases", "0", "--html", "report.html", "--junit", "junit.xml"]
        fresh, again = harness.check("--fresh", *flags), harness.check(*flags)
        page = (harness.root / "report.html").stat().st_size / 2**20
        print(
            f"{problems} problems, {problems * CASES_OF_A_PROBLEM} cases: {fresh.wall:.1f} s, "
            f"{fresh.cpu:.1f} s of CPU, {fresh.megabytes:.0f} MB; again {again.wall:.2f} s; page {page:.1f} MB"
        )


def main() -> None:
    rows = {"baseline": baseline, "reuse": reuse, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=rows)
    parser.add_argument(
        "--binary", type=Path, default=REPOSITORY / "target/release/refute"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        rows[arguments.row](Harness(arguments.binary.resolve(), Path(root)))


if __name__ == "__main__":
    main()
