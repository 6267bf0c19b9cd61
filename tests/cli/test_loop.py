"""Time that wraps, and films that join."""
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import COUNTER, fails, frames, img, near, probe, run, shader, streams, write

CLOCK = img("o = vec4(iTime, iTimeDelta, iFrame, 1);")
GREY = img("o = vec4(iTime / 2.55);")
EYE = "#include <gimbal/host.glsl>\n" + img("o = vec4(iEye, 1);")
PRAGMA = "#pragma gimbal loop 2\n"


def levels(path, *args):
    return frames(path, 2, 2, *args)[:, 0, 0, 0].tolist()


def test_time_wraps_while_frames_and_buffers_carry_on():
    assert near(probe(shader(CLOCK), "--loop", 2, "--time", 4.5), [0.5, 1 / 60, 270, 1])
    assert near(probe(shader(CLOCK), "--loop", 0.3, "--fps", 10, "--frame", 3), [0, 0.1, 3, 1])
    assert probe(shader(COUNTER), "--loop", 1, "--fps", 4, "--frame", 9)[0] == 10


def test_the_option_beats_the_pragma():
    path = shader(PRAGMA + CLOCK)
    assert near(probe(path, "--time", 5)[0], 1)
    assert near(probe(path, "--time", 5, "--loop", 3)[0], 2)
    assert near(probe(path, "--time", 5, "--loop", 0)[0], 5)


def test_a_loop_may_be_stated_in_a_buffer_and_the_image_pass_wins():
    write("b.glsl", PRAGMA + CLOCK)
    image = '#iChannel0 "b.glsl"\n' + img("o = texture(iChannel0, p);")
    assert near(probe(shader(image), "--time", 5)[0], 1)
    path = shader("#pragma gimbal loop 3\n" + image)
    assert near(probe(path, "--time", 5)[0], 2)
    assert "b.glsl:1" in run("check", path).stderr


@pytest.mark.parametrize("value", ["", "-1", "soon", "1 2", "1e-9"])
def test_a_bad_loop_is_refused(value):
    fails(1, "s.glsl:2", "check", shader(f"\n#pragma gimbal loop {value}\n" + CLOCK))
    fails(2, "--loop", "probe", shader(CLOCK), "--pixel", "0,0", "--loop", value)


def test_a_bundle_for_shadertoy_says_that_it_has_no_loop():
    assert "the loop is not bundled" in run("bundle", shader(PRAGMA + CLOCK), "-o", "-").stderr


def test_a_film_is_one_loop_long_unless_told_and_a_still_is_a_still():
    path = shader(PRAGMA + GREY)
    assert levels(path, "--fps", 2) == [0, 50, 100, 150]
    assert levels(path, "--fps", 2, "--time", 1.2) == [120, 170, 20, 70]
    assert levels(path, "--fps", 2, "--frames", 6) == [0, 50, 100, 150, 0, 50]
    assert levels(path, "--fps", 2, "--duration", 1) == [0, 50]
    run("render", path, "--size", "2x2", "-o", "still.png")
    run("render", path, "--size", "2x2", "--fps", 2, "-o", "f%d.png")
    assert len(list(Path().glob("f*.png"))) == 4
    fails(
        2, "another job", *f"render {path} --size 2x2 --fps 2 -o f%d.png --resume --loop 3".split()
    )


def test_a_loop_that_is_not_whole_frames_is_spread_evenly():
    path = shader(GREY)
    assert levels(path, "--fps", 2, "--loop", 1.6) == [0, 53, 107]
    assert levels(path, "--fps", 2, "--loop", 1.8, "--frames", 6) == [0, 45, 90, 135, 0, 45]


def test_motion_blur_wraps_too():
    path = shader(img("o = vec4(iTime < 1. ? 1 : 0);"))
    blur = ["--motion-blur", 4, "--shutter", 1]
    assert levels(path, "--loop", 1, "--fps", 2, "--time", 0.4, *blur) == [255, 255]


def test_a_turntable_makes_whole_revolutions():
    turning = [shader(EYE), "--orbit", "0,0,1", "--loop", 4, "--time", 1, "--turntable"]
    assert near(probe(*turning, 20), [1, 0, 0, 1])
    assert near(probe(*turning, -170), [0, 0, -1, 1])


def test_a_path_comes_back_to_its_first_keyframe():
    path = [shader(EYE), "--loop", 4, "--keyframe", "1,0,0,1", "--keyframe", "3,0,0,3"]
    distances = [probe(*path, "--time", time)[2] for time in (3, 3.999, 0, 1)]
    assert near(distances, [3, 2, 2, 1], 0.01)


def test_a_gif_has_each_frame_once_and_repeats():
    run("render", shader(GREY), "--size", "8x8", "--loop", 0.11, "--fps", 25, "-o", "a.gif")
    with Image.open("a.gif") as film:
        assert film.info["loop"] == 0
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(film)] == [40] * 3


def sound(*args):
    write("sound.glsl", "vec2 mainSound(int s, float t) { return vec2(t * .5); }")
    path = shader('#pragma gimbal sound "sound.glsl"\n' + GREY)
    run("render", path, "-o", "a.wav", *args)
    with wave.open("a.wav") as file:
        return np.frombuffer(file.readframes(file.getnframes()), np.int16)[::2] / 16384


def test_sound_wraps_and_is_fitted_to_the_film():
    seconds = np.arange(44100) / 44100
    assert near(sound("--loop", 1), seconds, 1e-3)
    assert near(sound("--loop", 1, "--time", 0.5), np.roll(seconds, 22050), 1e-3)
    assert near(sound("--loop", 1.04, "--fps", 10)[:-1], 1.04 * seconds[:-1], 1e-3)
    run("render", "s.glsl", "-o", "a.mov", "--size", "16x16", "--loop", 1.04, "--fps", 10)
    assert [float(stream["duration"]) for stream in streams("a.mov")] == [1, 1]
