#!/usr/bin/env python3
"""Reads known_failures.txt. conftest.py applies it to pytest, and this program to other suites.

usage: known_failures.py FILE COMMAND...

COMMAND is a cmocka program whose source is named FILE, or `gimbal test --tap` with - for FILE.
"""
import functools
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

LIST = Path(os.environ.get("GIMBAL_KNOWN_FAILURES", Path(__file__).with_suffix(".txt")))
# Each is searched for in "RENDERER; VERSION", as `gimbal info` gives them.
DRIVERS = {
    "llvmpipe": r"^llvmpipe",
    "softpipe": r"^softpipe",
    "swiftshader": r"^zink.*SwiftShader",
    "mesa22": r"Mesa 22\.",
    "mesa25": r"Mesa 25\.",
    "mesa26": r"Mesa 26\.",
}
# Whoever sets up such a run names these in GIMBAL_PLATFORM, with spaces between.
PLATFORMS = {"windows", "wine", "wayland", "scale2", "glfw33", "ffmpeg4", "ffmpeg9"}


class Entry(NamedTuple):
    where: list[str]
    file: str
    name: str
    must_fail: bool
    reason: str

    def names(self, file: str, name: str) -> bool:
        return file == self.file and self.name in ("*", name, name.partition("[")[0])


def parse(line: str) -> Entry:
    fields = [field.strip() for field in line.split(" | ", 3)]
    if len(fields) != 4 or not all(fields) or "::" not in fields[1]:
        raise ValueError(f"{LIST}: expected WHERE | FILE::NAME | fails or skip | REASON: {line}")
    where, test, action, reason = fields
    file, name = test.split("::", 1)
    for word in where.split():
        if word.removeprefix("!") not in {*DRIVERS, *PLATFORMS}:
            raise ValueError(f"{LIST}: '{word}' is no driver or platform: {line}")
    if action not in ("fails", "skip"):
        raise ValueError(f"{LIST}: '{action}' is neither fails nor skip: {line}")
    return Entry(where.split(), file, name, action == "fails", reason)


@functools.cache
def entries() -> list[Entry]:
    lines = LIST.read_text(encoding="utf-8").splitlines()
    return [parse(line) for line in lines if line.strip() and not line.startswith("#")]


@functools.cache
def driver() -> str:
    gimbal = os.environ.get("GIMBAL", Path(__file__).parent.parent / "build/gimbal")
    info = json.loads(subprocess.check_output([gimbal, "info", "--json"]))
    device = next(each for each in info["devices"] if each.get("renderer") == info["renderer"])
    return f"{device['renderer']}; {device['version']}"


def holds(word: str) -> bool:
    if word.startswith("!"):
        return not holds(word[1:])
    if word in DRIVERS:
        return re.search(DRIVERS[word], driver()) is not None
    return word in os.environ.get("GIMBAL_PLATFORM", "").split()


def find(file: str, name: str) -> Entry | None:
    """The entry for a test on this driver and platform."""
    for entry in entries():
        if entry.names(file, name) and all(map(holds, entry.where)):
            return entry
    return None


def judge(file: str, title: str, has_passed: bool) -> str:
    """Says what a test's result counts as, and prints why if the list has a part in it."""
    name = title
    if file == "-":
        path, name = title.split(": ", 1)
        file = re.split(r"[/\\]", path)[-1]
    entry = find(file, name)
    if not entry:
        return "passed" if has_passed else "failed"
    if not entry.must_fail:
        print(f"SKIPPED {file}::{name} - {entry.reason}")
        return "skipped"
    if has_passed:
        print(f"FAILED {file}::{name} passes, so take it out of {LIST.name}")
        return "failed"
    print(f"XFAIL {file}::{name} - {entry.reason}")
    return "xfailed"


def main(file: str, *command: str) -> int:
    environment = {**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"}
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, errors="replace")
    print(result.stdout, end="")
    tests = re.findall(r"^(not )?ok \d+ - (.*)$", result.stdout, re.MULTILINE)
    counts = Counter(judge(file, title, not negation) for negation, title in tests)
    planned = sum(map(int, re.findall(r"^1\.\.(\d+)$", result.stdout, re.MULTILINE)))
    # cmocka exits with the number of failures, and gimbal with 1. Any other status is a crash, or
    # a sanitizer's.
    failures = sum(1 for negation, _ in tests if negation)
    status = min(failures, 1) if file == "-" else failures
    if not tests or len(tests) != planned or result.returncode != status:
        print(f"FAILED with status {result.returncode}, after {len(tests)} of {planned} tests")
        counts["failed"] += 1
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
