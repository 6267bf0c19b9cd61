"""Files in the Interactive Shader Format."""
import json
import wave

import numpy as np
import pytest
from editor import text_in
from support import document, fails, frames, near, probe, results, run, save_picture, write

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]


def source(body, functions="", **header):
    text = json.dumps({"ISFVSN": "2", **header}, indent=1)
    return f"/*{text}*/\n{functions}\nvoid main() {{\n{body}\n}}\n"


def isf(body, functions="", path="a.fs", **header):
    return write(path, source(body, functions, **header))


def entry(name, kind, **keys):
    return {"NAME": name, "TYPE": kind, **keys}


def test_the_host_is_named_and_can_be_stated():
    path = isf("gl_FragColor = vec4(RENDERSIZE, isf_FragNormCoord);")
    assert "a file for ISF (--host isf)" in run("check", path).stderr
    assert "ISF" not in run("check", path, "--host", "ISF").stderr
    assert probe(path, size="8x4", pixel="1,0") == [8, 4, 1.5 / 8, 0.5 / 4]
    fails(1, "RENDERSIZE", "check", path, "--host", "glsl")
    fails(2, "isf, transition", "check", path, "--host", "other")
    fails(1, "must start with a comment", "check", write("b.fs", "void main() {}"), "--host", "isf")


def test_marks_line_ends_spaces_and_letter_case_change_nothing():
    text = source(
        "gl_FragColor = vec4(k, shade, 0, 0);",
        "in float shade;",
        INPUTS=[entry("k", "float", DEFAULT=2)],
    )
    write("my files/A b.VS", "out float shade; void main() { isf_vertShaderInit(); shade = 3.; }")
    path = write("my files/A b.FS", "\ufeff" + text.replace("\n", "\r\n"))
    assert near(probe(path), [2, 3, 0, 0])


def test_the_clock():
    path = isf("gl_FragColor = vec4(TIME, TIMEDELTA, FRAMEINDEX, DATE.y - iDate.y);")
    assert probe(path, "--fps", 4, "--frame", 3) == [0.75, 0.25, 3, 1]
    assert probe(path) == [0, 0, 0, 1]


def test_inputs_are_parameters():
    inputs = [
        entry("gain", "float", DEFAULT=0.5, MIN=-1, MAX=2),
        entry("mode", "long", DEFAULT=4, VALUES=[2, 4, 8], LABELS=["a", "b", "c"]),
        entry("on", "bool", DEFAULT=1.0),
        entry("bang", "event"),
        entry("at", "point2D", DEFAULT=[3, 4]),
        entry("ink", "color", DEFAULT=[0, 0.25, 0, 1]),
    ]
    path = isf("gl_FragColor = vec4(gain + at.y, mode, on && !bang, ink.g);", INPUTS=inputs)
    assert probe(path) == [4.5, 4, 1, 0.25]
    assert probe(path, "--set", "bang=true", "--set", "mode=8") == [4.5, 8, 0, 0.25]


def test_pictures_come_by_name_or_number_and_are_upright_and_clamped():
    save_picture("tall.png", [[RED], [BLUE]])
    save_picture("green.png", [[GREEN]])
    path = isf(
        "gl_FragColor = vec4(IMG_NORM_PIXEL(inputImage, vec2(.5, 1.25)).r,"
        "IMG_PIXEL(inputImage, vec2(.5)).b, IMG_SIZE(inputImage).y, IMG_THIS_PIXEL(mask).g);",
        INPUTS=[entry("mask", "image"), entry("inputImage", "image")],
    )
    for first, second in [("inputImage", "mask"), (0, 1)]:
        channels = ["--channel", f"{first}=tall.png", "--channel", f"{second}=green.png"]
        assert probe(path, *channels) == [1, 1, 2, 1]
    fails(2, "needs a picture (--channel mask=PATH)", "probe", path, "--pixel", "0,0")
    assert probe(path, "--stand-ins")[2] == 512


def test_imports_are_beside_the_file_and_need_no_channel():
    save_picture("art/green.png", [[GREEN]])
    names = [f"picture{number}" for number in range(12)]
    body = "gl_FragColor = " + "+".join(f"IMG_THIS_PIXEL({name})" for name in names) + ";"
    path = isf(body, path="art/a.fs", IMPORTED={name: {"PATH": "green.png"} for name in names})
    assert probe(path) == [0, 12, 0, 12]
    missing = isf("gl_FragColor = IMG_THIS_PIXEL(p);", IMPORTED={"p": {"PATH": "no.png"}})
    fails(2, "'no.png', which is missing", "probe", missing, "--pixel", "0,0")


@pytest.mark.parametrize(
    "keys, expected",
    [({"PERSISTENT": True, "FLOAT": True}, 2.4), ({"PERSISTENT": 1}, 1), ({"FLOAT": True}, 0.6)],
)
def test_only_persistent_targets_last_and_only_float_ones_pass_1(keys, expected):
    body = "gl_FragColor = IMG_THIS_PIXEL(sum) + (PASSINDEX == 0 ? .6 : 0.);"
    path = isf(body, PASSES=[{"TARGET": "sum", **keys}, {}])
    assert near(probe(path, "--frame", 3), [expected] * 4)


