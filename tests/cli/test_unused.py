"""A bundle for Shadertoy leaves out what is not used."""
import json
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, frames, img, near, run, shader, toy, toy_pass, write


def bundle(path, *options):
    """The bundle's text, once it is seen to draw the same picture."""
    run("bundle", path, "-o", "b.glsl", *options)
    run("check", "--portable", "b.glsl")
    assert near(frames("b.glsl", 16, 9), frames(path, 16, 9, *options), 1)
    return Path("b.glsl").read_text()


def test_only_the_library_functions_that_are_called_stay():
    text = bundle(
        shader(
            "#include <gimbal/all.glsl>\n"
            + img("o = vec4(gim_rotate_y(p.x) * vec3(1, 0, 0), gim_sdf_sphere(p.xyy, 1.));")
        )
    )
    assert len(text.splitlines()) < 25 and "gim_quat" not in text and "iView" not in text
    assert text.count("///") >= 2


def test_the_template_loses_most_of_its_length():
    text = bundle(ROOT / "shaders/examples/template.glsl")
    assert len(text.splitlines()) < 400


def test_comments_go_with_their_definitions_and_a_credit_stays():
    write(
        "noise.glsl",
        "// A credit.\nfloat gone0() { return 1.; }\n\n// A section.\n\n/* Of\n\ngone1. */\n"
        "float gone1() {\n#if 1\n return GONE2;\n#else\n return 0.;\n#endif\n} // Also of gone1.\n"
        "// Of kept.\nfloat kept() { return KEPT; } float gone3() { return gone1(); }\n",
    )
    text = bundle(
        shader(
            '#define KEPT .5 // Of the macro.\n#define GONE2 \\\n 1.\n#include "noise.glsl"\n'
            "struct gone4 { float x; };\nuniform float gone5 = 1.;\nvec3 gone6;\n"
            "const float one = 1., two = 2.;\n" + img("o = vec4(kept() * one);")
        )
    )
    assert "gone" not in text.lower()
    for comment in "A credit", "A section", "Of kept", "Of the macro":
        assert comment in text


@pytest.mark.parametrize(
    "code, value",
    [
        ("float f(); float g() { return f(); } float f() { return .5; }", "g()"),
        ("struct S { float x; } s; S t() { return S(.5); }", "t().x"),
        ("#define F(n) float n() { return g(); }\nfloat g() { return .5; }\nF(f)", "f()"),
        ("#if 1\nfloat f() {\n#else\nfloat f(int n) {\n#endif\nreturn 1.; }", ".5"),
        ("float f() {\n#define HALF .5\nreturn 1.; }", "HALF"),
        ("uniform B { float a, b; };", "a + .5"),
        ("#iUniform float k = .5 in {0., 1.}\n#iUniform float other = 1.", "k"),
    ],
)
def test_what_is_needed_indirectly_stays(code, value):
    assert "mainImage" in bundle(shader(code + "\n" + img(f"o = vec4({value});")))


def test_a_pasted_name_stays():
    path = shader(
        "#define JOIN(a, b) a##b\n#define f2 f1\nfloat f1() { return .5; }\n"
        + img("o = vec4(JOIN(f, 2)());")
    )
    run("bundle", path, "-o", "b.glsl")
    assert np.array_equal(frames("b.glsl", 4, 4), frames(path, 4, 4))


def test_an_inactive_branch_can_still_be_switched_on():
    bundle(shader("float f() { return 1.; }\n" + img("\n#ifdef ON\no = vec4(f());\n#endif\n")))
    assert frames("b.glsl", 2, 2, "-DON").min() == 255


def test_common_keeps_what_any_pass_uses():
    common = "float map(); float a() { return map(); } float gone() { return 0.; }"
    path = toy(
        toy_pass("common", common),
        toy_pass("buffer", "float map() { return .5; }" + img("o = vec4(a());"), output=0),
        toy_pass("image", "float map() { return 1.; }" + img("o = vec4(1);")),
    )
    run("bundle", path, "-o", "b.json")
    run("check", "--portable", "b.json")
    codes = [each["code"] for each in json.loads(Path("b.json").read_text())["renderpass"]]
    assert all("map()" in code and "gone" not in code for code in codes)
