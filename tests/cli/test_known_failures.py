"""The list of known failures: that it is up to date, and that it excuses only what it names."""
import os
import shutil
import subprocess
import sys

import known_failures
from support import ROOT, write

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
JUDGE = [sys.executable, known_failures.__file__]


def with_list(text, *command):
    listed = {
        "GIMBAL_KNOWN_FAILURES": os.path.abspath(write("list.txt", text)),
        "GIMBAL_PLATFORM": "wayland",
        "PYTHONPATH": str(ROOT / "tests"),
    }
    return subprocess.run(command, env={**os.environ, **listed}, capture_output=True, text=True)


def test_every_entry_names_a_test_that_exists():
    paths = [*(ROOT / "tests").rglob("*"), *(ROOT / "shaders").rglob("*.test.glsl")]
    files = {entry.file for entry in known_failures.entries()}
    modules = [path for path in paths if path.name in files and path.suffix == ".py"]
    collected = subprocess.check_output([*PYTEST, "--collect-only", __file__, *modules], text=True)
    tests = [line.split("::", 1) for line in collected.splitlines() if "::" in line]
    for entry in known_failures.entries():
        if entry.file.endswith(".py"):
            assert any(entry.names(os.path.basename(file), name) for file, name in tests), entry
        else:
            sources = [path.read_text() for path in paths if path.name == entry.file]
            assert any(entry.name == "*" or entry.name in text for text in sources), entry


def test_pytest_excuses_only_what_is_listed_and_still_fails():
    shutil.copy(ROOT / "tests/conftest.py", ".")
    write(
        "test_a.py",
        "import pytest\n"
        "def test_broken(): assert False\n"
        "def test_mended(): pass\n"
        "def test_absent(): assert False\n"
        "def test_elsewhere(): assert False\n"
        "def test_unlisted(): pytest.skip()\n",
    )
    listed = (
        "wayland | test_a.py::test_broken | fails | first reason\n"
        "wayland | test_a.py::test_mended | fails | second reason\n"
        "wayland !wine | test_a.py::test_absent | skip | third reason\n"
        "wayland wine | test_a.py::test_elsewhere | fails | fourth reason\n"
    )
    output = with_list(listed, *PYTEST, "-rfsx").stdout
    assert "3 failed, 1 skipped, 1 xfailed" in output
    for name in "mended", "elsewhere", "unlisted":
        assert f"FAILED test_a.py::test_{name}" in output
    assert "first reason" in output and "test_absent - third reason" in output


def test_other_suites_are_excused_only_what_is_listed_and_still_fails():
    def judged(listed, tap, status):
        program = [sys.executable, "-c", f"print({tap!r}); exit({status})"]
        return with_list(listed, *JUDGE, "-", *program)

    listed = "wayland | a.test.glsl::test_b | fails | the reason\n"
    broken = "ok 1 - x/a.test.glsl: test_a\nnot ok 2 - x/a.test.glsl: test_b\n1..2"
    excused = judged(listed, broken, 1)
    assert excused.returncode == 0 and "test_b - the reason" in excused.stdout
    assert judged("", broken, 1).returncode == 1
    assert judged(listed, broken, 99).returncode == 1
    assert judged(listed, broken.replace("1..2", "1..3"), 1).returncode == 1
    skipped = judged(listed.replace("fails", "skip"), broken, 1)
    assert skipped.returncode == 0 and skipped.stdout.endswith("1 passed, 1 skipped\n")
    mended = judged(listed, broken.replace("not ", ""), 0)
    assert mended.returncode == 1 and "take it out" in mended.stdout
    assert "'waylnd' is no driver" in judged(listed.replace("wayland", "waylnd"), broken, 1).stderr
