"""Probes, the origins of NaN, loop counts, and loops that are too long."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import GIMBAL, document, fails, frames, img, probe, run, shader, write


def test_a_pixel_is_unclamped_and_json_stays_valid():
    path = shader(img("float d = p.x - 8.; o = vec4(d, uintBitsToFloat(0x7fc00000u), 0, 1);"))
    report = document("probe", path, "--pixel", "3,0")
    assert (report["value"], report["finite"]) == ([-4.5, "nan", 0, 1], False)


def test_prints_come_in_order_with_their_lines():
    write("f.glsl", "void f(int i) {\n gim_print(ivec2(i, -i)); }")
    path = shader(
        '#include "f.glsl"\n'
        + img(
            "\nfor (int i = 0; i < int(p.x); i++) f(i);\ngim_print(mat2(p, dFdy(p * p)));\ngim_print(p.y > 0.);"
        )
    )
    prints = document("probe", path, "--pixel", "3,5")["prints"]
    assert [(each["file"], each["line"], each["value"]) for each in prints] == [
        ("f.glsl", 2, [0, 0]),
        ("f.glsl", 2, [1, -1]),
        ("f.glsl", 2, [2, -2]),
        ("s.glsl", 4, [[3.5, 5.5], [0, 10]]),
        ("s.glsl", 5, True),
    ]
    assert prints[-1]["expression"] == "p.y > 0."
    assert not frames(path, 2, 2).any()


def test_the_nan_that_reaches_the_pixel_is_the_one_blamed():
    path = shader(
        "struct S { float v[2]; };\n"
        "float root(float x) { return sqrt(x); }\n"
        + img(
            "\nfloat harmless = max(log(-p.x), 0.); S s; s.v[1] = root(p.x - 2.);"
            "\no = vec4(mat2(2) * vec2(harmless + s.v[1], 1), 0, 1);"
        )
    )
    report = document("probe", path, "--nan", "--size", "8x4", status=1)
    (origin,) = report["origins"]
    assert (report["nan"], origin["line"], origin["operation"]) == (8, 2, "sqrt")
    assert origin["operands"][0]["value"] == -1.5
    assert "s.glsl:2" in run("probe", path, "--nan", "--pixel", "1,0", status=1).stdout


def test_a_nan_from_a_buffer_is_blamed_on_its_fetch():
    write("b.glsl", img("o += sqrt(-p.x);"))
    path = shader('#iChannel0 "b.glsl"\n' + img("o = texelFetch(iChannel0, ivec2(p), 0);"))
    (origin,) = document("probe", path, "--nan", "--size", "2x2", status=1)["origins"]
    assert (origin["line"], origin["operation"]) == (2, "texelFetch")


def test_infinity_and_what_comes_of_it():
    path = shader(img("\nfloat big = 1. / floor(p.x);\no = vec4(p.y < 1. ? big : big - exp(big));"))
    report = document("probe", path, "--nan", "--size", "2x2", status=1)
    assert [(o["line"], o["message"]) for o in report["origins"]] == [
        (2, "1.0 / 0.0 makes infinity"),
        (3, "inf - inf makes NaN"),
    ]


def test_undefined_calls_are_named_even_when_the_pixel_is_finite():
    path = shader(
        img(
            "\nfloat a = max(pow(p.x - 9., 1.5), 0.);\nvec2 n = max(normalize(p - p.yx), 0.);"
            "\no = vec4(a, n, smoothstep(2., 1., p.x)) + pow(p.x, 2.);"
        )
    )
    report = document("probe", path, "--nan", "--size", "4x4")
    assert [(u["line"], u["operation"], u["pixels"]) for u in report["undefined"]] == [
        (2, "pow", 16),
        (3, "normalize", 4),
        (4, "smoothstep", 16),
    ]


def test_the_cost_map_brightens_with_turns_and_has_a_legend():
    heat = frames(
        shader(img("for (float i; i < floor(p.x / 40.); i++) o += sin(o + i);")), 200, 100, "--cost"
    )[0]
    assert (np.diff(heat[0, ::40].sum(axis=1)) > 0).all() and (heat[:60] == heat[0]).all()
    assert (heat[70:, :140] == 255).all(axis=2).sum() > 50


LONG = "int count() { int n; for (int k = 0; k < 3; k++) for (int i = 0; i < 40000 + iFrame; i++) n += 1 + i / 90000; return n; }\n"


@pytest.mark.parametrize(
    "args, truth",
    [
        (["eval", "count()", "s.glsl"], "120000"),
        (["probe", "s.glsl", "--pixel", "0,0"], "120000"),
        (["render", "s.glsl", "--size", "1x1", "-o", "-"], "\0\0\0"),
        (["render", "discards.glsl", "--size", "1x1", "-o", "-"], "\x7f"),
        (["test", "a.test.glsl"], "1 passed"),
    ],
)
def test_a_long_loop_gives_the_truth_or_an_error(args, truth):
    shader(LONG + img("o = vec4(120000 - count(), 0, 0, count());"))
    write("discards.glsl", LONG + img("if (count() < 120000) discard; o += .498;"))
    write("a.test.glsl", LONG + "void test_count() { expect_eq(count(), 120000); }")
    result = subprocess.run([GIMBAL, *args], capture_output=True, text=True)
    assert truth in result.stdout if result.returncode == 0 else "65,535 turns" in result.stderr


def test_loops_just_under_the_drivers_limit_are_trusted():
    assert (
        probe(shader(img("for (int i = 0; i < 60000 + iFrame; i++) o.x += 1. + o.y;")))[0] == 60000
    )


SLOW = "float slow(float x) { for (int i = 0; i < 60000 + iFrame; i++) x = sin(x + 1.) * cos(x); return x; }\n"


def test_timeout_ends_a_render_and_leaves_nothing():
    fails(
        1,
        "timed out",
        "render",
        shader(SLOW + img("o += slow(p.x);")),
        "-o",
        "a.png",
        "--timeout=0.5",
    )
    assert os.listdir() == ["s.glsl"]


def test_timeout_names_the_test_in_every_report():
    write("a.test.glsl", SLOW + "void test_slow(float x) { expect(slow(x) < 2.); }")
    result = run(
        "test", "--cases", 16000000, "--timeout", 3, "--json", "--junit", "a.xml", status=1
    )
    (test,) = json.loads(result.stdout)["tests"]
    assert test["name"] == "test_slow" and "timed out" in Path("a.xml").read_text()
