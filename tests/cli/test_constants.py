"""Constants are computed in 32-bit floats, alike in a frame, a test and eval."""
import re

import pytest
from support import document, fails, img, near, probe, results, shader

HEAD = """const float L = .7, S = .1; const float TENTHS[] = float[](.1, .2, .3);
struct P { vec2 v; int n[2]; }; const P Q = P(vec2(.7, .1), int[2](3, 4));
"""
EXACT = {
    "int(L / S)": 7,
    ".1 + .2 == .3": 1,
    "isinf(1e40)": 1,
    "1e-50 == 0.": 1,
    "isinf(3.402823466e38)": 0,
    "isinf(3e38 * 2. / 4.)": 1,
    "16777216. + 1. - 16777216.": 0,
    "float(16777217) - 16777216.": 0,
    "int(2.99999999)": 3,
    "dot(vec2(1), vec2(16777216, 1)) - 16777216.": 0,
    "(mat2(16777216, 0, 1, 0) * vec2(1)).x - 16777216.": 0,
    "int(Q.v.x / Q.v[1]) + Q.n[1] + Q.n.length()": 13,
    "TENTHS[0] + TENTHS[1] == TENTHS[2]": 1,
    "float[](.1 + .2) == float[](.3)": 1,
    "(true ? .1 : .2) + .2 == .3": 1,
    "floor(L / S)": 7,
    "0x7fffffff + 1 == -2147483648": 1,
    "mat3(mat3x2(2.))[2].z + mat4x2(mat2(2.))[3].x": 1,
    "-7 / 2": -3,
    "-8 >> 1": -4,
    "(0u - 1u) >> 31": 1,
    "packHalf2x16(vec2(65520., -1e-7)) == 0x80027c00u": 1,
    "unpackHalf2x16(0x00013c00u).x": 1,
    "1. / -0. < 0.": 1,
}


def test_the_largest_floats_stay_finite():
    source = "uniform float one = 1., most = 3e38;\n"
    source += img("o = vec4(vec2(-3.402823466e38, 1e-3) * one, one * 2e38, most);")
    assert probe(shader(source)) == pytest.approx([-3.402823466e38, 1e-3, 2e38, 3e38], rel=1e-7)


def test_a_frame_a_test_and_eval_agree():
    values = ", ".join(f"float({expression})" for expression in EXACT)
    table = f"float[]({values})"
    path = shader(HEAD + img(f"o += {table}[int(p.x)];"))
    for index, (expression, value) in enumerate(EXACT.items()):
        assert probe(path, pixel=f"{index},0", size="64x1")[0] == value, expression
        assert document("eval", f"float({expression})", path)["value"] == value, expression
    checks = "".join(f"expect_eq(float({text}), {value}.);\n" for text, value in EXACT.items())
    results(f"{HEAD}void test_all() {{ {checks} }}", status=0)


def test_a_constant_that_glsl_leaves_undefined_is_the_drivers_to_compute():
    constant = probe(shader(img("o.x = pow(-2., 1.5);")))[0]
    assert constant == document("eval", "pow(-2., 1.5)")["value"]
    assert constant == "nan" or not document("info")["renderer"].startswith("llvmpipe")


def test_a_function_of_constants_has_the_same_bits_in_a_frame_and_in_eval():
    expression = "vec4(sin(1e4), exp(2.3), pow(2.1, 3.3), atan(1., 3.))"
    assert probe(shader(img(f"o = {expression};"))) == document("eval", expression)["value"]


