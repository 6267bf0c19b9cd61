"""gimbal test."""
import os
import shlex
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from support import (
    COUNTER,
    GIMBAL,
    document,
    fails,
    img,
    picture,
    probe,
    results,
    run,
    wait_for,
    write,
)

SQUARE = """float sq(float x) { return x + x; }
void test_square() {
    expect_eq(sq(2.), 4.);
    expect_near(sq(3.), 9., 1e-5);
}
"""


def test_a_failure_gives_its_line_and_both_values():
    result = run("test", write("a.test.glsl", SQUARE), status=1)
    assert (
        "a.test.glsl:4:5: error: expect_near(sq(3.), 9., 1e-5) failed: actual 6.0, expected 9.0"
        in result.stderr
    )
    assert result.stderr.count("error") == 1 and result.stdout.endswith("0 passed, 1 failed\n")


def test_discovery_and_verdicts():
    write("helper.glsl", "void is_small(int n) {\n expect(n < 2); }")
    found = results(
        """#include "helper.glsl"
        // void test_comment() {}
        #if 0
        void test_skipped() {}
        #endif
        #define CASE(name) void name()
        CASE(test_macro) { expect_eq(mat2(1), mat2(1)); expect(bvec2(true)); expect_eq(3u, 3u); }
        void test_loop() { for (int i = 0; i < 4; i++) is_small(i); }
        void test_nan() { float n = sqrt(-1. - iTime); expect_near(n, n, 1e30); expect_eq(vec2(n), vec2(n)); }
        void test_unfolded() { expect_eq(16777216. + 1. - 16777216., 0.); }
        void test_matrix() { expect_near(mat3(1), mat3(2), .5); }
        void test_empty() {}
        void test_discard() { expect(true); discard; }"""
    )
    assert {name: test["passed"] for name, test in found.items()} == {
        "test_macro": True,
        "test_loop": False,
        "test_nan": False,
        "test_unfolded": True,
        "test_matrix": False,
        "test_empty": False,
        "test_discard": False,
    }
    assert [(f["file"], f["line"]) for f in found["test_loop"]["failures"]] == [
        ("helper.glsl", 2)
    ] * 2
    assert [f["actual"] for f in found["test_nan"]["failures"]] == ["nan", ["nan", "nan"]]
    assert found["test_matrix"]["failures"][0]["expected"][2] == [0, 0, 2]


FALSE_CLAIMS = [
    "expect_near(vec3(1), f(-1.), 1e-5);",
    "expect_near(f(-1.), vec3(1), 1e30);",
    "expect_near(mat4(1), inverse(mat4(0)), 1e-5);",
    "expect_near(1., 1., f(-1.).x);",
    "expect_near(1., 1., -1.);",
    "expect_eq(vec3(1), f(-1.));",
    "expect_eq(mat2(1), mat2(f(-1.), 1));",
    "expect(f(-1.).x < 2.);",
    "expect(all(lessThan(abs(f(-1.) - 1.), vec3(1e-3))));",
    "expect(lessThanEqual(f(-1.), vec3(1)));",
    "bvec3 low = lessThan(f(-1.), vec3(2)); bool ok = low.x && low.y; expect(ok);",
    "bool ok = true; if (!(f(-1.).x < 2.)) ok = false; expect(ok);",
    "expect_near(4000000100u, 4000000000u, 1.);",
    "expect_near(ivec2(0, 2147483647), ivec2(0, -2147483647), 9.);",
    "expect_near(2000000001, 2000000000, 0);",
]


def test_a_false_claim_fails_and_shows_its_values():
    tests = "".join(f"void test_{n}() {{ {claim} }}\n" for n, claim in enumerate(FALSE_CLAIMS))
    found = results("vec3 f(float x) { return vec3(sqrt(x), 1, 1); }\n" + tests)
    for claim, test in zip(FALSE_CLAIMS, found.values(), strict=True):
        assert [("actual" in failure) for failure in test["failures"]] == [True], claim


def test_integers_are_near_each_other_exactly():
    results(
        """void test_a() { expect_near(4000000100u, 4000000000u, 100.); expect_near(1, 2, 1.5);
            expect_near(ivec2(-2147483647), ivec2(2147483647), 1e10); expect_near(1, 1.25, .5);
            expect_near(5u, 6, 1); expect_near(-1, 1u, 2u); expect_near(1., 2, 1); }""",
        status=0,
    )


