"""Probes, the origins of NaN, loop counts, and loops that are too long."""
import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import (
    COUNTER,
    SOFTPIPE,
    cuts_loops,
    document,
    fails,
    frames,
    img,
    picture,
    probe,
    run,
    shader,
    write,
)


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


HITS = (
    "struct Hit { float t; ivec2 id[2]; }; int calls;\n"
    "Hit make(float t) { calls++; return Hit(t, ivec2[2](ivec2(7), ivec2(calls))); }\n"
)


def printed(source, env=None):
    report = document("probe", shader(source), "--pixel", "3,5", env=env)
    return [(each["expression"], each["value"]) for each in report["prints"]], report["value"]


@pytest.mark.parametrize("env", [None, SOFTPIPE], ids=["default", "softpipe"])
def test_a_print_takes_several_values_structs_and_arrays(env):
    body = (
        "Hit hit = gim_print(make(p.x)); bool a[2] = bool[](true, p.x > 9.);"
        "o.x = gim_print(a, calls, p.x > 9. ? make(0.) : hit, gim_print(p.y) + 1.); o.y = hit.t;"
    )
    chosen = "(p.x > 9. ? make(0.) : hit)"
    assert printed(HITS + img(body), env) == (
        [
            ("make(p.x).t", 3.5),
            ("make(p.x).id[0]", [7, 7]),
            ("make(p.x).id[1]", [1, 1]),
            ("a[0]", True),
            ("a[1]", False),
            ("calls", 1),
            (chosen + ".t", 3.5),
            (chosen + ".id[0]", [7, 7]),
            (chosen + ".id[1]", [1, 1]),
            ("p.y", 5.5),
            ("gim_print(p.y) + 1.", 6.5),
        ],
        [6.5, 3.5, 0, 0],
    )


def test_eval_gives_a_struct_in_parts():
    path = shader(HITS)
    assert run("eval", "make(2.)", path).stdout.splitlines() == [
        ".t = 2.0",
        ".id[0] = ivec2(7, 7)",
        ".id[1] = ivec2(1, 1)",
    ]
    assert document("eval", "float[](3.)")["parts"] == [
        {"path": "[0]", "type": "float", "value": 3}
    ]


def test_a_bundle_keeps_what_its_prints_do_and_puts_no_array_beside_a_comma():
    path = shader(
        img(
            "float a[2], x; if (p.x > 1.) gim_print(a, x += .25); else x = 1.; o.x = gim_print(p, x);"
        )
    )
    run("bundle", path, "-o", "b.glsl")
    run("check", "--portable", "b.glsl")
    assert "{ gim_print(a); gim_print( x += .25); } else" in Path("b.glsl").read_text()
    assert frames("b.glsl", 2, 1)[0, 0, :, 0].tolist() == [255, 64]


def test_the_analysis_knows_what_a_print_takes_and_gives():
    path = shader(HITS + img("gim_print(1, make(1.)).u;\ngim_print(o, iChannel0);"))
    errors = run("check", path, status=1).stderr
    assert "'Hit' has no member 'u'" in errors and "'gim_print' cannot print 'sampler2D'" in errors


def test_a_print_may_stand_wherever_an_expression_may():
    prints, color = printed(
        "uniform float weights[1]; float g = gim_print(3.);"
        + img(
            "for (int i = 0; gim_print(i < 1) && p.x > 0.; gim_print(i++)) o.x += g;"
            "gim_print(p.x > 0. ? 1, 2 : 3, weights);"
        )
    )
    assert [value for _, value in prints] == [3, True, 0, False, 2, 0]
    assert color == [3, 0, 0, 0]


@pytest.mark.parametrize(
    "argument, status, message",
    [("big", 2, "limit of 256 scalars, vectors"), ("fill(o)", 1, "takes only scalars")],
)
def test_what_cannot_be_printed_is_refused_by_name(argument, status, message):
    path = shader("float big[257]; void fill(out vec4 o) {}\n" + img(f"gim_print(1, {argument});"))
    error = run("probe", path, "--pixel", "0,0", status=status).stderr
    assert "s.glsl:2" in error and message in error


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


