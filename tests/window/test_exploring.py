"""The wheel, double clicks and Z in the real window: surfaces, mainVR and flat pictures."""
import itertools
import shlex
from pathlib import Path

import numpy as np
from screen import BLUE, GREEN, RED, numbers
from support import COUNTER, frames, img, near, picture, shader, wait_for, write

# A unit ball about (2, 0, 0). From 0,0,4 at 90 degrees its middle is a quarter of a height right.
BALL = "#include <gimbal/all.glsl>\n" + img(
    "gim_hit h = gim_ray_sphere(gim_camera_ray(p), vec3(2, 0, 0), 1.);"
    "if (h.hit) gim_report_depth(h.t); o = vec4(h.hit, 0, fract(h.t), 1);"
)
FRONT = ["--orbit=0,0,4", "--fov=90"]
NEAREST = np.array([2, 0, 0]) + np.array([-2, 0, 4]) / np.hypot(2, 4)


def camera(view):
    """The eye and the target."""
    options = view.view()
    yaw, elevation, distance = numbers(options["--orbit"])
    yaw, elevation = np.radians([yaw, elevation])
    back = [np.sin(yaw) * np.cos(elevation), np.sin(elevation), np.cos(yaw) * np.cos(elevation)]
    target = np.array(numbers(options["--target"]))
    return target + distance * np.array(back), target


def screenshot(view):
    view.key("p")
    return picture(view.next("screenshot")["message"])


def assert_options_reproduce(view):
    options = itertools.chain(*view.view().items())
    assert np.array_equal(frames("s.glsl", 200, 150, *options)[0], screenshot(view))


def test_the_wheel_a_double_click_and_z_find_the_surface_and_replay(window):
    view = window(shader(BALL), *FRONT, "--record-events=e.txt")
    view.xdotool("mousemove", 137, 75, "click", "--repeat", 3, "--delay", 1, 4)
    eye = NEAREST + 0.9**3 * (np.array([0, 0, 4]) - NEAREST)
    wait_for(lambda: near(camera(view)[0], eye, 0.02), "the zoom")
    view.xdotool("click", "--repeat", 2, "--delay", 1, 1)
    wait_for(lambda: near(camera(view)[1], NEAREST, 0.04), "the new target")
    assert near(camera(view)[0], eye, 0.02)
    view.key("z")
    wait_for(lambda: near(camera(view)[1], [2, 0, 0], 0.25), "the framing")

    view.key("space")
    saved = screenshot(view)
    view.close()
    lines = Path("e.txt").read_text().splitlines()
    assert {"zoom", "pivot", "fit"} <= {line.split()[1] for line in lines}
    options = shlex.split(lines[0].removeprefix("# Replay with"))[2:]
    last = int(options.pop()) - 1
    replayed = frames("s.glsl", 200, 150, *options[:-1], "--events=e.txt", "--frame", last)
    assert np.array_equal(replayed[0], saved)


def test_a_buffer_can_report_the_depth(window):
    write("b.glsl", BALL)
    view = window(shader('#iChannel0 "b.glsl"\n' + img("o = texture(iChannel0, p);")), *FRONT)
    view.xdotool("mousemove", 137, 75, "click", "--repeat", 2, "--delay", 1, 1)
    wait_for(lambda: near(camera(view)[1], NEAREST, 0.04), "the new target")


def test_main_vr_takes_over_and_gives_back(window):
    view = window(
        shader(
            img("o = vec4(iMouse.x == 0., iMouse.x > 0., 0, 1);")
            + "void mainVR(out vec4 o, vec2 p, vec3 a, vec3 d) "
            + "{ o = vec4(abs(d.x) > .8, 0, 1, 1); }"
        )
    )
    view.shows(RED)
    view.drag((100, 75), (25, 75))
    view.shows(GREEN)
    assert_options_reproduce(view)
    view.xdotool("click", 4)
    view.shows(BLUE)
    assert near(camera(view)[0], [0, 0, -0.3])
    view.drag((100, 75), (170, 75))
    view.shows([255, 0, 255])
    assert_options_reproduce(view)
    view.key("0")
    view.shows(GREEN)


def test_a_flat_picture_is_magnified_about_the_pointer_and_panned(window):
    view = window(shader(img("o = vec4(p.x, iMouse.x, fract(p.y) * 255., 255) / 255.;")))
    view.xdotool("mousemove", 50, 75, "click", "--repeat", 2, 4)
    assert near(numbers(view.view()["--magnify"]), [1.5625, 0.41, 0.5])
    view.drag((100, 75), (125, 75), button=3)
    options = view.view()
    assert near(numbers(options["--magnify"]), [1.5625, 0.33, 0.5])
    assert options["--mouse"] == "0,0,0,0"
    view.drag((100, 75), (150, 75))
    wait_for(lambda: view.color()[:2] == [98, 98], "iMouse to be the pixel under the pointer")
    assert_options_reproduce(view)
    view.key("0")
    assert "--magnify" not in view.view()


def test_a_picture_with_history_says_that_it_cannot_be_magnified(window):
    view = window(shader(COUNTER))
    view.xdotool("mousemove", 50, 75, "click", 4)
    assert "cannot be magnified" in view.next("note")["message"]
    assert "--magnify" not in view.view()
