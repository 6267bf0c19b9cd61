"""Errors that say what would mend them, all at once."""
import os
import pty
import subprocess
from pathlib import Path

import pytest
from support import GIMBAL, NO_GL, document, img, run, shader, write

HEAD = (
    "struct Hit { float far; vec3 normal; };\nfloat ball(vec3 p, float radius) { return radius; }\n"
)


def errors(source, status=1):
    return document("check", shader(source), status=status, env=NO_GL)["files"][0]["diagnostics"]


def marked(error):
    return error["source"][error["column"] - 1 : error["end_column"] - 1]


def mended(source, fix):
    lines = source.split("\n")
    line = lines[fix["line"] - 1]
    lines[fix["line"] - 1] = line[: fix["column"] - 1] + fix["text"] + line[fix["end_column"] - 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "body, text, advice",
    [
        ("o.x = lenght(p);", "lenght", "did you mean 'length'?"),
        ("o.x = itime;", "itime", "did you mean 'iTime'?"),
        ("float speed = 1.; o.x = sped;", "sped", "did you mean 'speed'?"),
        ("\n#define RADIUS 1.\no.x = RAIDUS;", "RAIDUS", "did you mean 'RADIUS'?"),
        ("Hit h; o.xyz = h.normla;", "normla", "did you mean 'normal'?"),
        ("flaot x = 1.; o.x = x;", "flaot", "did you mean 'float'?"),
        ("fro (int i = 0; i < 3; i++) { o[i] = 1.; break; }", "fro", "did you mean 'for'?"),
        ("retrun;", "retrun", "did you mean 'return'?"),
        ("o = lerp(o, o, .5);", "lerp", "GLSL's word for it is 'mix'"),
        ("o = frac(o);", "frac", "GLSL's word for it is 'fract'"),
        ("float3 v = o.xyz; o.x = v.z;", "float3", "GLSL's word for it is 'vec3'"),
        ("o.x = gim_rotate_x(1.)[0].x;", "gim_rotate_x", "#include <gimbal/rotate.glsl>"),
        ("o = iView[0];", "iView", "#include <gimbal/host.glsl>"),
        ("o.x = 1.\no.y = 2.;", "1.", "';' is missing"),
        ("o.x = sin(1.;", "1.", "')' is missing"),
        ("o.xy = vec2(1. 2.);", "1.", "',' is missing"),
        ("o.x = sin(1.));", ")", "closes nothing"),
        ("if (p.x = 1.) o.x = 1.;", "=", "compare with '=='"),
        ("\n  if (p.x > 1.) {\n    o.x = 1.;\n  o.y = 1.;\n", ";", "'}' is missing"),
        ("\n  if (p.x > 1.)\n    o.x = 1.;\n    o.y = 1.;\n  }\n", ")", "'{' is missing"),
    ],
)
def test_a_slip_gives_one_error_whose_fix_mends_it(body, text, advice):
    source = HEAD + img(body)
    (error,) = errors(source)
    assert marked(error) == text and advice in error["message"]
    assert not errors(mended(source, error["fix"]), status=0)


@pytest.mark.parametrize(
    "body, text, advice",
    [
        ("o.xy = p % 2.;", "%", "mod(x, y)"),
        ("o = saturate(o);", "saturate", "clamp(x, 0.0, 1.0)"),
        ("o.x = later(1.);", "later", "defined on line 4, below its use"),
        ("{ float inner; } o.x = inner;", "inner", "in a block that has ended"),
        ("o.x = ball(1., o.xyz);", "ball(1., o.xyz)", "arguments 1 and 2 swapped?"),
        ("vec3 v = p; o.xy = v * p;", "p", "cannot convert from 'vec2' to 'vec3'"),
        ("o.x = p.z;", "z", "'vec2' has no component 'z'"),
        ("o = vec4(p, 1);", "vec4(p, 1)", "needs 4 numbers, and is given 3"),
        ("iTime = 1.;", "iTime", "is a uniform"),
        ("float a = 1.; float a = 2.;", "a", "already declared"),
        ("if (p < p) o.x = 1.;", "<", "lessThan()"),
    ],
)
def test_an_error_says_what_would_mend_it(body, text, advice):
    (error,) = errors(HEAD + img(body) + "float later(float x) { return x; }")
    assert marked(error) == text and advice in error["message"]