# Each makes infinity or NaN at the token after its '@'. The driver cannot know the operands.
CARETS = [
    "o.x = @sqrt(neg);",
    "o.x = @sqrt(sqrt(one) - 2. * s.t) + 1.;",
    "o.x = sqrt(@sqrt(same(neg))) * 2.;",
    "o.x = one @/ (zero / s.t) / 2.;",
    "o.x = big @* (big * float(i * i));",
    "o.x = -big @* -(2. * 1e20);",
    "o.x = big; o.x @*= i > 0 ? one * big : zero * one;",
    "o.xy = (mat2(3e8 * big) @+ (mat2(one) + mat2(3e8 * big)))[1];",
    "o.x = one * @dot(big, big);",
    "o.x = @dot(\nvec2(big), vec2(dot(vec2(one), vec2(big)))\n);",
]


@pytest.mark.parametrize("cases", [CARETS[:5], CARETS[5:]])
def test_the_caret_is_on_the_operation(cases):
    source = (
        "uniform float zero, one = 1., neg = -1., big = 1e30; uniform int i = 1;\n"
        "struct S { float t; }; float same(float x) { return x; }\n"
    ) + img(
        "S s = S(one); switch (int(p.x)) {\n"
        + "".join(f"case {x}: {case} break;\n" for x, case in enumerate(cases))
        + "}"
    )
    marked = [
        (number, line.index("@") + 1)
        for number, line in enumerate(source.splitlines(), 1)
        if "@" in line
    ]
    path = shader(source.replace("@", ""))
    report = document("probe", path, "--nan", "--size", f"{len(cases)}x1", status=1)
    assert [(origin["line"], origin["column"]) for origin in report["origins"]] == marked


def test_prints_do_not_move_the_blame():
    path = shader(img("float big[300]; o.y = gim_print(big, 2.) * 3.; o.x = sqrt(-p.x);"))
    (origin,) = document("probe", path, "--nan", "--size", "1x1", status=1)["origins"]
    assert origin["message"] == "sqrt(-0.5) makes NaN"


def test_a_nan_from_a_buffer_is_blamed_on_its_fetch():
    write("b.glsl", img("o += sqrt(-p.x);"))
    path = shader('#iChannel0 "b.glsl"\n' + img("o = texelFetch(iChannel0, ivec2(p), 0);"))
    (origin,) = document("probe", path, "--nan", "--size", "2x2", status=1)["origins"]
    assert (origin["line"], origin["operation"]) == (2, "texelFetch")


@pytest.mark.parametrize(
    "call, operation, message",
    [
        ("textureProj(iChannel0, vec3(p, 2)).x", "textureProj", "not finite"),
        ("textureProjLod(iChannel0, vec3(p, 2), 0.).x", "textureProj", "not finite"),
        ("textureGather(iChannel0, p).x", "textureGather", "not finite"),
        ("ldexp(p.x + 2e30, 100 + iFrame)", "ldexp", "100.0) makes infinity"),
        ("roundEven(bad)", "roundEven", "roundEven(nan)"),
        ("faceforward(bad, p.x, p.y)", "faceforward", "faceforward(nan, 0.5, 0.5)"),
        ("modf(bad, whole)", "modf", "modf(nan)"),
        ("(modf(bad, whole), whole)", "modf", "modf(nan)"),
    ],
)
def test_the_rarer_built_ins_are_traced(call, operation, message):
    write("b.glsl", img("o += sqrt(-p.x);"))
    write(
        "v.glsl",
        "flat out float bad; void main() { bad = sqrt(-1. - iTime); gl_Position = vec4(iPosition, 1); }",
    )
    path = shader(
        '#version 410\n#iChannel0 "b.glsl"\n#iVertex "v.glsl"\nflat in float bad; float whole;'
        + img(f"o.x = {call};")
    )
    (origin,) = document("probe", path, "--nan", "--size", "1x1", status=1)["origins"]
    assert (origin["line"], origin["operation"]) == (4, operation)
    assert message in origin["message"]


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


