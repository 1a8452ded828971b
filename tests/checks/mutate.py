"""Applies each fault listed in tests/mutations/AREA.txt to a copy of the project, and expects a test to fail.

Usage: mutate.py COPY BUILD [AREA...]
A fault is four lines: `file: PATH`, `old: TEXT` (found once in the file), `new: TEXT` and `test: FOLDER`.
"""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Fault:
    file: str
    old: str
    new: str
    test: str


def read_faults(listing: Path) -> list[Fault]:
    faults = []
    for block in listing.read_text().split("\n\n"):
        lines = [line.partition(":") for line in block.splitlines() if line and not line.startswith("#")]
        if lines:
            faults.append(Fault(**{key: value.removeprefix(" ") for key, _, value in lines}))
    return faults


def compiles(build: Path, test: str) -> bool:
    command = ["cmake", "--build", str(build), "--target", f"test_{test}"]
    return subprocess.run(command, capture_output=True).returncode == 0


def outcome_of(build: Path, test: str, seconds: float | None = None) -> str:
    command = [str(build / "bin" / f"test_{test}"), "--abort"]
    try:
        failed = subprocess.run(command, cwd=build, capture_output=True, timeout=seconds).returncode != 0
    except subprocess.TimeoutExpired:
        return "caught by the time limit"
    return "caught" if failed else "SURVIVED"


def time_unchanged(build: Path, test: str) -> float:
    built = compiles(build, test)
    start = time.monotonic()
    if not (built and outcome_of(build, test) == "SURVIVED"):
        sys.exit(f"test_{test} fails without any fault")
    return time.monotonic() - start


def try_fault(fault: Fault, copy: Path, build: Path, seconds: float) -> str:
    path = copy / fault.file
    text = path.read_text()
    if text.count(fault.old) != 1:
        return f"FOUND {text.count(fault.old)} TIMES"
    path.write_text(text.replace(fault.old, fault.new))
    try:
        if not compiles(build, fault.test):
            return "DOES NOT COMPILE"
        return outcome_of(build, fault.test, seconds)
    finally:
        path.write_text(text)


def main(copy: Path, build: Path, areas: list[str]) -> int:
    folder = copy / "tests" / "mutations"
    listings = [folder / f"{area}.txt" for area in areas] or sorted(folder.glob("*.txt"))
    faults = [fault for listing in listings for fault in read_faults(listing)]
    usual = {test: time_unchanged(build, test) for test in sorted({fault.test for fault in faults})}
    caught = 0
    for fault in faults:
        outcome = try_fault(fault, copy, build, 120 + 10 * usual[fault.test])
        print(f"{outcome}: {fault.file}: {fault.old} -> {fault.new}", flush=True)
        caught += outcome.startswith("caught")
    print(f"{caught} of {len(faults)} faults were caught")
    return 0 if caught == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
