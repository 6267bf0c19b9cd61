"""Shadertoy JSON, import and bundle."""
import json
import os
from pathlib import Path

import numpy as np
import pytest
from support import (
    ROOT,
    document,
    fails,
    frames,
    img,
    near,
    probe,
    run,
    save_picture,
    shader,
    toy,
    toy_buffer,
    toy_input,
    toy_pass,
    toy_shader,
    write,
)

SHOW = img("o = texture(iChannel0, p / iResolution.xy);")


def two_passes(value, name="Name"):
    return toy_shader(
        toy_pass("image", SHOW, toy_buffer(0, 0)),
        toy_pass("buffer", img(f"o += {value};"), output=0),
        name=name,
    )


def test_all_four_forms_and_both_spellings():
    site, api = two_passes(".25"), two_passes(".25")
    api["renderpass"][0]["inputs"] = [
        {
            "channel": 0,
            "ctype": "buffer",
            "id": 257,
            "sampler": {"vflip": True},
            "src": "/media/a//media/previz/buffer00.png",
        }
    ]
    api["renderpass"][1].update(name="Buf A", outputs=[{"id": "257"}])
    for form in ({"Shader": api}, site, [site], {"numShaders": 9, "shaders": [api]}):
        text = "\ufeff" + json.dumps(form, indent=1).replace("\n", "\r\n")
        assert probe(write("a b.JSON", text)) == [0.25] * 4


def test_listing_and_picking():
    path = write("all.json", json.dumps([two_passes("1.", "One"), two_passes("2.", "Two")]))
    assert [each["name"] for each in document("import", path, "--list")["shaders"]] == [
        "One",
        "Two",
    ]
    assert [probe(path, "--pick", pick)[0] for pick in ("Two", "OneId", "2")] == [2, 1, 2]
    fails(2, "--list", "probe", path, "--pixel", "0,0", "--pick", "Three")
    fails(
        1, "'nope'", "check", write("all.json", json.dumps([two_passes("1."), two_passes("nope")]))
    )


@pytest.mark.parametrize(
    "text, cause",
    [
        ('{"Error": "Shader not found"}', "Shader not found"),
        ('{\n"a": ', "a.json:2"),
        ("[]", "no shader"),
        ('{"renderpass": []}', "no image pass"),
        ('{"renderpass": [{"type": "volume"}]}', "unknown type: volume"),
    ],
)
def test_bad_json_gets_a_plain_message(text, cause):
    fails(2, cause, "check", write("a.json", text))


def test_json_reaches_only_its_folder_and_the_media_folder():
    save_picture("secret.png", [[[9, 9, 9]]])
    write("secret.glsl", "")
    os.makedirs("in")
    os.symlink("../secret.png", "in/link.png")
    for name in ("../secret.png", os.path.abspath("secret.png"), "link.png", "..\\secret.png"):
        path = toy(toy_pass("image", SHOW, toy_input(0, "texture", name)), path="in/s.json")
        fails(2, "missing", "render", path, "-o", "a.png")
    fails(1, "may include only", "check", toy(toy_pass("image", '#include "secret.glsl"\n' + SHOW)))


def whole_project():
    save_picture("media/t.png", np.random.default_rng(1).integers(0, 255, (4, 4, 3)))
    mixed = "o = texture(iChannel0, p / 5.) * K + texture(iChannel1, p / 7.) * .5;"
    return toy(
        toy_pass(
            "image",
            img("o = texture(iChannel0, p / 9.) + texture(iChannel2, vec3(p, 3)) * .2;"),
            toy_buffer(0, 1, filter="mipmap"),
            toy_input(2, "cubemap", identity="4dX3Rr"),
            toy_input(3, "keyboard"),
        ),
        toy_pass(
            "buffer",
            img(mixed),
            toy_buffer(0, 0),
            toy_input(1, "texture", "/media/a/t.png", wrap="repeat"),
            output=1,
        ),
        toy_pass("common", "#define K .4 // shared"),
        toy_pass(
            "buffer",
            img(mixed),
            toy_buffer(0, 1),
            toy_input(1, "texture", "/media/a/t.png", vflip="false"),
            output=0,
        ),
        toy_pass(
            "cubemap", "void mainCubemap(out vec4 o, vec2 p, vec3 a, vec3 d) { o.xyz = d * K; }"
        ),
        toy_pass("sound", "vec2 mainSound(int n, float t) { return vec2(K); }"),
    )