def test_the_cost_map_brightens_with_iterations_and_has_a_legend():
    heat = frames(
        shader(img("for (float i; i < floor(p.x / 40.); i++) o += sin(o + i);")), 200, 100, "--cost"
    )[0]
    assert (np.diff(heat[0, ::40].sum(axis=1)) > 0).all() and (heat[:60] == heat[0]).all()
    assert (heat[70:, :140] == 255).all(axis=2).sum() > 50


# softpipe never cuts a loop, so both answers are checked wherever the default device does.
DRIVERS = pytest.mark.parametrize("env", [None, SOFTPIPE], ids=["default", "softpipe"])

# count() returns 120000. Both loops are on line 2, and no compiler can work out their sum.
LONG = (
    "int count() { int n;\n"
    "for (int k = 0; k < 3; k++) for (int i = 0; i < 40000 + iFrame; i++) n += 1 + i / 90000;\n"
    "return n; }\n"
)
# Red says whether the loops ran to their end. Green is the same either way.
SHOWS_COUNT = LONG + img("int n = count(); o = vec4(n == 120000, .2, 0, n);")


def assert_refused_as_cut(place, *args, env=None):
    result = run(*args, status=1, env=env)
    assert place in result.stderr and "65,535" in result.stderr
    return result


@DRIVERS
def test_eval_and_probe_count_a_long_loop_or_name_it(env):
    path = shader(SHOWS_COUNT)
    if cuts_loops(env):
        assert not assert_refused_as_cut("s.glsl:2:", "eval", "count()", path, env=env).stdout
        assert not assert_refused_as_cut("s.glsl:2:", "probe", path, "--pixel=0,0", env=env).stdout
    else:
        assert document("eval", "count()", path, env=env)["value"] == 120000
        assert probe(path, size="1x1", env=env)[3] == 120000


@DRIVERS
@pytest.mark.parametrize(
    "source",
    [SHOWS_COUNT, LONG + img("if (count() < 120000) discard; o = vec4(1, .2, 0, 1);")],
    ids=["plain", "discarding"],
)
def test_render_draws_a_long_loop_or_names_it(source, env):
    path = shader(source)
    if cuts_loops(env):
        assert_refused_as_cut("s.glsl:2:", "render", path, "--size=1x1", "-o", "a.png", env=env)
        assert os.listdir() == ["s.glsl"]
    else:
        assert frames(path, 1, 1, env=env).tolist() == [[[[255, 51, 0]]]]


@DRIVERS
def test_a_test_passes_with_a_long_loop_or_names_it(env):
    write("a.test.glsl", LONG + "void test_count() { expect_eq(count(), 120000); }")
    if cuts_loops(env):
        result = assert_refused_as_cut("a.test.glsl:2:", "test", env=env)
        assert result.stdout.endswith("0 passed, 1 failed\n")
    else:
        assert run("test", env=env).stdout.endswith("1 passed, 0 failed\n")


@DRIVERS
def test_allow_cut_loops_gives_whatever_the_driver_drew(env):
    path = shader(SHOWS_COUNT)
    red = 0 if cuts_loops(env) else 255
    assert frames(path, 1, 1, "--allow-cut-loops", env=env).tolist() == [[[[red, 51, 0]]]]


def test_bench_times_a_loop_that_is_cut_only_if_allowed():
    args = ("bench", shader(SHOWS_COUNT), "--size=1x1", "--frames=1")
    assert document(*args, "--allow-cut-loops")["ms_per_frame"] > 0
    if cuts_loops():
        assert_refused_as_cut("s.glsl:2:", *args)
    else:
        assert document(*args)["ms_per_frame"] > 0


