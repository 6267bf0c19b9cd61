"""The browser's picture, from the GLSL that people really write."""
import numpy as np
import pytest
from support import document, fails, frames, img, near, probe, run, shader, write

HALF_GREY = {
    "unset variables": img(
        "float s; vec2 a[2]; for (float i; i < 4.; i++) s += .125; o += vec4(s + a[1].x);"
    ),
    "zero on every iteration": img(
        "for (int i = 0; i < 4 + iFrame; i++) { float s; mat2 m[2]; s += .125; m[1] += s;"
        " o += m[1][0].x; }"
    ),
    "structs and globals": "struct S { vec3 v; int n[2]; }; S g; float h[3];\n"
    + img(
        "for (int i = 0; i < 2; i++) { S s; s.n[1]++; o += float(s.n[1]) * .25 + g.v.x + h[2]; }"
    ),
    "out parameters": "void add(out float x, out vec2 y[2]) { x += .25; y[1] += .25; }\n"
    + img("float x = 7.; vec2 y[2]; y[1] = vec2(9); add(x, y); o = vec4(x + y[1].x);"),
    "unset loop variables": img(
        "for (float i = 0., a, e; ++i < 3.; o.xyz += e) { a = .25; e = a; }"
    ),
    "missing return": "float f(float x) { if (x < 0.) return 1.; }\n" + img("o += f(p.x) + .5;"),
    "later keywords": "float noise3(vec3 v) { return .5; }\n"
    + img(
        "float packed = 1., buffer = 1., shared = 1., precise = 1., sample = 1.;"
        " o = vec4(noise3(p.xyx) * packed * buffer * shared * precise * sample);"
    ),
    "later built-ins": "float fma(float a) { return a; } float distance = .25, frexp = .25;\n"
    + img("o = vec4(fma(distance) + frexp);"),
    "overloaded built-in": "float max(float a, float b, float c) { return max(a, max(b, c)); }\n"
    + img("o = vec4(max(.1, .5, .2));"),
    "desktop unportable": "float t = iTime + 1;\n" + img("float h = 2; o = vec4(pow(t, 2) / h);"),
    "global set by a function": "float f() { return .25; } const float a = f(), b[] = {a, a};\n"
    + img("o += a + b[1];"),
    "constants that glslang cannot fold": "const mat2 a = mat2(2), b = inverse(a);\n"
    "const float c = transpose(b)[0].x; const int n = 1;\n" + img("float v[n]; o += c + v[0];"),
    "entry from a macro": "#define M void mainImage(out vec4 o, vec2 p)\n"
    "M { o = texture(iChannel3, p) + iChannelTime[3] + iResolution.z * .5"
    " + float(HW_PERFORMANCE) * 0.; }",
    "macros over the host's names": "#define color 1 + \n#define main x\n#define rank\n"
    + img("o = vec4(.5);"),
    "entry used before it is defined": "vec4 f() { vec4 c; mainImage(c, vec2(0)); return c; }\n"
    + img("o = vec4(.5);"),
    "own main": "#version 330 core\nin vec2 uv; uniform vec2 iResolution;\n"
    "layout(location = 0) out vec4 c;\n"
    "void main() { float a[2] = {uv.x, 0}; c = vec4(a[0] * iResolution.x / gl_FragCoord.x / 2); }",
    "older style": "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
    "uniform float u_time; uniform vec2 u_resolution, u_mouse; varying vec2 v_texcoord;\n"
    "void main() { gl_FragColor = vec4(u_resolution.x / 8. + u_time + u_mouse.x + iGlobalTime"
    " + texture2D(iChannel0, v_texcoord).x); }",
    "own names like the host's": "float iEye = .25; const float iTime = .25;\n"
    + img("o = vec4(iEye + iTime);"),
    "preprocessor": "#define TWICE(x) (x + x)\n#define F TWICE\n#define SELF SELF\n"
    "#if defined(F) && !defined G && (7 % 4 << 1) == 6 && (1 || 1 / 0)\n#define V F(F(.125))\n"
    "#elif 1\n#error no\n#endif\n" + img("float SELF = V; o = vec4(SE\\\nLF);"),
}


@pytest.mark.parametrize("name", HALF_GREY)
def test_draws_half_grey(name):
    assert near(frames(shader(HALF_GREY[name]), 4, 4), 127.5, 0.5)


@pytest.mark.parametrize("version", ["", "#version 300 es\n"])
@pytest.mark.parametrize("extension", ["", "-GL_ARB_shading_language_packing"])
def test_packing_functions_work_under_gl_4_1(version, extension):
    ceiling = {
        "MESA_GL_VERSION_OVERRIDE": "4.1",
        "MESA_GLSL_VERSION_OVERRIDE": "410",
        "MESA_EXTENSION_OVERRIDE": extension,
    }
    path = shader(
        version
        + img(
            "uint z = uint(iFrame); o = vec4(unpackHalf2x16(0x38003800u + z),"
            " unpackHalf2x16(packHalf2x16(vec2(-3.14159, 1e-6) + iTime)).x,"
            " unpackSnorm2x16(packSnorm2x16(vec2(0, -.25) + iTime)).y);"
        )
    )
    assert near(probe(path, env=ceiling), [0.5, 0.5, -3.140625, -0.25], 2e-5)


def test_alpha_is_opaque_and_colours_are_not_encoded():
    assert frames(shader(img("o = vec4(1, .5, 0, 0);")), 2, 2)[0, 0, 0].tolist() in (
        [255, 127, 0],
        [255, 128, 0],
    )


