"""Test files side by side."""
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import (
    COUNTER,
    GIMBAL,
    NO_GL,
    cpu_seconds,
    document,
    fails,
    img,
    own_messages,
    picture,
    run,
    wait_for,
    write,
)

PASSING = "void test_fine() { expect(1 < 2); }\n"
FAILING = "void test_wrong(float x) { gim_print(x); expect_near(x, 0., 9.); }\n"
ENDLESS = """#iChannel0 "counter.glsl"
#pragma gimbal test --frame 999999999 --size 2x2
void test_slow() { expect(texelFetch(iChannel0, ivec2(0), 0).x > 0.); }
"""


def golden(shader, image):
    return f'#pragma gimbal golden "{shader}" "{image}" --size 2x2\n'


def verdicts(report):
    return [(test["file"][0], test["name"], test["passed"]) for test in report["tests"]]


def test_reports_are_those_of_each_file_in_turn():
    sources = {"a.test.glsl": FAILING + PASSING, "b.test.glsl": "void f(", "c ş.test.glsl": PASSING}
    alone = [run("test", write(*each), status=int("c" not in each[0])) for each in sources.items()]
    together = run("test", "--jobs=3", status=1)
    lines = [line for each in alone for line in each.stdout.splitlines()[:-1]]
    assert together.stdout.splitlines() == [*lines, "2 passed, 2 failed"]
    assert together.stderr == "".join(each.stderr for each in alone)

    def untimed(*args):
        tests = document("test", *args, "--junit=out.xml", status=1)["tests"]
        xml = re.findall(r"<testcase.*?</testcase>", Path("out.xml").read_text(), re.DOTALL)
        return [{**t, "seconds": 0} for t in tests[:2]], [
            re.sub(r"time=\S*", "", x) for x in xml[:2]
        ]

    assert untimed("--jobs=2") == untimed("a.test.glsl")


def test_a_timeout_ends_only_its_file():
    write("counter.glsl", COUNTER)
    before = FAILING + PASSING
    write("a.test.glsl", before + ENDLESS + "void test_after() { expect(true); }")
    write("b.test.glsl", PASSING)
    # This fills the caches, so that only the slow test comes near the timeout.
    run("test", "--filter=test_fine")
    report = document("test", "--jobs=1", "--timeout=4", status=1)
    assert verdicts(report) == [
        ("a", "test_wrong", False),
        ("a", "test_fine", True),
        ("a", "test_slow", False),
        ("b", "test_fine", True),
    ]
    codes = [failure["code"] for test in report["tests"] for failure in test["failures"]]
    assert codes == ["assertion", "timeout"]


def test_the_first_file_decides_a_shared_golden_image():
    write("red.glsl", img("o.r = 1.;"))
    write("blue.glsl", img("o.b = 1.;"))
    write("a.test.glsl", FAILING + golden("red.glsl", "g.png"))
    write("b.test.glsl", golden("blue.glsl", "./g.png"))
    write("c.test.glsl", golden("red.glsl", "g.png"))
    report = document("test", "--update", "--jobs=3", status=1)
    assert [test["passed"] for test in report["tests"]] == [False, True, False, True]
    assert "an earlier test has the same" in report["tests"][2]["failures"][0]["message"]
    assert picture("g.png")[0, 0, :3].tolist() == [255, 0, 0]


def test_evidence_never_replaces_what_another_file_reads():
    write("s.glsl", img("o.r = 1.;"))
    write("a.test.glsl", golden("s.glsl", "g.png"))
    write("b.test.glsl", golden("s.glsl", "g.actual.png"))
    run("test", "--update", "--jobs=2")
    write("s.glsl", img("o.b = 1.;"))
    fails(1, "'g.actual.png' is one of this command's inputs", "test", "--jobs=2")
    assert picture("g.actual.png")[0, 0, :3].tolist() == [255, 0, 0]


def test_having_no_opengl_ends_the_run_once():
    for name in "abc":
        write(f"{name}.test.glsl", PASSING)
    together = run("test", "--jobs=2", status=3, env=NO_GL)
    assert together.stderr == run("test", "a.test.glsl", status=3, env=NO_GL).stderr


@contextmanager
def stuck_run():
    """Yields a run in which two files never end and a third waits, and its workers' ids."""
    write("counter.glsl", COUNTER)
    for name in "ab":
        write(f"{name}.test.glsl", ENDLESS)
    write("c.test.glsl", PASSING)
    command = [GIMBAL, "test", "--jobs=2", "--timeout=0", "--coverage=out.info"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(command, text=True, **options) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")

        def is_drawing(pid):
            return cpu_seconds(pid) > 1

        def workers():
            ids = [int(pid) for pid in children.read_text().split()]
            return len(ids) == 2 and all(map(is_drawing, ids)) and ids

        try:
            yield process, wait_for(workers, "the workers")
        finally:
            process.kill()


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interruption_leaves_no_worker_and_no_file(send):
    with stuck_run() as (process, workers):
        send(process.pid, signal.SIGINT)
        assert process.wait(30) == 130
        assert not any(Path(f"/proc/{pid}").exists() for pid in workers)
        assert own_messages(process.stderr.read()).count("\n") == 1
    assert all(name.endswith(".glsl") for name in os.listdir())


def test_workers_end_with_a_run_that_is_killed():
    with stuck_run() as (process, _):
        process.kill()
        # The workers hold standard error open for as long as they live.
        assert process.communicate(timeout=30)[0] == ""


def test_a_worker_that_dies_fails_only_its_file():
    with stuck_run() as (process, workers):
        for pid in workers:
            os.kill(pid, signal.SIGKILL)
        output, errors = process.communicate(timeout=60)
    assert output.endswith("ok    c.test.glsl: test_fine\n1 passed, 2 failed\n")
    assert errors.count("ended with signal 9") == 2 and process.returncode == 1