@DRIVERS
def test_a_long_loop_in_the_vertex_stage_is_counted_or_named(env):
    write(
        "v.glsl",
        LONG + "flat out int n; void main() { n = count(); gl_Position = vec4(iPosition, 1); }",
    )
    path = shader('#iVertex "v.glsl"\nflat in int n;\n' + img("o = vec4(n == 120000, .2, 0, n);"))
    if cuts_loops(env):
        assert_refused_as_cut("v.glsl:2:", "probe", path, "--pixel=0,0", env=env)
        assert_refused_as_cut("v.glsl:2:", "render", path, "--size=1x1", "-o", "a.png", env=env)
        assert frames(path, 1, 1, "--allow-cut-loops", env=env).tolist() == [[[[0, 51, 0]]]]
    else:
        assert probe(path, size="1x1", env=env)[3] == 120000
        assert frames(path, 1, 1, env=env).tolist() == [[[[255, 51, 0]]]]


def test_loops_just_under_the_drivers_limit_are_trusted():
    path = shader(img("for (int i = 0; i < 60000 + iFrame; i++) o.x += 1. + o.y;"))
    assert probe(path)[0] == 60000


def test_many_loops_in_a_row_compile():
    """With LLVM's default settings, each further loop doubles Mesa 22's time to compile these."""
    loop = "for (int i = 0; i < 2 + iFrame; i++) o += 1. + floor(o / 1e6);\n"
    path = shader(img(loop * 30))
    assert probe(path, env={"MESA_SHADER_CACHE_DISABLE": "true"}) == [60] * 4


# A shader that reads its last frame must draw every frame up to this one, which no device can do
# within a test's time.
FAR_FRAME = "--frame=999999999"


def test_timeout_ends_a_render_and_leaves_nothing():
    fails(1, "timed out", "render", shader(COUNTER), FAR_FRAME, "-o", "a.png", "--timeout=0.5")
    assert os.listdir() == ["s.glsl"]


def test_timeout_ends_a_draw_that_never_returns():
    """On softpipe, because other drivers cut an endless loop or reset the GPU."""
    path = shader(img("while (p.x > iTime) o = sin(o + p.xyxy);"))
    args = ("--size=1x1", "--max-iterations=2000000000", "--timeout=2")
    fails(1, "timed out", "render", path, "-o", "a.png", *args, env=SOFTPIPE)
    assert os.listdir() == ["s.glsl"]


def test_timeout_names_the_test_in_every_report():
    write("counter.glsl", COUNTER)
    write(
        "a.test.glsl",
        f'#iChannel0 "counter.glsl"\n#pragma gimbal test {FAR_FRAME}\n'
        "void test_slow() { expect(texelFetch(iChannel0, ivec2(0), 0).x > 0.); }",
    )
    (test,) = document("test", "--timeout=3", "--junit=a.xml", status=1)["tests"]
    assert (test["name"], test["passed"]) == ("test_slow", False)
    (case,) = ElementTree.parse("a.xml").iter("testcase")
    assert case.get("name") == "test_slow" and "timed out" in case.find("failure").get("message")


def test_the_cost_map_is_of_the_face_asked_for():
    """The loop runs only where a ray points along -Z, which is face 5."""
    write(
        "cube.glsl",
        "void mainCubemap(out vec4 o, vec2 p, vec3 eye, vec3 ray) {"
        " for (int i = 0; i < (ray.z < -.9 ? 9 : 1); i++) o += sin(o + 1.); }",
    )
    path = shader('#pragma gimbal cubemap "cube.glsl"\n' + img(""))

    def middle_and_corner_match(face):
        run("render", path, "--pass=cube", "--cost", f"--face={face}", "-o", "cost.png")
        heat = picture("cost.png")
        return (heat[512, 512] == heat[0, -1]).all()

    assert middle_and_corner_match(0) and not middle_and_corner_match(5)
