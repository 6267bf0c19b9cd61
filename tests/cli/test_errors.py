"""Diagnostics, exit statuses and usage."""
import json
import os
from pathlib import Path

import pytest
from support import NO_GL, document, fails, img, picture, run, shader, toy, toy_pass, write


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("head", ["//", "#version 300 es"])
def test_errors_name_the_file_and_line(newline, head):
    def save(name, *lines):
        return write(name, newline.join(lines))

    save("a.glsl", "#if 0", '#include "absent.glsl"', "#else", '#include "sub/b.glsl"', "#endif")
    save("sub/b.glsl", "/* one", "two */", "float f() { return nope; }")
    save(
        "s.glsl",
        head,
        '#include "a.glsl"',
        "",
        "void mainImage(out vec4 o, vec2 p) {",
        "o = bad; }",
    )
    errors = run("check", "s.glsl", status=1, env=NO_GL).stderr.splitlines()
    assert errors[:2] == [
        "sub/b.glsl:3:20: error: 'nope': undeclared identifier",
        "float f() { return nope; }",
    ]
    save("sub/b.glsl", "")
    fails(1, "s.glsl:5:5: error: 'bad'", "check", "s.glsl")


BAD = {
    img("o = ;"): (1, "expected a value"),
    "": (1, "does not define mainImage"),
    "void mainImage(out vec4 o, vec2 p) {\n  float a = 1.\n  o = vec4(a);\n}": (
        2,
        "';' is missing",
    ),
    "\nvoid mainImage(out vec4 o, vec2 p) {\n": (2, "'}' is missing"),
    "\n/* open": (2, "comment is never closed"),
    "\n#if 1\n": (2, "no #endif"),
    '\n#include "gone.glsl"': (2, "gone.glsl"),
    "#define F(a, b) a\n\nF(1)": (3, "takes 2 arguments"),
    "#define BAD nope\n" + img("\no += BAD;"): (3, "'nope'"),
    "\n#error stop here": (2, "stop here"),
    "\n#frobnicate": (2, "unknown directive"),
    img("\no\u00a0= o;"): (2, "U+00A0"),
    "float f();\n" + img("\no += f();"): (3, "No function definition"),
    img("\no = vec3(1);"): (2, "'vec3' to 'vec4'"),
    "\nuniform float k = iTime;\n" + img(""): (2, "constant"),
    "buffer B { float b; };\n" + img("o += b;"): (2, "storage buffer"),
    "\nin vec3 n;\n" + img("o.xyz = n;"): (2, "no vertex stage"),
    "\n#pragma gimbal camera --orbit 1,2\n" + img(""): (2, "--orbit"),
    '\n#iChannel0::WrapMode "Tile"\n' + img(""): (2, "Repeat Clamp Mirror"),
}


def test_each_mistake_is_explained_at_its_line():
    paths = [write(f"{i}.glsl", source) for i, source in enumerate(BAD)]
    report = document("check", *paths, status=1)
    for (source, (line, cause)), result in zip(BAD.items(), report["files"], strict=True):
        (diagnostic,) = result["diagnostics"]
        assert (diagnostic["line"], cause in diagnostic["message"]) == (line, True), (
            source,
            diagnostic,
        )
        assert "gimu_" not in diagnostic["message"]


UNPORTABLE = [
    img("float sample = 1.; o = vec4(sample);"),
    img("float x = 1;"),
    "float t = iTime;\n" + img(""),
    "uniform float k = 1.;\n" + img(""),
    "#include <gimbal/rotate.glsl>\n" + img(""),
    "#version 300 es\n" + img(""),
    "#define A 1\n#define A 2\n" + img(""),
    "#if UNSET\n#endif\n" + img(""),
    "struct S { int a; };\n" + img("S s = p.x > 1. ? S(1) : S(2);"),
    "out vec4 c; void main() { c = vec4(1); }",
    "#define mainImage(o, p) o = p.xyxy",
    "vec2[1] f(bool b) { return b ? vec2[](vec2(0)) : vec2[](vec2(1)); }\n" + img(""),
]


def test_portable_reports_what_only_shadertoy_rejects():
    paths = [write(f"{i}.glsl", source) for i, source in enumerate(UNPORTABLE)]
    assert document("check", *paths)["failed"] == 0
    assert document("check", "--portable", *paths, status=1)["passed"] == 0
    run("check", "--portable", shader(img("float buffer, packed; st_assert(iCh0.loaded < 1);")))
    timed_sound = toy_pass("sound", "vec2 mainSound(int n, float t) { return vec2(iTime); }")
    fails(1, "s.json[Sound]:1", "check", "--portable", toy(toy_pass("image", img("")), timed_sound))


def test_a_failure_writes_no_picture():
    fails(1, "error", "render", shader(img("o = ;")), "-o", "a.png")
    fails(2, "absent.glsl", "render", "absent.glsl", "-o", "a.png")
    fails(2, "no/such/a.png", "render", shader(img("")), "-o", "no/such/a.png")
    cause = "window" if os.environ.get("GIMBAL_HEADLESS") == "glfw" else "EGL"
    fails(3, cause, "render", "s.glsl", "-o", "a.png", env=NO_GL)
    fails(3, "no device 999", "render", "s.glsl", "-o", "a.png", "--device", 999)
    assert [path.name for path in Path().iterdir()] == ["s.glsl"]


