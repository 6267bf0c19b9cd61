"""Writing web pages. tests/web opens them in a browser."""
import re
import wave
from pathlib import Path

import pytest
from support import NO_GL, absolute, document, fails, img, run, save_picture, shader, write

WHITE = img("o = vec4(1);")
SAMPLE = img("o = texture(iChannel0, p);")


def page(path, *options):
    run("bundle", path, "-o", "page.html", *options, env=NO_GL)
    return Path("page.html").read_text("utf-8")


def test_it_lists_what_it_embeds_and_names_no_folder():
    write("secret folder/helper.glsl", "float one() { return 1.; }")
    write("secret folder/buffer.glsl", '#iChannel0 "wood.png"\n' + SAMPLE)
    save_picture("secret folder/wood.png", [[[1, 2, 3]]])
    save_picture("secret folder/unread.png", [[[1, 2, 3]]])
    write("secret folder/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    head = '#include "helper.glsl"\n#iChannel0 "buffer.glsl"\n#iChannel1 "unread.png"\n'
    path = absolute(write("secret folder/a.glsl", head + '#pragma gimbal mesh "m.obj"\n' + SAMPLE))
    report = document("bundle", path, "-o", "page.html")
    names = [re.split(r"[/\\]", each)[-1] for each in report["embedded"]]
    assert sorted(names) == ["a.glsl", "buffer.glsl", "helper.glsl", "m.obj", "wood.png"]
    assert report["bytes"] == Path("page.html").stat().st_size
    assert all(each in run("bundle", path, "-o", "PAGE.HTM").stdout for each in report["embedded"])
    text = page(path)
    assert re.findall("<li>(.*)</li>", text) == names
    assert "secret folder" not in text
    assert Path.cwd().name not in text
    assert not re.search(r"https?:|\bsrc=", text)
    assert text == page(path)


def test_credits_and_licences_stay_and_other_comments_do_not():
    write("noise.glsl", "float a() { return 1.; }\n/* Copyright 2020 A & B */ float b;")
    head = b'\xef\xbb\xbf#version 300 es\r\n// Waves, by Ren\xe9\r\n#include "noise.glsl"\r\n'
    text = page(shader(head + img("o = vec4(a()); // a private remark\n").encode()))
    assert "// Waves, by Ren" in text
    assert "/* Copyright 2020 A &amp; B */" in text
    assert "private remark" not in text


@pytest.mark.parametrize(
    "source, cause",
    [
        ('#iChannel0 "song.wav"\n' + SAMPLE, "audio 'song.wav' on iChannel0"),
        ('#iChannel0 "film.mp4"\n' + SAMPLE, "video 'film.mp4' on iChannel0"),
        ('#iChannel0 "microphone"\n' + SAMPLE, "a microphone on iChannel0"),
        ('#iChannel0 "webcam"\n' + SAMPLE, "a webcam on iChannel0"),
        ("#version 410\n" + img("o = textureGather(iChannel0, p);"), "textureGather"),
        ("#version 410\n" + img("o = vec4(bitCount(int(p.x)));"), "bitCount"),
        ("#version 410\n" + img("o = vec4(sqrt(double(p.x)));"), "WebGL 2"),
        ("#version 430\n" + img("float a[2][2]; a[iFrame][1] = 1.; o.x = a[1][1];"), "rrays"),
    ],
    ids=["audio", "video", "microphone", "webcam", "gather", "bits", "double", "arrays"],
)
def test_what_a_page_cannot_do_is_refused_by_name(source, cause):
    fails(1, cause, "bundle", shader(source), "-o", "page.html", "--stand-ins")
    assert not Path("page.html").exists()


def test_sound_is_left_out_only_when_asked():
    with wave.open("song.wav", "wb") as song:
        song.setparams((1, 2, 44100, 0, "NONE", ""))
        song.writeframes(bytes(100))
    for source, cause in [
        (WHITE + "vec2 mainSound(int n, float t) { return vec2(t); }", "Sound pass"),
        ('#iChannel0 "song.wav"\n' + WHITE, "song.wav"),
    ]:
        assert "--mute" in fails(1, cause, "bundle", shader(source), "-o", "page.html")
        assert "song.wav" not in page("s.glsl", "--mute")
    fails(2, "--mute", "bundle", "s.glsl", "-o", "out.glsl", "--mute")


def test_bad_input_is_an_error_as_it_is_for_render():
    output = ("-o", "page.html")
    fails(1, "missing", "bundle", shader(img("missing;")), *output)
    fails(1, "mainImage", "bundle", shader("float helper() { return 1.; }"), *output)
    fails(2, "gain", "bundle", shader(WHITE), *output, "--set", "gain=1")
    fails(
        1, "events.txt", "bundle", "s.glsl", *output, "--events", write("events.txt", "0 wheel 1")
    )
    feedback = shader('#iChannel0 "self"\n' + SAMPLE)
    fails(2, "cannot be magnified", "bundle", feedback, *output, "--magnify", 2)
    fails(2, "wood.png", "bundle", shader('#iChannel0 "wood.png"\n' + SAMPLE), *output)
    assert not Path("page.html").exists()
    assert "stand-in" in run("bundle", "s.glsl", *output, "--stand-ins").stderr
    write("wood.png", "not a picture")
    fails(2, "wood.png", "bundle", "s.glsl", *output)


def test_it_replaces_only_a_page_that_gimbal_wrote():
    first = page(shader(WHITE))
    assert page(shader(SAMPLE)) != first
    own = "<!doctype html><title>Mine</title>"
    fails(2, "index.html", "bundle", "s.glsl", "-o", write("index.html", own))
    assert Path("index.html").read_text() == own
    fails(2, "inputs", "bundle", write("shader.html", WHITE), "-o", "shader.html")
    fails(2, "nowhere", "bundle", "s.glsl", "-o", "nowhere/page.html")