def test_st_assert_paints_the_worst_failure():
    path = shader(
        img("o += .5; st_assert(p.x < 1.); st_assert(p.x < 2., 2); st_assert(p.x < 3., 7);")
    )
    assert frames(path, 4, 1)[0, 0, 1:].tolist() == [[255, 0, 0], [0, 0, 255], [255, 255, 0]]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: b"// caf\xe9 \"it's #include <x> /* \xf0\x9f\x99\x82\n" + text.rstrip(),
    ],
)
def test_files_as_people_save_them(change):
    write("my dir/a b.GLSL", change(b"#define V \\\n .5\n"))
    write("my dir/S.FRAG", change(b'#include "a b.GLSL" // it\n' + img("o += V;").encode()))
    assert near(frames("my dir/S.FRAG", 2, 2), 127.5, 0.5)


def test_includes_are_read_once_and_found_by_option():
    write("lib/a.glsl", '#include "b.glsl"\nfloat a() { return b() * K; }')
    write("lib/b.glsl", '#include "a.glsl"\nfloat b() { return .25; }')
    path = shader(
        '#include <a.glsl>\n#include "lib/b.glsl"\n#include "s.glsl"\n' + img("o += a();")
    )
    assert probe(path, "-I", "lib", "-DK=2.") == [0.5] * 4


PARAMETERS = """
uniform float f = 1.5, g;
uniform int i = -2; uniform uint u = 4000000000u; uniform bool b = true;
uniform ivec2 iv = ivec2(1, 2); uniform bvec3 bv; uniform mat2x3 m = mat2x3(2);
uniform float w[] = float[](1., 2.); uniform vec2[2] a;
uniform vec3 packed = vec3(sqrt(4.)); uniform float idle = 3.;
#iUniform color3 tint = color3(0.5) in { 0, 1 } step 0.1
""" + img(
    "o.xyz = packed * tint + vec3(bv) + m * (vec2(iv) + a[1]) + f + g + w[1] + float(i)"
    " + float(u) + float(b);"
)


def test_parameters_have_their_defaults():
    found = document("uniforms", shader(PARAMETERS))
    assert found["uniforms"] == {
        "f": 1.5,
        "g": 0,
        "i": -2,
        "u": 4000000000,
        "b": True,
        "iv": [1, 2],
        "bv": [False] * 3,
        "m": [[2, 0, 0], [0, 2, 0]],
        "w": [1, 2],
        "a": [[0, 0], [0, 0]],
        "packed": [2, 2, 2],
        "tint": [0.5] * 3,
    }
    assert "idle" in found["unused"]


def test_parameters_can_be_set():
    values = [
        "g=0.25",
        "i=-2147483648",
        "u=4294967295",
        "b=false",
        "bv=1,0,true",
        "m=1,2,3,4,5,6",
        "w=7,8",
        "a=1,2,3,4",
    ]
    run(
        "uniforms",
        shader(PARAMETERS),
        *[f"--{flag}={v}" for v in values for flag in ("set", "expect")],
    )


@pytest.mark.parametrize(
    "setting, cause",
    [
        ("nope=1", "no parameter 'nope'"),
        ("iTime=1", "no parameter"),
        ("iv=1", "takes 2 values"),
        ("i=1.5", "cannot hold"),
        ("u=-1", "cannot hold"),
        ("f=nan", "not a finite number"),
    ],
)
def test_bad_parameters_are_refused(setting, cause):
    fails(2, cause, "render", shader(PARAMETERS), "--set", setting, "-o", "a.png")


def test_same_input_gives_same_bytes_whatever_the_cache_holds(tmp_path):
    path = shader(img("for (int i = 0; i < 50; i++) o += sin(p.xyxy * iTime + o) * .02;"))
    cache = tmp_path / "cache"

    def draw(folder):
        return frames(path, 16, 16, "--time", 1, env={"XDG_CACHE_HOME": str(folder)})

    first = draw(cache)
    entries = {entry: entry.read_bytes() for entry in (cache / "gimbal").iterdir()}
    assert entries and first.any() and np.array_equal(draw(cache), first)
    # The first run guesses the driver, and may have left a translation for the wrong one.
    for entry, intact in entries.items():
        if b'"fragment"' in intact:
            entry.unlink()
    draw(cache)
    for entry in list((cache / "gimbal").iterdir()):
        intact = entries[entry]
        altered = bytearray(intact)
        altered[len(intact) // 2] ^= 1
        for damaged in (b"", intact[: len(intact) // 2], altered):
            entry.write_bytes(damaged)
            assert np.array_equal(draw(cache), first) and entry.read_bytes() == intact
    assert np.array_equal(draw(write("not-a-folder", "")), first)


@pytest.mark.parametrize(
    "loop",
    [
        "do { STEP } while (!DONE);",
        "do STEP while (!DONE);",
        "while (true) { STEP if (DONE) break; }",
        "for (;;) { STEP if (DONE) break; if (seen < 0) break; }",
        "for (int unset; true; unset++) { STEP if (DONE) break; }",
    ],
)
@pytest.mark.parametrize("options", [(), ("--no-optimize",)])
def test_a_pixel_keeps_its_values_while_others_go_on_looping(loop, options):
    step = "seen = (n + 3) * (n + 7), n = seen > 1000 ? iFrame : n + 1;"
    loop = loop.replace("STEP", step).replace("DONE", "(seen >= int(p.x) * 30)")
    path = shader(img(f"int n = iFrame, seen; {loop} o += float(seen) / 255.;"))
    assert list(frames(path, 4, 1, *options)[0, 0, :, 0]) == [21, 32, 60, 96]
