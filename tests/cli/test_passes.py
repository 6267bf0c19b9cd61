"""Buffers, Common, Cube A, Sound and the keyboard."""
import wave

import numpy as np
from support import (
    COUNTER,
    document,
    fails,
    frames,
    img,
    near,
    probe,
    run,
    shader,
    toy,
    toy_buffer,
    toy_input,
    toy_pass,
    write,
)

READ = "texelFetch(iChannel0, ivec2(0), 0)"
SHOW = img(f"o = {READ};")


def test_buffers_run_in_file_order_and_swap_at_once():
    a = toy_pass("buffer", img(f"o = {READ} + STEP;"), toy_buffer(0, 1), output=0)
    b = toy_pass("buffer", img(f"o = {READ} * 2.;"), toy_buffer(0, 0), output=1)
    image, common = toy_pass("image", SHOW, toy_buffer(0, 1)), toy_pass("common", "#define STEP 1.")
    path = toy(image, a, b, common)
    for frame, values in enumerate([(1, 2), (3, 6), (7, 14)]):
        assert [
            probe(path, "--frame", frame, "--pass", name) for name in ("Buffer A", "buffer b")
        ] == [[value] * 4 for value in values]
    assert probe(toy(image, b, a, common), "--frame", 1) == [2] * 4


def test_feedback_runs_up_to_the_frame_asked_for():
    assert probe(shader(COUNTER), "--frame", 9) == [10] * 4
    write("counter.glsl", COUNTER)
    path = shader('#iChannel7 "file://counter.glsl"\n' + img("o = texture(iChannel7, p) / 512.;"))
    assert probe(path, "--time", 5, "--pass", "counter") == [301] * 4
    assert frames(path, 2, 2, "--frame", 300)[0, 0, 0, 0] == round(301 / 512 * 255)


def test_a_shader_with_no_state_goes_straight_to_its_frame():
    write("b.glsl", img("o += float(iFrame);"))
    assert probe(shader('#iChannel0 "b.glsl"\n' + SHOW), "--frame", 900000000) == [900000000] * 4


def test_local_projects_may_have_many_buffers():
    write("0.glsl", img("o = vec4(1, 0, 0, 0);"))
    for i in range(1, 7):
        write(f"{i}.glsl", f'#iChannel0 "{i - 1}.glsl"\n' + img(f"o = {READ} * 2.;"))
    assert probe("6.glsl") == [64, 0, 0, 0]
    assert [
        p["name"] for p in document("bench", "6.glsl", "--size", "4x4", "--frames", 1)["passes"]
    ] == [*"012345", "Image"]


def test_buffers_are_never_flipped_and_an_absent_one_is_zero():
    image = toy_pass(
        "image",
        img(f"o = {READ} + texture(iChannel1, p) + iChannelResolution[1].xyzz;"),
        toy_buffer(0, 0, vflip="true"),
        toy_buffer(1, 3),
    )
    path = toy(image, toy_pass("buffer", img("o = vec4(p, 0, 0);"), output=0))
    assert probe(path) == [8.5, 8.5, 1, 1]
    assert document("uniforms", path, "--pass", "Buffer A")["pass"] == "Buffer A"


def test_a_discarded_pixel_keeps_the_value_of_two_frames_ago():
    buffer = toy_pass("buffer", img("if (iFrame > 1) discard; o += float(iFrame + 1);"), output=0)
    path = toy(toy_pass("image", SHOW, toy_buffer(0, 0)), buffer)
    assert [probe(path, "--frame", frame)[0] for frame in (2, 3)] == [1, 2]


def test_each_channel_has_its_own_sampling_of_a_buffer():
    image = toy_pass(
        "image",
        img(
            "o = vec4(texture(iChannel0, vec2(1.0625)).x, texture(iChannel1, vec2(.25)).x,"
            " textureLod(iChannel2, vec2(0), 3.).x, iCh1.size.x + texture(iCh1.sampler, vec2(2)).x);"
        ),
        toy_buffer(0, 0, wrap="repeat"),
        toy_buffer(1, 0, filter="linear"),
        toy_buffer(2, 0, filter="mipmap"),
    )
    path = toy(image, toy_pass("buffer", img("o += p.x;"), output=0))
    assert near(probe(path), [0.5, 2, 4, 15.5])
    assert "wrap modes" in run("uniforms", path).stderr


def test_cube_a_returns_what_was_drawn_for_each_direction():
    cube = toy_pass(
        "cubemap",
        "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 to) {"
        " o = vec4(to + from, iResolution.x); }",
    )
    directions = np.array([[3, 1, 2], [-3, 1, 2], [1, 3, -2], [1, -3, 2], [2, 1, 3], [-2, 1, -3]])
    listed = ", ".join(f"vec3{tuple(each)}" for each in directions.tolist())
    image = toy_pass(
        "image",
        img(f"o = texture(iChannel0, vec3[]({listed})[int(p.x)]) * .5 + .5;"),
        toy_input(0, "cubemap", identity=41, filter="linear"),
    )
    path = toy(image, cube)
    assert near(frames(path, 6, 1)[0, 0], (directions / 14**0.5 + 1) * 127.5, 1)
    corner = probe(path, "--pass", "Cube A", "--face", 2)
    assert near(corner, [-0.577, 0.577, -0.577, 1024], 2e-3)


def samples(path):
    with wave.open(path) as file:
        assert (file.getnchannels(), file.getframerate(), file.getsampwidth()) == (2, 44100, 2)
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)


def test_sound_is_exact_across_blocks_and_clamped():
    sound = "vec2 mainSound(int n, float t) { return vec2(float(n % 1000) / 1024., t - 6.); }"
    path = toy(toy_pass("image", img("")), toy_pass("sound", sound))
    run("render", path, "-o", "a.wav", "--time", 4, "--duration", 4)
    n = np.arange(4 * 44100, 8 * 44100)
    assert np.array_equal(samples("a.wav")[:, 0], n % 1000 * 32)
    assert near(samples("a.wav")[:, 1], np.clip((n / 44100 - 6) * 32768, -32768, 32767), 1.1)
    assert near(probe(path, "--pass", "Sound", pixel="3,1")[0], 515 / 1024)


def test_an_old_style_sound_in_a_file_of_its_own():
    run(
        "render",
        shader("vec2 mainSound(float t) { return vec2(.5, -.25); }"),
        "-o",
        "a.wav",
        "--duration=0.1",
    )
    assert samples("a.wav").tolist() == [[16384, -8192]] * 4410
    fails(2, "no Sound pass", "render", shader(img("")), "-o", "a.wav")


def test_the_keyboard():
    events = write(
        "e.txt", "1 keydown Left\n2 keydown Left\n3 keyup 37\n4 keydown left\n4 keyup left\n"
    )
    rows = [[0, 0, 0], [1, 1, 1], [1, 0, 1], [0, 0, 1], [0, 0, 0]]
    site = toy(
        toy_pass(
            "image",
            img("for (int i = 0; i < 3; i++) o[i] = texelFetch(iChannel0, ivec2(37, i), 0).x;"),
            toy_input(0, "keyboard", "/presets/tex00.jpg"),
        )
    )
    editor = shader(
        "#iKeyboard\n"
        + img(
            "o.xyz = vec3(isKeyDown(Key_LeftArrow), isKeyPressed(Key_LeftArrow), isKeyToggled(Key_LeftArrow));"
        )
    )
    for path in (site, editor):
        assert (
            frames(path, 1, 1, "--events", events, "--frames", 5)[:, 0, 0] // 255
        ).tolist() == rows
