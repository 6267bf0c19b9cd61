"""--show: any expression as a picture."""
import numpy as np
import pytest
from support import SOFTPIPE, document, fails, ffmpeg, frames, img, picture, run, shader, write

SOURCE = """\
struct Hit { float t; int id; };
float twice(float x) {
    if (x > 6.) discard;
    return 2. * x;
}
void mainImage(out vec4 o, vec2 p) {
    float sum = -p.x;
    Hit hit = Hit(1., 2);
    for (int i = 3; i < 6; i++)
        sum += float(i);
    if (p.x > 4.)
        sum = twice(p.x) +
              1.;
    gim_print(sum);
    // The end.
    o = vec4(sum);
}
"""


def probed(show, *args, pixel="1,2", path="s.glsl", **options):
    words = ["--pixel", pixel, "--size", "8x4", "--show", show, *args]
    return document("probe", path, *words, **options)


@pytest.mark.parametrize(
    "show, value, color",
    [
        ("8:sum", -1.5, [-1.5, -1.5, -1.5, 1]),
        ("s.glsl:10:ivec2(i, -sum)", [3, 1], [3, 1, 0, 1]),
        ("16:vec4(p, sum, hit.id > 1 ?7:8)", [1.5, 2.5, 10.5, 7], [1.5, 2.5, 10.5, 7]),
        ("16:0xffffffffu", 2**32 - 1, [4294967300] * 3 + [1]),
        ("16:dFdx(p.x * p.x) == 2.", True, [1, 1, 1, 1]),
    ],
)
def test_probe_gives_the_raw_value_from_before_the_line_first_ran(show, value, color):
    shader(SOURCE)
    report = probed(show)
    assert (report["shown"]["value"], report["value"]) == (value, color)


@pytest.mark.parametrize("env", [{}, SOFTPIPE], ids=["default", "softpipe"])
def test_a_discard_hides_only_what_comes_after_it(env):
    shader(SOURCE)
    assert probed("3:x", pixel="7,0", env=env)["shown"]["value"] == 7.5
    assert not probed("16:sum", pixel="7,0", env=env)["shown"]["reached"]


def test_probe_says_where_the_line_did_not_run():
    words = ["probe", shader(SOURCE), "--size", "8x4", "--show", "13:sum", "--pixel"]
    assert run(*words, "1,0").stdout == "Image, frame 0, pixel 1,0: line 12 did not run\n"
    assert run(*words, "5,0").stdout == "Image, frame 0, pixel 5,0: sum = 6.5\n"


def test_a_scalar_is_grey_and_exr_is_raw():
    words = ["render", shader(SOURCE), "--size", "8x4", "--show"]
    run(*words, "12:p.x / 8.", "-o", "a.png", "--alpha")
    expected = [[0, 0, 0, 0]] * 4 + [[round(255 * (x + 0.5) / 8)] * 3 + [255] for x in range(4, 8)]
    assert picture("a.png")[0].tolist() == expected
    run(*words, "8:vec4(sum, p.y, 300, -2)", "-o", "a.exr")
    raw = ffmpeg("-i", "a.exr", "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-")
    green, blue, red, alpha = np.frombuffer(raw, np.float32).reshape(4, 4, 8)[:, 3, 1]
    assert (red, green, blue, alpha) == (-1.5, 0.5, 300, -2)


def test_a_buffer_is_shown_while_it_evolves_by_its_own_program():
    step = "\nfloat old = texelFetch(iChannel0, ivec2(p), 0).x;\no = vec4(old + 2.);\n"
    write("a.glsl", '#iChannel0 "self"\n' + img(step))
    shader('#iChannel0 "a.glsl"\n' + img("o = vec4(0);"))
    report = probed("a.glsl:4:old", "--frame", 5)
    assert report["shown"]["value"] == 10 and report["pass"] != "Image"
    assert probed("4:old", "--pass", report["pass"], "--frame", 5)["shown"]["value"] == 10
    video = frames("s.glsl", 2, 2, "--frames", 3, "--show", "a.glsl:4:old / 255.")
    assert video[:, 0, 0, 0].tolist() == [0, 2, 4]


def test_a_discarded_fragment_of_a_mesh_shows_what_is_behind_it():
    write(
        "v.glsl",
        "flat out int layer;\nvoid main() {\n    layer = gl_InstanceID;\n"
        "    gl_Position = vec4(iPosition.xy, .5 * float(layer), 1);\n}\n",
    )
    body = "\no = vec4(1);\nif (layer == 0 && p.x > 4.) discard;\n"
    shader('#iVertex "v.glsl"\n#pragma gimbal mesh triangle 2\nflat in int layer;\n' + img(body))
    assert [probed("5:layer", pixel=at)["shown"]["value"] for at in ("1,1", "6,1")] == [0, 1]
    fails(2, "vertex stage", "probe", "s.glsl", "--pixel", "0,0", "--show", "v.glsl:3:1.")


def test_an_include_is_shown_with_its_macros():
    write("lib/l.glsl", "#define GAIN 3.\nfloat f(float x) {\n    return x;\n}\n")
    write("lib/s.glsl", '#include "l.glsl"\n' + img("o = vec4(f(p.x), f(9.), 0, 1);"))
    for path in ("l.glsl", "lib/l.glsl"):
        assert probed(f"{path}:3:GAIN * x", path="lib/s.glsl")["shown"]["value"] == 4.5


@pytest.mark.parametrize(
    "status, text, show",
    [
        (2, "expected LINE:EXPR", "sum"),
        (2, "s.glsl:15 has no statement", "15:sum"),
        (2, "'no.glsl' is not one of", "no.glsl:8:sum"),
        (1, "may not assign", "8:sum++"),
        (1, "'sum'", "7:sum"),
        (1, "'hit' is a struct", "9:hit"),
        (1, "'mat2(sum)' is a mat2", "9:mat2(sum)"),
        (1, "'iChannel0' is a struct, an array, a sampler", "9:iChannel0"),
    ],
)
def test_what_cannot_be_shown_is_refused_by_name(status, text, show):
    fails(status, text, "probe", shader(SOURCE), "--pixel", "0,0", "--show", show)


def test_options_that_cannot_go_with_it_are_refused():
    words = ["render", shader(SOURCE), "--size", "8x4", "-o", "a.png", "--show"]
    fails(2, "supersampled", *words, "8:sum", "--supersample", 2)
    fails(2, "cost", *words, "8:sum", "--cost")
    run(*words, "8:sum")
    fails(2, "another job", *words, "8:-sum", "--resume")
