"""Files for Bonzomatic, Ghostty, and the Shader Toy extension's own uniforms."""
import wave

import numpy as np
from support import document, fails, frames, img, near, probe, run, save_picture, shader, write

HEADER = """#version 420 core
uniform float fGlobalTime, fFrameTime;
uniform vec2 v2Resolution;
uniform sampler1D texFFT, texFFTSmoothed, texFFTIntegrated;
uniform sampler2D texPreviousFrame, texA, texB, texC, texD, texE, texF, texG, texH, texNoise, texLogo;
layout(r32ui) uniform coherent restrict uimage2D[3] computeTex;
layout(location = 0) out vec4 out_color;
void plot(ivec2 at) { imageAtomicAdd(computeTex[0], at, 1u); }
"""


def entry(body, name="s.glsl"):
    return write(name, f"{HEADER}void main() {{ {body} }}\n")


def test_bonzomatic_is_recognised_and_fed():
    source = HEADER + "void main() { out_color = vec4(v2Resolution, fGlobalTime, fFrameTime); }"
    path = write("an entry.GLSL", "\ufeff" + source.replace("\n", "\r\n"))
    assert near(probe(path, "--time", 2, "--fps", 10, size="6x4"), [6, 4, 2, 0.1])
    assert "a file for Bonzomatic" in run("check", path).stderr


def test_images_are_refused_by_name_once_they_are_reached():
    errors = fails(1, "this needs image loads and stores", "check", entry("plot(ivec2(0));"))
    assert "s.glsl:6:" in errors


def test_the_template_adds_no_errors_to_a_mistake():
    report = document("check", entry("out_color = texture(texFFT, 0.1) * lost;"), status=1)
    (error,) = report["files"][0]["diagnostics"]
    assert error["line"] == 9 and "'lost'" in error["message"]


def test_spellings_that_nvidia_takes_are_read_with_a_note():
    body = "vec3 v = vec3(2f, 3l, four()); out_color = vec4(v.by, v.length, Pair(5.).ry);"
    head = "struct Pair { float ry; };; const float four() { return 4.; }"
    path = write("s.glsl", f"{HEADER}{head}\nvoid main() {{ {body} }}")
    assert probe(path) == [4, 3, 3, 5]
    assert "s.glsl:10: reading 'by' as 'zy'" in run("check", path).stderr


def test_the_previous_frame_is_clamped_and_keeps_its_alpha():
    path = entry(
        "vec4 old = texture(texPreviousFrame, vec2(0.5));"
        "out_color = vec4(old.r + 0.2, 4, 0.2 * old.g + 0.5 * old.a, 0.8);"
    )
    assert near(probe(path, "--frame", 2)[:3], [0.6, 1, 0.6], 0.005)


def test_pictures_are_srgb_and_start_at_the_top():
    save_picture("art/logo.png", [[[128, 0, 255]], [[0, 255, 0]]])
    path = entry("out_color = texture(texLogo, vec2(0.5, 1.25));")
    fails(2, "texLogo", "probe", path, "--pixel", "0,0")
    assert near(probe(path, "--channel", "texLogo=art/logo.png"), [0.2159, 0, 1, 1], 0.002)
    write("config.json", '{"textures": {\n// "texLogo": "old.png",\n"texLogo":"art/logo.png",}}')
    assert near(probe(path), [0.2159, 0, 1, 1], 0.002)