def test_the_types_given_stand_beside_the_signatures_that_exist():
    own, builtin = errors(HEAD + img("o.x = ball(p, 1.);\no = step(p, o);"))
    assert "no 'ball' takes (vec2, float)" in own["message"]
    assert [(note["line"], note["message"]) for note in own["notes"]] == [
        (2, "there is float ball(vec3 p, float radius)")
    ]
    assert "(vec2, vec4)" in builtin["message"]
    assert "step(float edge, genType x)" in str(builtin["notes"])


BROKEN = img("\nfloat a = nope * 2.;\no.x = a + nope\no.y = sin(a, a);\no.z = (a + ;\no.w = p;\n")


@pytest.mark.parametrize(
    "args",
    [["check"], ["render", "-o", "a.png"], ["probe", "--pixel=0,0"], ["bundle", "-o", "b.glsl"]],
    ids=lambda args: args[0],
)
def test_each_independent_error_is_given_once_and_no_other(args):
    lines = run(*args, shader(BROKEN), status=1).stderr.splitlines()
    assert [line.split(":")[1] for line in lines if ": error: " in line] == list("23456")


def test_json_and_test_reports_hold_every_error():
    failure = document("render", shader(BROKEN), "-o", "a.png", status=1)
    assert len(failure["errors"]) == 5 and failure["error"] == failure["errors"][0]
    write("a.test.glsl", BROKEN + "void test_a() { expect(true); }")
    assert run("test", status=1).stderr.count(": error: ") == 5


def test_an_error_that_only_the_compiler_knows_is_not_hidden_by_a_later_one():
    found = errors("const int n = iFrame; float a[n];\n" + img("o = nope;"))
    assert [error["line"] for error in found] == [1, 2]


def test_the_macro_and_the_includes_that_led_to_an_error_are_named():
    write("inner.glsl", "#define TWICE(x) (x * two)\nfloat f() { return TWICE(1.); }")
    write("outer.glsl", '\n#include "inner.glsl"')
    lines = run("check", shader('#include "outer.glsl"\n' + img("")), status=1).stderr.splitlines()
    assert lines[0].startswith("inner.glsl:2:20: error: 'two'") and lines[2] == " " * 19 + "^~~~~"
    assert lines[3:] == [
        "inner.glsl:1:9: note: in the macro 'TWICE'",
        "outer.glsl:2:1: note: included from here",
        "s.glsl:1:1: note: included from here",
    ]


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_it_is_refused(no_color):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([GIMBAL, "check", shader(img("o = nope;"))], stderr=theirs, env=env, timeout=60)
    text = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert "nope" in text and ("\033[1;31merror" in text) == (not no_color)


def test_the_examples_and_the_library_are_not_blamed_for_a_slip_elsewhere():
    for example in sorted((Path(__file__).parents[2] / "shaders/examples").glob("*.glsl")):
        source = "#include <gimbal/all.glsl>\n" + example.read_text() + "\nfloat slip = nope;"
        if "#i" not in source.replace("#include <", "").replace("#if", ""):
            assert [marked(error) for error in errors(source)] == ["nope"]


@pytest.mark.parametrize(
    "comment, note",
    [
        ("range 0..1", None),
        ("Range: 0 to 1", None),
        ("range [0, 1]", None),
        ("range 0-1", None),
        ("a long range sensor", None),
        ("range 1..2", "outside its range"),
        ("range -2--1", "outside its range"),
        ("range 1 0", "lower number"),
        ("range 1", "cannot be read"),
        ("rnage 0 1", "cannot be read"),
        ("range 0 1 step 0", "not above zero"),
    ],
)
def test_a_slip_in_a_parameters_comment_is_understood_or_reported(comment, note):
    path = shader(f"uniform float k = .5; // {comment}\n" + img("o.x = k;"))
    said = run("check", path).stderr
    assert "s.glsl:1: 'k'" in said and note in said if note else not said
