"""Files for gl-transitions, GLSL Sandbox and twigl."""
import colorsys

import numpy as np
import pytest
from support import document, fails, frames, near, probe, run, save_picture, shader, write

FADE = "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }"


def test_a_transition_goes_from_one_picture_to_the_other():
    first = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [9, 9, 9]]]
    second = [[[0, 0, 0]] * 2, [[200, 200, 200]] * 2]
    pictures = ["--channel", "from=" + save_picture("a.png", first)]
    pictures += ["--channel", "1=" + save_picture("b.png", second)]
    path = shader(FADE)
    played = frames(path, 2, 2, *pictures, "--fps", 2, "--frames", 3)
    assert near(played, [first, np.add(first, second) / 2, second], 1)
    assert near(frames(path, 2, 2, *pictures, "--set", "progress=1")[0], second)
    fails(2, "(--channel from=PATH)", "probe", path, "--pixel", "0,0")
    ends = frames(path, 8, 8, "--stand-ins", "--fps", 1, "--frames", 2)
    assert not near(ends[0], ends[1], 50)


def test_a_transitions_defaults_are_in_comments():
    path = shader(
        "uniform float a; // = 0.5 ; // half\nuniform ivec2 b /* = ivec2(4) */;\n"
        "uniform float c, d; // = -2\nuniform bool e /* = true */, f /* = false */;\n"
        "uniform float g; // = 1.); void other() {\n"
        "vec4 transition(vec2 uv) {\n"
        "    return vec4(a + g, float(b.y) + c * d, e && !f, ratio) + 0. * getToColor(uv); }"
    )
    assert probe(path, "--stand-ins", size="8x4") == [0.5, 8, 1, 2]
    assert "the default of 'g' cannot be read" in run("check", path).stderr


def test_a_transition_with_a_further_sampler_needs_its_picture():
    path = shader("uniform sampler2D luma;\n" + FADE.replace("progress", "texture2D(luma, uv).r"))
    white = save_picture("white.png", [[[255] * 3]])
    black = save_picture("black.png", [[[0] * 3]])
    pictures = ["--channel", f"from={black}", "--channel", f"to={white}"]
    fails(2, "(--channel luma=PATH)", "probe", path, "--pixel", "0,0", *pictures)
    assert probe(path, *pictures, "--channel", f"luma={white}") == [1] * 4


def test_a_transition_may_have_a_helper_called_main_image():
    helper = "vec4 mainImage(vec2 uv) { return getToColor(uv); }\n"
    path = shader(helper + "vec4 transition(vec2 uv) { return mainImage(uv); }")
    assert probe(path, "--stand-ins")[3] == 1


def test_an_error_in_what_the_host_adds_is_shown_in_the_file():
    errors = fails(1, "s.glsl:1:", "check", shader("float k;"), "--host", "transition")
    assert "transition" in errors and "<host>" not in errors


SANDBOX = "precision mediump float;\nuniform float time;\nuniform vec2 mouse, resolution;\n"


def test_sandbox_feeds_its_uniforms_until_they_are_set():
    path = shader(SANDBOX + "void main() { gl_FragColor = vec4(time, resolution.y, mouse); }")
    assert "a file for GLSL Sandbox" in run("check", path).stderr
    assert probe(path, "--time", 2, size="8x4") == [2, 4, 0.5, 0.5]
    assert probe(path, "--mouse", "2,3,0,0", "--set", "time=7", size="8x4") == [7, 4, 0.25, 0.75]
    fails(2, "takes 1 value", "probe", path, "--pixel", "0,0", "--set", "time=1,2")
    assert probe(path, "--time", 2, "--host", "glsl") == [0] * 4


def test_a_name_with_a_default_or_another_type_stays_a_parameter():
    path = shader(
        "uniform float time = 5.; uniform vec4 mouse; uniform vec2 resolution;\n"
        "void main() { gl_FragColor = vec4(time, mouse.x, resolution); }"
    )
    assert probe(path, "--time", 2) == [5, 0, 8, 8]


