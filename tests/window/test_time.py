"""Loops, recordings with sound, scrubbing and stepping back."""
import numpy as np
from screen import scaled
from support import COUNTER, ffmpeg, frames, img, near, picture, shader, streams, wait_for, write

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
    count = int(streams(path)[0]["nb_read_frames"])
    return np.frombuffer(raw, np.float32)[((np.arange(count) + 0.5) * 44100 / fps).astype(int)]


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
        view.close()


# Its picture tells every frame's time, step, pointer and parameter so far, and is never refined.
TRAIL = '#iChannel0 "self"\nuniform float gain = .1; // range 0 1\n' + img(
    "vec4 mark = vec4(gain + iMouse.x * .001, iTimeDelta * 7., iTime, 0) * (1. + p.x * .01);"
    "o = fract(texelFetch(iChannel0, ivec2(p), 0) + mark);"
)
ROOMY = scaled(640, 480)


def screenshot(view):
    view.key("p")
    return picture(view.next("screenshot")["message"])


def open_time_controls(view):
    view.open_controls()
    if view.find("Parameters") and not view.find("Rewind"):
        view.press_control("Time")


def drag_time(view, *shares):
    """Drags the time slider through these parts of its length."""
    box = view.control("time")
    end = box.left - box.height // 2
    start = view.control("Back").left
    places = [("mousemove", round(start + s * (end - start)), box.middle[1]) for s in shares]
    moves = [word for place in places[1:] for word in (*place, "sleep", 0.2)]
    view.xdotool(*places[0], "sleep", 0.1, "mousedown", 1, "sleep", 0.2, *moves, "mouseup", 1)


def test_stepping_back_without_state_wraps_in_a_loop(window):
    view = window(shader(GREY), "--paused", "--fps", 4, "--loop", 2, "--time", 0.5, size=ROOMY)
    view.press_control("Back")
    view.shows([25] * 3)
    view.key("comma", "comma")
    view.shows([175] * 3)
    view.key("period")
    view.shows([0] * 3)


def test_stepping_back_gives_frames_as_they_were_first_drawn(window):
    view = window(shader(TRAIL), "--stats", "--no-overlay")
    wait_for(lambda: view.next("rate")["frame"] > 35, "frames past a checkpoint")
    view.drag((20, 80), (90, 100))
    view.key("space")
    pictures = {time_of(view): screenshot(view)}
    for _ in range(2):
        view.key("period")
        wait_for(lambda: time_of(view) not in pictures, "the step")
        pictures[time_of(view)] = screenshot(view)
    times = list(pictures)

    def arrives_at(time):
        wait_for(lambda: time_of(view) == time, "the frame")
        assert np.array_equal(screenshot(view), pictures[time])

    view.key("comma")
    arrives_at(times[1])
    view.key(*["comma"] * 34, *["period"] * 33)
    arrives_at(times[0])
    view.key("period", "period")
    arrives_at(times[2])

    shader(TRAIL.replace("fract(", "fract(-"))
    view.next("reload")
    view.key("comma")
    assert "cannot step back" in view.next("warning")["message"]
    assert np.array_equal(screenshot(view), pictures[times[2]])


def test_the_slider_scrubs_a_simulation_both_ways_and_replays_its_parameter(window):
    path, options = shader(TRAIL), ["--fps", 10, "--loop", 5]
    view = window(path, *options, "--paused", size=ROOMY)
    open_time_controls(view)

    def matches_render():
        # A screenshot waits for the scrub to arrive.
        saved = screenshot(view)
        frame = round(10 * time_of(view))
        rendered = frames(path, *ROOMY, *options, "--frame", frame)[0]
        # Green has the length of frame 0, which is a sixtieth of a second in a window.
        assert np.array_equal(saved[..., [0, 2]], rendered[..., [0, 2]])
        return frame

    drag_time(view, 0.2, 0.8)
    assert 35 <= matches_render() <= 45
    view.slide_to_end("gain")
    wait_for(lambda: view.view().get("--set") == "gain=1", "the parameter")
    drag_time(view, 0.1, 0.4)
    assert 15 <= matches_render() <= 25
    assert view.view()["--set"] == "gain=1"


def test_a_scrub_to_before_a_save_runs_the_new_code_from_the_start(window):
    path = shader(COUNTER)
    view = window(path, "--paused", "--fps", 10, "--loop", 5, "--frame", 40, size=ROOMY)
    wait_for(lambda: time_of(view) == 4, "the frames before the first")
    shader(COUNTER.replace("+ 1.", "+ vec4(1. / 255.)"))
    view.next("reload")
    drag_time(view, 0.5)
    count = screenshot(view)[0, 0, 0]
    assert count == round(10 * time_of(view)) + 1 and 20 <= count <= 30


def test_replayed_events_are_scrubbed_and_stepped_back(window):
    write("e.txt", "0 set level=.2\n20 set level=.6\n21 set level=1")
    path = shader("uniform float level;\n" + img("o = vec4(level);"))
    view = window(path, "--paused", "--events", "e.txt", "--fps", 11, "--loop", 2, size=ROOMY)
    open_time_controls(view)
    view.slide_to_end("time")
    view.shows([255] * 3)
    view.key("comma")
    view.shows([153] * 3)
    view.key("comma")
    view.shows([51] * 3)


def test_the_loop_slider_sets_the_loop_that_the_time_wraps_at(window):
    view = window(shader(GREY), "--paused", "--time", 61, size=ROOMY)
    view.slide_to_end("loop")
    wait_for(lambda: 1 <= time_of(view) < 5, "the time to wrap")


def test_a_loop_wraps_as_it_plays_and_the_frames_count_on(window):
    view = window(shader(GREY), "--loop", 0.3, "--stats")
    reports = [view.next("rate") for _ in range(3)]
    assert all(0 <= report["time"] < 0.3 for report in reports)
    assert reports[0]["frame"] < reports[1]["frame"] < reports[2]["frame"]