def test_a_test_computes_what_a_frame_does():
    body = "float zero = 0., n = sqrt(-1. - iTime); bool kept = isnan(n * zero);"
    in_frame = probe(write("s.glsl", img(body + " o += float(kept);")))[0] == 1
    found = results(f"void test_a() {{ {body} expect(kept); }}", status=int(not in_frame))
    assert found["test_a"]["passed"] == in_frame


def test_a_property_takes_no_derivative_across_cases():
    source = """float edge(float d) { return fwidth(d); }
        void test_flat(vec2 v) { expect_eq(edge(v.x), 0.); expect_eq(dFdy(gl_FragCoord.y), 1.); }
        void test_rare(float x) { expect(x + edge(x) < 9.9); }"""
    found = results(source)
    assert found["test_flat"]["passed"] and found["test_flat"]["assertions"] == 2 * 4096
    plain = results("void test_rare(float x) { expect(x < 9.9); }")["test_rare"]
    for key in ("case", "failed_cases", "inputs"):
        assert found["test_rare"][key] == plain[key]


def test_more_tests_than_one_program_holds():
    found = results("".join(f"void test_{n}() {{ expect({n} % 110 != 5); }}\n" for n in range(230)))
    assert [name for name in found if not found[name]["passed"]] == [
        "test_5",
        "test_115",
        "test_225",
    ]
    assert found["test_225"]["failures"][0]["line"] == 226


def test_more_failures_than_one_program_holds():
    found = results("".join(f"void test_{n}() {{ expect_eq({n}, -1); }}\n" for n in range(40)))
    assert [test["failures"][0]["actual"] for test in found.values()] == list(range(40))


def test_assertions_that_differ_only_in_their_numbers_keep_their_meaning():
    found = results(
        """int calls; int next(int step) { return calls += step; }
        float kind(float x) { return 1.; }
        void test_literals() {
            expect_eq(ivec4(0x10, 010, -7, 3 - 1), ivec4(16, 8, 0 - 7, 2));
            expect_eq(uvec2(floatBitsToUint(-0.), floatBitsToUint(.1f)), uvec2(0x80000000u, 0x3dcccccdu));
            expect_eq(float[2](5., 6.)[1], 6.); expect_eq(float[2](5., 6.)[0], 5.);
        }
        void test_in_order() { expect_eq(next(1), 1); expect_eq(next(5), 6); expect_eq(next(-2), 4); }
        void test_afresh() { expect_eq(next(2), 2); }
        void test_wrong() { expect_eq(next(1), 1);
            expect_eq(next(1), 3); }
        void test_early() { expect_eq(kind(1), 1.); }
        float kind(int x) { return 2.; }
        void test_overloaded() { expect_eq(kind(1), 2.); }
        void test_called() { expect(1 < 2); }
        void test_caller() { test_called(); test_called(); }"""
    )
    assert [name for name in found if not found[name]["passed"]] == ["test_wrong"]
    assert [(f["line"], f["actual"]) for f in found["test_wrong"]["failures"]] == [(11, 2)]
    assert [test["assertions"] for test in found.values()] == [4, 3, 1, 2, 1, 1, 1, 2]


@pytest.mark.parametrize("count", [127, 128, 129])
def test_the_last_of_many_assertions_counts(count):
    body = "".join(f"expect({n} < {count - 1});" for n in range(count))
    (test,) = results(f"void test_a() {{ {body} }}").values()
    assert (test["assertions"], len(test["failures"])) == (count, 1)


def test_other_tests_loops_do_not_use_up_a_tests_iterations():
    def counter(name):
        return f"int {name}(int n) {{ int i; while (i < n) i++; return i; }}\n"

    results(
        counter("count")
        + f"void test_long() {{ {'expect_eq(count(500), 500);' * 120} }}\n"
        + "".join(
            counter(f"count{n}") + f"void test_{n}() {{ expect(count{n}(1) == 1); }}\n"
            for n in range(50)
        ),
        status=0,
    )


def test_an_error_in_an_assertion_has_its_place():
    source = "void test_a() { expect(1 < 2);\n expect_eq(absent(1.), 1.); }"
    fails(1, "a.test.glsl:2:12: error: 'absent'", "test", write("a.test.glsl", source))