def test_sandbox_has_a_surface_and_a_backbuffer_of_bytes():
    path = shader(
        "varying vec2 surfacePosition; uniform vec2 surfaceSize;\n"
        "void main() { gl_FragColor = vec4(surfacePosition, surfaceSize); }"
    )
    assert near(probe(path, size="8x4"), [-0.875, -0.375, 2, 1])
    path = shader(
        SANDBOX + "uniform sampler2D backbuffer;\n"
        "void main() { gl_FragColor = texture2D(backbuffer, vec2(.5)) + vec4(.2, .4, 0, 0); }"
    )
    assert near(frames(path, 2, 2, "--frame", 2)[0, 0, 0], [153, 255, 0], 1)


@pytest.mark.parametrize(
    "code",
    [
        "uniform vec2 resolution, mouse; uniform float time; uniform sampler2D backbuffer;"
        "out vec4 outColor; void main() { outColor = vec4(time, resolution.x, mouse.y,"
        "texture(backbuffer, gl_FragCoord.xy / resolution).w + 1.); }",
        "uniform vec2 r; uniform vec2 m; uniform float t; uniform sampler2D b; void main() {"
        "gl_FragColor = vec4(t, r.x, m.y, texture2D(b, gl_FragCoord.xy / r).w + 1.); }",
        "float hsv(float x) { return x; }\n"
        "void main() { o = vec4(hsv(t), r.x, m.y, texture(b, gl_FragCoord.xy / r).w + 1.); }",
        "o += vec4(t, r.x, m.y, f + s + 0. * FC.x); // the end",
    ],
    ids=["classic", "geek", "geeker", "geekest"],
)
def test_twigls_modes(code):
    path = shader(code)
    assert "a file for twigl" in run("check", path).stderr
    assert probe(path, "--fps", 1, "--frame", 2, "--mouse", "0,2,0,0") == [2, 8, 0.25, 3]


def test_a_plain_file_with_twigls_names_is_not_twigls():
    path = shader("void main() { float t = 1., r = gl_FragCoord.x; gl_FragColor = vec4(r * t); }")
    assert "twigl" not in run("check", path).stderr


def test_twigls_helpers():
    path = shader("o = vec4(hsv(FC.x / 8., .75, .5), PI2 / PI);")
    for x in (0, 3, 6):
        expected = [*colorsys.hsv_to_rgb((x + 0.5) / 8, 0.75, 0.5), 2]
        assert near(probe(path, pixel=f"{x},0"), expected)
    path = shader(
        "o.xy = rotate2D(PI / 2.) * FC.xy;"
        "o.zw = (rotate3D(PI2 / 3., vec3(2)) * vec3(1, 2, 3)).xy;"
    )
    assert near(probe(path), [-0.5, 0.5, 3, 1], 1e-3)


def test_twigls_noise_is_smooth_and_centred():
    path = shader(
        "vec2 p = FC.xy / 16.;"
        "o.rgb = .5 + .5 * vec3(snoise2D(p), snoise3D(vec3(p, .3)), snoise4D(vec4(p, .3, .7)));"
    )
    image = frames(path, 96, 96)[0]
    assert near(image.mean(axis=(0, 1)), [128] * 3, 20)
    assert image.std(axis=(0, 1)).min() > 25
    assert np.abs(np.diff(image, axis=0)).max() < 64


def test_a_geekest_file_is_debugged_and_refused_in_its_own_lines():
    path = shader("float k = FC.x;\no += k;")
    steps = document("trace", path, "--pixel", "0,0", "--size", "8x8")["steps"]
    assert [(step["line"], step["values"]) for step in steps[1:]] == [
        (1, {"k": 0.5}),
        (2, {"o": [0.5] * 4}),
    ]
    fails(1, "s.glsl:2:6", "check", shader("float k = FC.x;\no += j;"))
    errors = fails(
        1, "second render target", "check", write("m.glsl", "\no0 = texture(b1, FC.xy);")
    )
    assert "m.glsl:2:" in errors
