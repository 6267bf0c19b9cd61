"""The camera's numbers and its path, edited in the controls."""
import shlex

import numpy as np
from screen import scaled
from support import frames, img, near, picture, shader, wait_for
from test_input import assert_replays

SIZE = scaled(860, 640)
# Red and green are the eye's place, and blue is the time.
EYE = "uniform vec3 iEye;\n" + img("o = vec4(iEye.xz / 10., iTime * 4., 1);")


def open_camera(window, *options):
    view = window(shader(EYE), "--paused", "--fps=20", "--orbit=0,0,4", *options, size=SIZE)
    speed = view.control("speed")
    view.press("Time")
    wait_for(lambda: view.reads("Camera").top < speed.top, "the time's section to close")
    view.press("Camera")
    view.reads("Add keyframe")
    return view


def options(view):
    view.key("c")
    return view.next("view")["message"]


def comes_to_have(view, text):
    return wait_for(lambda: text in options(view) + " ", f"the options '{text}'")


def keyframes(view):
    words = options(view).split()
    return [value for name, value in zip(words, words[1:]) if name == "--keyframe"]


def test_angles_distance_target_and_field_of_view_are_edited_and_recorded(window):
    view = open_camera(window, "--record-events=e.txt")
    view.type_into("yaw", 90)
    comes_to_have(view, "--orbit 90,0,4 ")
    view.type_into("distance", 6)
    comes_to_have(view, "--orbit 90,0,6 ")
    view.type_into("target", 2)
    comes_to_have(view, "--target 2,0,0 ")
    view.type_into("elevation", 100)
    comes_to_have(view, "--orbit 90,90,6 ")
    view.slide_to_end("field of view")
    comes_to_have(view, "--fov 179 ")
    view.slide_to_end("roll")
    comes_to_have(view, "--orbit 90,90,6 --target 2,0,0 --roll 180 ")
    view.key("period")
    view.shows([51, 0, 51])
    assert_replays(view, SIZE)


def test_a_path_is_made_with_a_key_and_printed_as_the_options_that_render_it(window):
    view = window(shader(EYE), "--paused", "--fps=20", "--orbit=0,0,4", "--no-overlay")
    view.key("j")
    assert view.next("note")["message"] == "added the keyframe at 0.00 s"
    for blue in (51, 102):
        view.key("period")
        view.shows([0, 102, blue])
    view.key("j", "3", "j")
    assert view.next("note")["message"] == "added the keyframe at 0.10 s"
    assert view.next("note")["message"] == "replaced the keyframe at 0.10 s"
    view.shows([102, 0, 102])
    assert keyframes(view) == ["0,0,0,4,0,0,0", "0.1,90,0,4,0,0,0"]

    view.key("r")
    view.shows([0, 102, 0])
    view.key("period")
    view.shows([72, 72, 51])
    printed = shlex.split(options(view))[2:]
    film = frames("s.glsl", 200, 150, *printed, "--fps=20", "--frames=2")
    assert near(film[:, 0, 0], [[72, 72, 51], [102, 0, 102]], 1)

    view.key("3")
    wait_for(lambda: view.color() == [102, 0, 51], "the end of the move")
    view.key("p")
    saved = picture(view.next("screenshot")["message"])
    printed = shlex.split(options(view))[2:]
    assert printed.count("--keyframe") == 2
    assert np.array_equal(frames("s.glsl", 200, 150, *printed)[0], saved)


def test_keyframes_are_listed_shown_replaced_and_removed(window):
    view = open_camera(window, "--keyframe=0.15,90,0,8", "--camera-path=leave")
    view.shows([0, 102, 0])
    view.press("Replace")
    wait_for(lambda: keyframes(view) == ["0.15,0,0,4,0,0,0"], "the replacement")
    view.key("3")
    view.shows([102, 0, 0])
    view.press("0.15 s")
    view.shows([0, 102, 153])
    view.press("Remove")
    wait_for(lambda: not keyframes(view), "the removal")
    view.shows([0, 102, 153])
    view.press("Add keyframe")
    wait_for(lambda: keyframes(view) == ["0.15,0,0,4,0,0,0"], "the new keyframe")


def test_a_path_is_played_and_left_again(window):
    view = open_camera(window, "--keyframe=5,0,0,8", "--keyframe=5.2,90,0,8", "--camera-path=leave")
    view.press("Play path")
    view.shows([204, 0, 255])
    view.press("Follow")
    comes_to_have(view, "--camera-path leave ")
    view.key("space", "r")
    view.shows([204, 0, 0])
    view.press("Follow")
    view.shows([0, 204, 0])


def test_a_keyframe_starts_main_vr_and_a_flat_picture_takes_none(window):
    view = window(shader(img("o.y = 1.;")), "--paused", "--no-overlay")
    view.key("j")
    assert "does not read the camera" in view.next("note")["message"]
    shader(img("o.z = 1.;") + "\nvoid mainVR(out vec4 o, vec2 p, vec3 eye, vec3 ray) { o.x = 1.; }")
    view.shows([0, 0, 255])
    view.key("j")
    view.shows([255, 0, 0])
    assert len(keyframes(view)) == 1