def test_nothing_to_run_is_a_failure():
    fails(1, "no *.test.glsl", "test")
    fails(1, "no test_ function", "test", write("a.test.glsl", "float f() { return 1.; }"))
    fails(1, "no test matches", "test", write("a.test.glsl", SQUARE), "--filter", "nope")
    fails(1, "must return void", "test", write("a.test.glsl", "bool test_a() { return false; }"))
    fails(2, "does not exist", "test", "absent")


def test_a_property_failure_can_be_repeated():
    source = """#pragma gimbal test --range 0,1 --cases 20000
        void test_unit(vec3 v, mat2 m, int n) { expect(v.x >= 0. && m[1].y <= 1. && n <= 1); }
        void test_rare(vec2 v, uint u) { gim_print(v.x); expect(v.x < 9.5 || v.y < 5.); }"""
    found = results(source)
    rare = found["test_rare"]
    assert found["test_unit"]["assertions"] == 20000 and 0 < rare["failed_cases"] < 200
    assert rare["inputs"][0]["value"][0] == rare["prints"][0]["value"] >= 9.5
    (again,) = document(*shlex.split(rare["repeat"])[1:], status=1)["tests"]
    assert (again["inputs"], again["cases"]) == (rare["inputs"], 1)
    assert results(source, "--seed", 2)["test_rare"]["inputs"] != rare["inputs"]


def test_a_test_fixes_uniforms_camera_and_frame():
    write("counter.glsl", COUNTER)
    results(
        """#iChannel0 "counter.glsl"
        uniform float k = 1.; uniform vec3 iEye;
        #pragma gimbal test --frame 9 --size 4x4 --set k=2 --orbit 90,0,3
        void test_fixed() {
            expect_eq(vec2(iFrame, k), vec2(9, 2));
            expect_near(iEye, vec3(3, 0, 0), 1e-5);
            expect_eq(texelFetch(iChannel0, ivec2(0), 0).x, 10.);
        }
        void test_next_is_fresh() { expect_eq(vec3(iFrame, k, texelFetch(iChannel0, ivec2(0), 0)), vec3(0, 1, 1)); }
        """,
        status=0,
    )


def test_goldens_are_written_only_by_update():
    write("s.glsl", img("o += .5;"))
    write(
        "a.test.glsl",
        '#pragma gimbal golden "s.glsl" "gold/a b.png" --size 10x10 --mean 1 --max 20',
    )
    fails(1, "--update", "test")
    assert not Path("gold").exists()
    run("test", "--update")
    golden = Path("gold/a b.png").read_bytes()
    for body, status in [
        ("o += p.x < 1. ? .53 : .5;", 0),
        ("o += .51;", 1),
        ("o += p == vec2(.5) ? .7 : .5;", 1),
    ]:
        write("s.glsl", img(body))
        run("test", status=status)
    marks = picture("gold/a b.diff.png")
    assert marks[9, 0].all() and not marks[:9].any() and Path("gold/a b.png").read_bytes() == golden


def test_tap_and_junit():
    write("d/<&#\x01>.TEST.glsl", SQUARE + "void test_fine() { expect(1 < 2); }")
    tap = run("test", "--tap", "--junit", "out.xml", status=1).stdout.splitlines()
    verdicts = [line.split(" - ")[0] for line in tap if not line.startswith("#")]
    assert verdicts == ["TAP version 13", "not ok 1", "ok 2", "1..2"]
    failed, passed = ElementTree.parse("out.xml").iter("testcase")
    assert "actual 6.0" in failed.find("failure").get("message") and passed.find("failure") is None
    assert document("test", "--filter", "*fin?")["passed"] == 1


def test_watch_runs_again_after_a_save_and_finds_new_files():
    write("a.test.glsl", SQUARE)
    with open("log", "w") as log:
        process = subprocess.Popen([GIMBAL, "test", "--watch"], stdout=log, stderr=log)
    try:
        wait_for(lambda: "Waiting" in Path("log").read_text(), "the first run")
        os.replace(write("new", SQUARE.replace("x + x", "x * x")), "a.test.glsl")
        wait_for(lambda: "1 passed, 0 failed" in Path("log").read_text(), "the second run")
        write("b.test.glsl", SQUARE)
        wait_for(lambda: "1 passed, 1 failed" in Path("log").read_text(), "the new file")
    finally:
        process.terminate()
        process.wait()
