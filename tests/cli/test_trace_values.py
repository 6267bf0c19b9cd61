"""That a trace tells the truth. test_trace.py is about how it is printed."""
import pytest
from debugger import Debugger
from support import COUNTER, SOFTPIPE, document, fails, img, probe, run, save_picture, shader, write
from traceable import Program


def steps(path, *args, pixel="3,2", **options):
    return document("trace", path, "--pixel", pixel, "--size", "8x8", *args, **options)["steps"]


def values(path, name, *args, **options):
    """Each value that the variable was given, in turn."""
    listed = steps(path, *args, **options)
    return [step["values"][name] for step in listed if name in step["values"]]


@pytest.mark.parametrize("seed", range(6))
def test_a_generated_program_gives_the_steps_worked_out_beside_it(seed):
    program = Program(seed)
    traced = steps(shader(program.source), pixel=f"{seed},2", env=SOFTPIPE if seed % 2 else None)
    wanted = program.trace(seed, 2)
    assert [{key: step[key] for key in wanted[0]} for step in traced] == wanted


def test_macros_includes_constants_and_shadowed_names():
    write("half.glsl", "float halve(const float x) {\n    return x / 2.;\n}\n")
    source = """#include "half.glsl"
#define GROW(x) x += 1.; x *= 2.
float g = 2.5;
void mainImage(out vec4 o, vec2 p) {
    const float c = 3., d = 4.;
    GROW(g);
    { int g = 1; }
    switch (int(p.x)) { case 1: g = 0.; break; case 3: g = halve(g + c); }
    float whole, part = modf(g + .25, whole);
}
"""
    listed = [(step["file"], step["line"], step["values"]) for step in steps(shader(source))]
    assert listed == [
        ("s.glsl", 3, {"g": 2.5}),
        ("s.glsl", 4, {"o": [0, 0, 0, 0], "p": [3.5, 2.5]}),
        ("s.glsl", 5, {"c": 3, "d": 4}),
        ("s.glsl", 6, {"g": 3.5}),
        ("s.glsl", 6, {"g": 7}),
        ("s.glsl", 7, {"g": 1}),
        ("s.glsl", 8, {}),
        ("half.glsl", 1, {"x": 10}),
        ("half.glsl", 2, {"return": 5}),
        ("s.glsl", 8, {"g": 5}),
        ("s.glsl", 9, {"whole": 5, "part": 0.25}),
    ]


def test_a_large_array_shows_the_elements_written():
    path = shader("int a[100];\n" + img("a[int(p.x) * 10] = 7; o.x = float(a[int(p.y)]);"))
    assert values(path, "a[30]") == [7]


@pytest.mark.parametrize("pixel, slopes", [("2,2", [6, 6]), ("3,3", [6, 6]), ("4,1", [10, 2])])
def test_derivatives_are_those_of_the_frame(pixel, slopes):
    path = shader(img("vec2 slope = vec2(dFdx(p.x * p.x), dFdy(p.y * p.y)); o.xy = slope;"))
    assert values(path, "slope", pixel=pixel) == [slopes] == [probe(path, pixel=pixel)[:2]]


def test_a_texture_is_read_at_the_level_that_the_frame_reads():
    save_picture("checks.png", [[[255 * ((x + y) % 2)] * 3 for x in range(64)] for y in range(64)])
    head = '#iChannel0 "checks.png"\n#iChannel0::MinFilter "LinearMipMapLinear"\n'
    path = shader(head + img("float grey = texture(iChannel0, (p + .06) / 8.).x; o.x = grey;"))
    assert values(path, "grey") == [pytest.approx(0.5, abs=0.01)]


def test_a_buffer_is_traced_at_a_later_frame():
    write("counter.glsl", COUNTER)
    path = shader('#iChannel0 "counter.glsl"\n' + img("o = texelFetch(iChannel0, ivec2(p), 0);"))
    assert values(path, "o", "--frame", 4, "--pass", "counter")[-1] == [5] * 4
    assert values(path, "o", "--frame", 4)[-1] == [5] * 4


def test_a_discard_ends_the_trace_and_loses_nothing():
    source = "float cut(float x) { if (x > 1.) discard; return x; }\n"
    source += img("float a = 1.; a = cut(p.x); a = 9.;")
    assert values(shader(source), "a") == [1]
    endless = source.replace("a = cut(p.x);", "for (;; a++) cut(a);")
    assert values(shader(endless), "a") == [1, 2]


def test_a_mesh_gives_the_varyings_of_the_fragment_that_is_seen():
    write(
        "v.vert",
        "out vec2 at; void main() { at = iPosition.xy; gl_Position = vec4(at * .5, 0, 1); }",
    )
    head = '#iVertex "v.vert"\n#pragma gimbal mesh cube\nin vec2 at;\n'
    path = shader(head + img("o.xy = at;"))
    assert values(path, "at") == [pytest.approx(probe(path, pixel="3,2")[:2])]
    fails(1, "no mesh", "trace", path, "--pixel", "0,0", "--size", "8x8")


def test_a_long_run_is_whole_across_its_pieces():
    path = shader(
        img("int sum = 0; for (int i = 0; i < 3000 + iFrame; i++) sum += i; o.x = float(sum);")
    )
    assert values(path, "sum") == [0] + [i * (i + 1) // 2 for i in range(3000)]


def test_a_trace_that_is_rounded_otherwise_than_the_frame_says_so():
    # The driver regroups these products, unless the first is also recorded.
    products = "vec4 a = sin(p.x + vec4(1, 2, 3, 4)) * cos(p.y), b = a * 1.7654321;"
    path = shader(img(products + "o = fract(exp(b + 8.) * 50.);"))
    place = ("--pixel", "3,2", "--size", "8x8")
    report = document("trace", path, *place)
    assert report["differs"] and report["value"] != report["frame_value"] == probe(
        path, pixel="3,2"
    )
    assert "differs from the frame" in run("trace", path, *place).stdout
    with Debugger() as debugger:
        debugger.launch(path, *place)
        debugger.request("configurationDone")
        while "differs from the frame" not in debugger.console:
            debugger.receive()
    assert not document("trace", shader(img(products + "o = b;")), *place)["differs"]