def save_tone(name, bin_number, amplitude):
    samples = amplitude * np.sin(2 * np.pi * bin_number * np.arange(2 * 44100) / 2048)
    with wave.open(name, "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes(np.repeat(samples * 32768, 2).astype("<i2").tobytes())
    return samples


def test_one_sound_gives_all_three_spectra():
    samples = np.concatenate([np.zeros(2048), save_tone("tone.wav", 100, 0.25)])
    smoothed = slight = integrated = 0
    for step in range(13):
        latest = 2 * abs(np.fft.rfft(samples[735 * step :][:2048])[100]) / 1024
        smoothed = 0.9 * smoothed + 0.1 * latest
        slight = 0.6 * slight + 0.4 * latest
        integrated += slight
    path = entry(
        "float at = 100.5 / 1024.; out_color = vec4(texture(texFFT, at).r,"
        "texture(texFFTSmoothed, at).r, texture(texFFTIntegrated, at).r, texture(texFFT, 0.5).r);"
    )
    for options in (["texFFTSmoothed=tone.wav"], ["0=tone.wav", "--fps", 10]):
        value = probe(path, "--time", 0.2, "--channel", *options)
        assert near(value, [latest, smoothed, integrated, 0], 0.002)


def test_stand_ins_keep_a_shader_moving():
    path = entry(
        "out_color = vec4(fract(texture(texFFTIntegrated, 0.05).r),"
        "texture(texNoise, gl_FragCoord.xy / v2Resolution).rr, 1);"
    )
    fails(2, "needs a microphone", "render", path, "-o", "a.png")
    first, second = frames(path, 8, 8, "--stand-ins", "--frames", 2, "--fps", 4)
    assert first[0, 0, 0] != second[0, 0, 0] and first[..., 1].std() > 5


def test_ghosttys_cursor_is_parameters():
    save_picture("screen.png", [[[255, 0, 0]], [[0, 0, 0]]])
    body = "o = vec4(iCurrentCursor.w, iTime - iTimeCursorChange, CURSORSTYLE_BAR, 0);"
    path = shader(img(body + "o.w = texture(iChannel0, vec2(0.5, 1.75)).r;"))
    options = ["--channel", "0=screen.png", "--time", 3, "--set", "iTimeCursorChange=1"]
    assert probe(path, *options) == [20, 2, 2, 1]
    fails(2, "--channel", "render", path, "-o", "a.png")
    assert "a file for Ghostty" in run("check", path).stderr


def test_a_filter_without_its_picture_is_not_black_in_silence():
    path = shader(img("o = texture(iChannel0, p / iResolution.xy);"))
    assert "--channel 0=" in run("render", path, "--size", "2x2", "-o", "a.png").stderr
    assert frames(path, 64, 64, "--host", "ghostty", "--stand-ins").std() > 10


def test_a_file_that_declares_those_names_keeps_them():
    declarations = "uniform vec4 iCurrentCursor = vec4(1), iMouseButton = vec4(2);\n"
    path = shader(declarations + img("o = iCurrentCursor + iMouseButton;"))
    assert probe(path) == [3, 3, 3, 3]
    assert run("check", path).stderr == ""


def test_the_extensions_camera_starts_as_the_identity():
    path = shader("#iFirstPersonControls\n" + img("o = iViewMatrix * vec4(1, 2, 3, 1);"))
    assert near(probe(path), [1, 2, 3, 1])


def test_the_extensions_buttons_and_frame():
    path = shader(img("o = vec4(iMouseButton.xy, iGlobalFrame, 1);"))
    assert probe(path, "--frame", 3) == [0, 0, 3, 1]
    write("events.txt", "0 press 1 1\n")
    assert probe(path, "--events", "events.txt") == [1, 0, 0, 1]


def test_glslify_and_dds_are_refused_by_name():
    pragma = "#pragma glslify: grain = require('glsl-grain')\n"
    errors = fails(1, "this needs glslify", "check", shader(pragma + img("o += grain(p);")))
    assert errors.count("error:") == 1
    run("check", shader(pragma + img("")))
    write("table.DDS", b"DDS \0\0\0\0")
    fails(1, "is a DDS texture", "check", shader('#iChannel0 "table.DDS"\n' + img("")))


def test_an_editor_finds_no_error_in_the_template(editor):
    editor.open("s.glsl", HEADER + "void main() { out_color = texture(texFFT, fGlobalTime); }")
    assert [each for each in editor.diagnostics("s.glsl") if each["severity"] == 1] == []