def test_the_last_target_is_shown_and_may_be_drawn_twice():
    target = {"TARGET": "sum", "PERSISTENT": True, "FLOAT": True}
    body = "vec4 old = IMG_THIS_PIXEL(sum); gl_FragColor = PASSINDEX == 0 ? old + 1. : old * 2.;"
    assert probe(isf(body, PASSES=[target, target]), "--frame", 1) == [6] * 4


def test_sizes_follow_the_frame_and_the_inputs():
    size = {"WIDTH": "floor($WIDTH * min($k, 1.0)) - -1", "HEIGHT": 3}
    passes = [{"TARGET": "small", "FLOAT": True, **size}]
    path = isf(
        "gl_FragColor = RENDERSIZE.xyxy;", INPUTS=[entry("k", "float", DEFAULT=0.5)], PASSES=passes
    )
    assert near(probe(path, size="20x8", pixel="19,7"), [11, 3, 11, 3])
    assert near(probe(path, "--set", "k=7", size="20x8"), [21, 3, 21, 3])


def test_a_vertex_shader_runs_at_the_corners_of_the_frame():
    vertex = write(
        "a.vs",
        "varying vec2 at;\n"
        "void main() { isf_vertShaderInit(); at = clamp(isf_FragNormCoord, 0., 1.); }",
    )
    path = isf("gl_FragColor = vec4(at, isf_FragNormCoord.x, 1);", "varying vec2 at;")
    ramp = (np.arange(4) + 0.5) / 4 * 255
    for name in (path, vertex):
        image = frames(name, 4, 4)[0]
        assert near(image[..., 0], [ramp] * 4, 1) and near(image[..., 2], [ramp] * 4, 1)
        assert near(image[::-1, 0, 1], ramp, 1)


def test_audio_is_a_waveform_or_a_spectrum_of_the_width_asked_for():
    tone = 16384 * np.sin(2 * np.pi * 4000 * np.arange(44100) / 44100)
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes(tone.astype("<i2").tobytes())
    path = isf(
        "gl_FragColor = vec4(IMG_SIZE(bands).x, IMG_PIXEL(bands, vec2(1.5, .5)).r,"
        "IMG_PIXEL(bands, vec2(3.5, .5)).r, abs(IMG_THIS_PIXEL(level).r - .5));",
        INPUTS=[entry("bands", "audioFFT", MAX=4), entry("level", "audio", MAX=1)],
    )
    channels = ["--channel", "bands=tone.wav", "--channel", "1=tone.wav"]
    width, with_tone, without, peak = probe(path, *channels, "--time", 0.5)
    assert width == 4 and with_tone > without + 0.01 and near(peak, 0.25, 0.02)
    fails(2, "needs audio (--channel bands=PATH)", "probe", path, "--pixel", "0,0")


@pytest.mark.parametrize(
    "header, message, line",
    [
        ('"INPUTS": [\n{"NAME": "a; float b", "TYPE": "float"}]', "is not a name", 2),
        ('"INPUTS": [\n\n{"NAME": "while", "TYPE": "float"}]', "error", 3),
        ('"INPUTS": [\n{"NAME": "a", "TYPE": "text"}]', "has the TYPE 'text'", 2),
        ('"INPUTS": [\n{"NAME": "a", "TYPE": "color", "DEFAULT": [1]}]', "DEFAULT of 'a'", 2),
        ('"INPUTS": [],\n"PASSES": [{"TARGET": "a",\n"WIDTH": "$b"}]', "'$b' is not an input", 3),
        ('"INPUTS": [],\n"IMPORTED": {"a": {"TYPE": "cube"}}', "is a cubemap", 2),
        ('"INPUTS": [\n\n}', "not valid JSON", 3),
    ],
)
def test_a_bad_header_is_refused_at_its_place(header, message, line):
    errors = fails(1, message, "check", write("a.fs", f"/*{{{header}}}*/\nvoid main() {{}}"))
    assert f"a.fs:{line}:" in errors


def test_tests_and_the_debugger_see_the_files_own_code():
    inputs = [entry("gain", "float", DEFAULT=3)]
    function = "float scaled(float x) { return gain * x; }"
    path = isf("float y = scaled(RENDERSIZE.x);\ngl_FragColor = vec4(y);", function, INPUTS=inputs)
    tests = '#include "a.fs"\nvoid test_scaled() { expect_near(scaled(2.), 6., 0.); }'
    assert list(results(tests, status=0)) == ["test_scaled"]
    steps = document("trace", path, "--pixel", "0,0", "--size", "8x8")["steps"]
    assert {step["file"] for step in steps} == {"a.fs"}
    assert {"y": 24} in [step["values"] for step in steps]


def test_the_language_server_knows_the_header(editor):
    text = source("gl_FragColor = vec4(‸gain * TIME);", INPUTS=[entry("gain", "float")])
    [place] = editor.ask("definition", text, "a.fs")
    assert text_in(editor.texts["a.fs"], place["range"]) == "gain"
    assert place["range"]["start"]["line"] == 4
    assert [each for each in editor.diagnostics("a.fs") if each["severity"] == 1] == []
    on_time = text.replace("‸", "").replace("TIME", "‸TIME")
    assert "Seconds" in editor.ask("hover", on_time, "a.fs")["contents"]["value"]