def test_the_round_trip_keeps_the_picture():
    options = ("--frame", 3, "--media", "media")
    original = frames(whole_project(), 16, 9, *options)
    run("import", "s.json", "-o", "my project", "--media", "media")
    assert np.array_equal(frames("my project/image.glsl", 16, 9, "--frame", 3), original)
    assert not run("bundle", "my project/image.glsl", "-o", "back.json").stderr
    assert np.array_equal(frames("back.json", 16, 9, *options), original) and original.std() > 5
    passes = json.loads(Path("back.json").read_text())["renderpass"]
    assert sorted(each["type"] for each in passes) == [
        "buffer",
        "buffer",
        "common",
        "cubemap",
        "image",
        "sound",
    ]
    run("check", "--portable", "back.json")


def test_import_never_overwrites_or_escapes():
    evil = toy_shader(
        toy_pass("image", SHOW, toy_input(0, "texture", '../x"\n#error.png')), name="a\n#error\\"
    )
    evil["renderpass"].append({**toy_pass("buffer", SHOW), "name": "../../escape"})
    path = write("in/s.json", json.dumps(evil))
    write("in/out/image.glsl", "mine")
    fails(2, "already exists", "import", path, "-o", "in/out")
    assert (
        os.listdir("in/out") == ["image.glsl"] and Path("in/out/image.glsl").read_text() == "mine"
    )
    run("import", path, "-o", "in/new")
    assert sorted(os.listdir("in/new")) == ["buffer-a.glsl", "image.glsl"] and os.listdir() == [
        "in"
    ]
    run("check", "in/new/image.glsl")


def test_a_bundle_bakes_parameters_and_camera_and_is_portable():
    write(
        "f.glsl",
        "// A licence to keep.\nuniform float k = .1, w[2];\nfloat f() { return k * N + w[1]; }",
    )
    path = shader(
        '#version 300 es\n#include <gimbal/camera.glsl>\n#include "f.glsl"\n#iUniform color3 c = color3(1)\n'
        "uniform float u_time; out vec4 o;\nvoid main() { gim_print(1);"
        " o = vec4(gim_camera_ray(gl_FragCoord.xy).direction * c * .5 + f() + u_time, 1); }"
    )
    options = ("--orbit", "50,10,3", "--set", "k=.2", "--set", "w=0,.1", "-DN=2.")
    run("bundle", path, "-o", "b.glsl", *options)
    run("check", "--portable", "b.glsl")
    assert "A licence to keep" in Path("b.glsl").read_text()
    assert near(frames("b.glsl", 12, 16), frames(path, 12, 16, *options), 1)
    fails(2, "inputs", "bundle", path, "-o", "f.glsl", *options)


def test_what_shadertoy_cannot_hold_is_refused():
    fails(2, ".json", "bundle", whole_project(), "-o", "b.glsl")
    fails(1, "vertex stage", "bundle", ROOT / "shaders/examples/frustum.glsl", "-o", "b.json")


@pytest.mark.parametrize(
    "member",
    [
        r'"a": "\ud83d"',
        r'"a": "\ude00\ud83d\u0041\\ud83d\""',
        r'"\u0000\udc00": 0',
        '"a": 123456789012345678901234567890',
        '"a": [-1e999, 1' + "0" * 400 + "]",
    ],
    ids=range(5),
)
def test_json_that_a_browser_reads_is_read(member):
    text = Path(toy(toy_pass("image", img("o = vec4(.5);")))).read_text()
    assert probe(write("s.json", "{" + member + "," + text[1:])) == [0.5] * 4


def test_escapes_in_json_strings_keep_their_meaning():
    name = '\U0001f600 \\ud83d \\u0000 "1e999"'
    entry = {"info": {"name": name}, "renderpass": []}
    listed = document("import", write("s.json", json.dumps(entry)), "--list")
    assert listed["shaders"][0]["name"] == name


def test_nul_in_json_code_does_not_end_it():
    code = img("o = vec4(.5); /* \0 \ud83d */ // \0\n o.x = 1.;")
    assert probe(toy(toy_pass("image", code))) == [1, 0.5, 0.5, 0.5]
    errors = fails(1, "stray '\u2400'", "check", toy(toy_pass("image", img("") + "\0 more")))
    assert "[Image]:2:1" in errors