def test_rendering_needs_no_display_and_names_the_renderer():
    renderer = document("info")["renderer"]
    assert renderer and renderer in run("render", "-o", "a.png", "--size", "8x8").stderr
    assert picture("a.png").shape == (8, 8, 3) and picture("a.png").any()


def test_a_window_without_a_display_points_to_headless():
    assert "gimbal render" in fails(3, "open a window", "run", shader(img("")), env={"DISPLAY": ""})


@pytest.mark.parametrize(
    "args, cause",
    [
        (["rendr"], "neither a command nor a file"),
        (["check"], "too few"),
        (["render", "s.glsl"], "-o OUT"),
        (["render", "s.glsl", "-o", "a.bmp"], "must end in"),
        (["render", "s.glsl", "-o", "a.png", "--sise", "1x1"], "--sise"),
        (["render", "s.glsl", "-o", "a.png", "--size", "0x4"], "--size"),
        (["render", "s.glsl", "-o", "a.png", "--frames", "2"], "pattern"),
        (["render", "s.glsl", "-o", "a.png", "--frame", "2", "--time", "1"], "not both"),
        (["render", "s.glsl", "-o", "a.mp4", "--alpha"], "--alpha needs"),
        (["probe", "s.glsl", "--pixel", "1280,0"], "outside"),
        (["probe", "s.glsl", "--pixel", "0,0", "--pass", "x"], "no pass 'x'"),
    ],
)
def test_bad_usage(args, cause):
    shader(img(""))
    fails(2, cause, *args)


def test_a_failure_under_json_is_still_one_document():
    error = document("probe", shader(img("o = nope;")), "--pixel", "0,0", status=1)["error"]
    assert (error["file"], error["line"]) == ("s.glsl", 1)


def test_text_from_files_cannot_drive_the_terminal():
    path = write("%n%s\x1b[31m.glsl", "#error %n%s \x1b]0;x\x07 \u009b\n")
    errors = run("check", path, status=1).stderr
    assert "%n%s" in errors and not set(errors) & set("\x1b\x07\u009b")
    names = write("a.json", json.dumps({"info": {"name": "\x1b[2J"}, "renderpass": []}))
    assert "\x1b" not in run("import", names, "--list").stdout


def test_utf16_is_refused_by_name():
    fails(2, "UTF-16", "check", write("s.glsl", img("").encode("utf-16")))


def test_a_json_diagnostic_has_a_code_and_a_range():
    path = shader("\n" + img("o = absent;"))
    error = document("render", path, "-o", "o.png", status=1)["error"]
    assert (error["code"], error["line"], error["end_line"]) == ("semantic", 2, 2)
    assert error["source"][error["column"] - 1 : error["end_column"] - 1] == "absent"


def test_arrays_of_arrays_are_refused_by_name_where_the_driver_lacks_them():
    body = "float a[2][2]; a[int(p.x)][int(p.y)] = 1.; o += a[int(iTime)][iFrame];"
    args = ("render", shader(img(body)), "--size=2x2", "-o", "a.png")
    # Mesa's cache may remember that this compiled with the extension, and Mesa 25 then crashes.
    env = {
        "MESA_EXTENSION_OVERRIDE": "-GL_ARB_arrays_of_arrays",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    fails(1, "has no arrays of arrays", *args, env=env)
    fails(1, "s.glsl:1:", "check", "--portable", "s.glsl")
    run(*args)
    assert picture("a.png")[1, 0].tolist() == [255] * 3


def test_loading_lists_every_error():
    write("part.glsl", "#if 1\n")
    lines = [
        '#include "gone.glsl"',
        "#frobnicate",
        "#define PAIR(a, b) a + b",
        "#if 1 +",
        "float x = PAIR(1.);",
        "#endif",
        '#include "part.glsl"',
        "float y = 1. @ $;",
        '#iChannel0::WrapMode "Round"',
        '#iChannel1 "absent.glsl"',
        "#pragma gimbal camera --fov wide",
        "float z = PAIR(1., 2.;",
        "/* open",
    ]
    report = document("check", shader("\n".join(lines)), status=2)
    places = [(error["file"], error["line"]) for error in report["files"][0]["diagnostics"]]
    own = [("s.glsl", line) for line in (1, 2, 4, 5, 8, 9, 10, 11, 12, 13)]
    assert sorted(places) == [("part.glsl", 1), *own]


def test_code_is_checked_unless_an_error_in_loading_may_have_changed_it():
    def lines(directive):
        report = document("check", shader(directive + "\n" + img("o = nope;")), status=1)
        return [error["line"] for error in report["files"][0]["diagnostics"]]

    assert lines("#pragma gimbal mesh teapot") == [1, 2]
    assert lines("float odd = 1. @ 2.;") == [1, 2]
    assert lines('#include "nope.glsl"') == [1]
    assert lines("#defin nope o") == [1]