# Each is computed once from constants, and once by the driver from the same values at run time.
CALLS = [
    *(f"{name}(vec4(.3, -.6, .85, .5))" for name in "sin cos tan asin acos atan sinh cosh".split()),
    *(f"{name}(vec4(.3, -.6, .85, .5))" for name in "tanh asinh atanh radians degrees exp".split()),
    *(f"{name}(vec4(1.5, -2.5, 2.7, -.2))" for name in "floor ceil trunc roundEven fract".split()),
    *(f"{name}(vec4(1.5, -2.5, 0., -.2))" for name in "abs sign exp2 normalize length".split()),
    *(f"{name}(vec4(1.5, 2.5, 1., 9.))" for name in "log log2 sqrt inversesqrt acosh".split()),
    *(f"{name}(vec2(1.5, 2.), vec2(-.4, 3.))" for name in "atan pow mod step min max".split()),
    *(f"{name}(vec2(1.5, 2.), vec2(-.6, .8))" for name in "dot distance reflect".split()),
    *(f"{name}(vec2(1., 2.), vec2(2., 2.))" for name in "lessThan lessThanEqual equal".split()),
    *(f"{name}(ivec2(3., 2.), ivec2(2., 2.))" for name in "greaterThan notEqual max".split()),
    "greaterThanEqual(vec2(1., 2.), vec2(2., 2.))",
    "clamp(vec3(-1., .5, 9.), 0., 2.)",
    "mix(vec2(1., 2.), vec2(5., 4.), .25)",
    "mix(vec2(1., 2.), vec2(5., 4.), bvec2(1., 0.))",
    "smoothstep(1., 3., vec3(0., 1.5, 4.))",
    "cross(vec3(1., 2., 3.), vec3(-4., 5., .5))",
    "faceforward(vec2(1., 2.), vec2(1., 0.), vec2(1., 1.))",
    "refract(vec2(.6, -.8), vec2(0., 1.), .7)",
    "refract(vec2(.8, -.6), vec2(0., 1.), 2.)",
    "bvec2(any(not(bvec2(1., 0.))), all(bvec2(1., 0.)))",
    "outerProduct(vec3(1., 2., 3.), vec2(4., 5.))[1]",
    "transpose(mat2x3(1., 2., 3., 4., 5., 6.))[1]",
    "matrixCompMult(mat2(1., 2., 3., 4.), mat2(5., 6., 7., 8.))[1]",
    "determinant(mat3(2., 0., 1., 1., 3., 0., 4., 1., 5.))",
    "inverse(mat3(2., 0., 1., 1., 3., 0., 4., 1., 5.))[1]",
    "(mat2x3(1., 2., 3., 4., 5., 6.) * mat3x2(6., 5., 4., 3., 2., 1.))[2]",
    "vec3(1., 2., 3.) * mat2x3(1., 2., 3., 4., 5., 6.)",
    "mat3(mat2(1., 2., 3., 4.))[2] + mat3(2.)[1]",
    "unpackSnorm2x16(packSnorm2x16(vec2(-.3, 2.)))",
    "unpackUnorm2x16(packUnorm2x16(vec2(-.3, .6)))",
    "unpackHalf2x16(packHalf2x16(vec2(-3.14159, .001)))",
    "intBitsToFloat(floatBitsToInt(1.5) + 1048576)",
]


def test_each_built_in_agrees_with_the_driver():
    checks = "vec4 wide(float v) { return vec4(v); } vec4 wide(vec3 v) { return v.xyzz; }\n"
    checks += "vec4 wide(vec4 v) { return v; }\n"
    for kind in ("vec2", "ivec2", "bvec2"):
        checks += f"vec4 wide({kind} v) {{ return vec4(v, v); }}\n"
    for index, call in enumerate(CALLS):
        at_run_time = re.sub(r"\d*\.\d*", r"(\g<0> + iTime)", call)
        checks += (
            f"void test_{index}() {{ expect_near(wide({call}), wide({at_run_time}), 2e-3); }}\n"
        )
    results(checks, status=0)


def test_any_constant_can_be_a_size_a_label_or_a_default():
    path = shader(
        "uniform float t = tanh(0.) + 1.; const int N = 2;\n"
        + img(
            "float a[int(cosh(2.))], b[int(determinant(mat2(2)))], c[int(.7 / .1)];"
            " { const float N = tanh(0.); o.x += N; } float d[N], e[d.length() + a.length()];"
            " switch (iFrame) { case int(asinh(0.)): o += vec4(t, b.length(), c.length(), e.length()); }"
        )
    )
    assert probe(path) == [1, 4, 7, 5]


def test_braces_and_conversions_make_constants_too():
    source = "#version 450\nconst float v[] = {.7, 1}; const vec2 w = {v[0], .1};\n"
    assert near(probe(shader(source + img("o += int(w.x / w.y) + v[1] / 2;"))), 7.5, 0)


@pytest.mark.parametrize(
    "expression",
    ["vec2(1) + vec3(1)", "vec2(1).z", "float[2](1.)[0]", "float[](1.)[1]", "!1", "sin(true)"],
)
def test_a_constant_of_the_wrong_type_is_an_error(expression):
    fails(1, "s.glsl:2:", "check", shader(img(f"\no += float({expression});")))
