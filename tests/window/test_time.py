"""Loops, recordings with sound, scrubbing and stepping back."""
import numpy as np
from support import ffmpeg, img, near, shader, streams, write

GREY = img("o = vec4(iTime / 2.55);")
# The level of the sound tells its time.
RAMP = "vec2 mainSound(int s, float t) { return vec2(LEVEL); }"
WITH_SOUND = '#pragma gimbal sound "sound.glsl"\n' + GREY


def time_of(view):
    return float(view.view()["--time"])


def film_levels(path):
    raw = ffmpeg("-i", path, "-vf", "scale=1:1", "-f", "rawvideo", "-pix_fmt", "gray", "-")
    return list(raw)


def sound_levels(path, fps):
    """At the middle of each frame."""
    raw = ffmpeg("-i", path, "-af", "pan=mono|c0=c0", "-f", "f32le", "-")
    frames = int(streams(path)[0]["nb_read_frames"])
    return np.frombuffer(raw, np.float32)[((np.arange(frames) + 0.5) * 44100 / fps).astype(int)]


def test_a_recording_is_one_loop_with_its_sound_in_step(window):
    write("sound.glsl", RAMP.replace("LEVEL", "t * .5"))
    view = window(shader(WITH_SOUND), "--loop", 1.04, "--fps", 10, "--mute")
    view.key("v")
    path = view.next("recording")["message"]
    times = np.divide(film_levels(path), 100)
    assert len(times) == 10
    assert near(np.diff(times, append=times[0]) % 1.04, 0.104, 0.03)
    errors = np.abs(2 * sound_levels(path, 10) - (times + 0.052) % 1.04)
    # The sound of one frame may hold the join.
    assert sorted(errors)[-2] < 0.05
    assert near([float(stream["duration"]) for stream in streams(path)], 1, 0.03)


def test_a_recordings_sound_follows_steps_saves_and_rewinds(window):
    view = window(shader(GREY), "--paused", "--fps", 5, "--mute")

    def then_at(key, time):
        view.key(key)
        view.shows([round(100 * time)] * 3)

    view.key("v")
    then_at("period", 0.2)
    write("sound.glsl", RAMP.replace("LEVEL", "t * .5"))
    shader(WITH_SOUND)
    view.next("reload")
    then_at("period", 0.4)
    write("sound.glsl", RAMP.replace("LEVEL", "-t"))
    view.next("reload")
    then_at("period", 0.6)
    then_at("r", 0)
    then_at("period", 0.2)
    view.key("v")
    path = view.next("recording")["message"]
    assert near(film_levels(path), [20, 20, 40, 40, 60, 0, 20], 2)
    assert near(sound_levels(path, 5), [0, 0, 0.25, 0, -0.7, 0, -0.3], 0.02)


def test_an_edit_of_the_pragma_changes_the_loop_unless_there_is_an_option(window):
    for option, times in (([], [1, 0.25]), (["--loop", 3], [2, 2])):
        path = shader("#pragma gimbal loop 2\n" + GREY)
        view = window(path, "--paused", "--time", 5, *option)
        assert time_of(view) == times[0]
        shader("#pragma gimbal loop .75\n" + GREY)
        view.next("reload")
        assert time_of(view) == times[1]
