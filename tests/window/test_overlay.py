"""What the window shows over the picture, and captures without it."""
from pathlib import Path

import numpy as np
import pytest
from screen import BLUE, GREEN, RED, numbers, scaled
from support import COUNTER, ffmpeg, frames, img, near, picture, shader, streams, wait_for, write
from weston import SCALE

LARGE = scaled(800, 450)


def covered(view, color=GREEN):
    """Where the screen is not the picture's colour."""
    return (view.grab() != color).any(axis=2)


def test_the_overlay_is_small_and_hides_with_one_key(window):
    view = window(shader(img("o.y = 1.;")), size=LARGE)
    wait_for(lambda: 0 < covered(view).mean() < 0.05, "the bar")
    view.key("h")
    view.reads("Step one frame")
    view.key("Tab")
    wait_for(lambda: not covered(view).any(), "the bare picture")


def test_errors_show_over_the_last_picture_and_clear(window):
    view = window(shader(img("o.y = 1.;")), size=LARGE)
    shader(img("o = nope;"))
    view.reads("s.glsl:1")
    view.reads("o = nope;")
    assert view.color() == GREEN
    shader(img("o.z = 1.;"))
    wait_for(lambda: not covered(view, BLUE)[60 * SCALE :].any(), "the error to clear")


def controls(gain=0.0):
    return f"uniform float gain = {gain}; // range 0 1 step 0.5\nuniform bool enabled = false;\n"


def test_controls_set_and_reset_parameters_and_clicks_do_not_leak(window):
    view = window(shader(controls() + img("o = vec4(gain, enabled, iMouse.x, 1);")), size=LARGE)
    view.slide_to_end("gain")
    view.shows(RED)
    view.press("enabled")
    view.shows([255, 255, 0])
    view.press("Copy as --set")
    assert view.next("parameters")["message"] == "--set enabled=1 --set gain=1"
    view.press("Reset")
    view.shows([0, 0, 0])
    options = view.view()
    assert options["--mouse"] == "0,0,0,0" and "--set" not in options


def test_an_edited_default_wins_over_its_slider(window):
    def source(gain, blue):
        return shader(controls(gain) + img(f"o = vec4(gain, enabled, {blue}, 1);"))

    view = window(source(0.0, 0), size=LARGE)
    view.slide_to_end("gain")
    view.shows(RED)
    view.press("enabled")
    view.shows([255, 255, 0])
    source(0.0, 1)
    view.shows([255, 255, 255])
    source(0.2, 1)
    view.shows([51, 255, 255])


def simulation(green):
    """Blue counts the frames in tens. It reads the keyboard, so gimbal's keys need Ctrl."""
    write(
        "b.glsl",
        '#iChannel0 "self"\n#iChannel1 "keyboard"\n'
        + img("o = texelFetch(iChannel0, ivec2(0), 0) + 10. + texture(iChannel1, vec2(0)).x;"),
    )
    return shader(
        '#iChannel0 "b.glsl"\nuniform vec3 iEye;\nuniform vec2 u_mouse;\n'
        + controls()
        + img(f"o = vec4(gain, {green}, texelFetch(iChannel0, ivec2(0), 0).x / 255., 1);")
    )


def test_keys_and_sliders_do_not_step_a_paused_simulation(window):
    view = window(simulation("iTime > 0."), "--paused", size=LARGE)
    view.shows([0, 0, 10])
    view.key("a", "space", "ctrl+i", "ctrl+h", "ctrl+h", "ctrl+n", "ctrl+bracketright")
    view.slide_to_end("gain")
    view.shows([255, 0, 10])
    view.press("Reset")
    view.shows([0, 0, 10])
    view.press_control("Time")
    view.press_control("Step")
    view.shows([0, 255, 20])


def test_the_camera_moves_without_stepping_a_paused_simulation(window):
    view = window(simulation("length(iEye.xz) / 10."), "--paused", "--orbit=0,0,4", size=LARGE)
    view.shows([0, 102, 10])
    view.xdotool("mousemove", *scaled(600, 300), "click", 4)
    view.shows([0, 92, 10])
    view.key("ctrl+5")
    view.shows([0, 0, 10])
    view.press_control("Camera")
    view.press_control("Home")
    view.shows([0, 102, 10])
    view.key("ctrl+t", "ctrl+o", "ctrl+g")
    view.xdotool("keydown", "s")
    view.shows([0, 255, 10])
    view.xdotool("keyup", "s")
    assert numbers(view.view("ctrl+c")["--time"]) == [0]


def test_of_all_else_only_painting_steps_a_paused_simulation(window):
    view = window(simulation("u_mouse.x > 50."), "--paused", "--no-overlay")
    view.xdotool("mousemove", 10, 10)
    view.shows([0, 0, 10])
    view.xdotool("mousemove", 90, 10)
    view.shows([0, 255, 10])
    view.resize(400, 200)
    view.shows([0, 255, 10])
    simulation(".2")
    view.shows([0, 51, 10])
    view.xdotool("mousedown", 1)
    view.shows([0, 51, 20])
    view.xdotool("mouseup", 1)
    view.shows([0, 51, 30])


@pytest.mark.parametrize("start", ["--time=6.81", "--frame=300"])
def test_a_simulation_catches_up_to_the_frame_that_render_gives(window, start):
    write("b.glsl", COUNTER.replace("+ 1.", "+ vec4(1, iTime, iTimeDelta * p.x, 0)"))
    path = shader(
        '#iChannel0 "b.glsl"\n'
        + img("o = fract((texelFetch(iChannel0, ivec2(p), 0) + float(iFrame)) / 97.);")
    )
    view = window(path, "--paused", "--no-overlay", start, size=(64, 48))
    rendered = frames(path, 64, 48, start)[0]
    wait_for(lambda: np.array_equal(view.grab(), rendered), "the frame that render gives")


def test_catching_up_can_be_given_up_by_a_rewind_or_by_quitting(window):
    arguments = (shader(COUNTER.replace("+ 1.", "+ .2")), "--paused", "--frame=999999999")
    view = window(*arguments, size=scaled(400, 300))
    view.reads("Catching up")
    view.key("r")
    view.shows([51] * 3)
    view.close()

    view = window(*arguments)
    view.key("ctrl+q")
    assert view.process.wait(60) == 0


def test_the_frame_count_starts_at_the_starting_time(window):
    view = window(shader(img("o.xy = vec2(iFrame == 408, iFrame == 0);")), "--paused", "--time=6.8")
    view.shows(RED)
    view.key("r")
    view.shows(GREEN)


def test_pause_step_speed_and_rewind(window):
    view = window(shader(img("o += iTime;")), "--paused", "--fps", 4)
    view.key("period")
    view.shows([64] * 3)
    view.key("bracketright", "period")
    view.shows([191] * 3)
    view.key("r")
    view.shows([0] * 3)
    view.key("space")
    view.shows([255] * 3)


def test_nan_is_marked_and_traced_to_its_line(window):
    view = window(shader(img("o.y = 1.;\no.x = sqrt(100. - p.x);")), size=scaled(400, 300))
    view.key("n")
    assert view.next("nan")["origins"][0]["line"] == 2
    view.shows([255, 0, 255])
    view.reads("s.glsl:2")
    view.reads("makes NaN")


def test_thumbnails_buffers_cost_and_axes(window):
    write("b.glsl", img("o.z = 1.;"))
    view = window(
        shader(
            '#iChannel0 "b.glsl"\n'
            + img("for (int i = 0; i < 9; i++) o.y += texture(iChannel0, p).z;")
        ),
        size=LARGE,
    )
    view.key("u")
    wait_for(lambda: view.grab()[60 * SCALE, -20 * SCALE].tolist() == BLUE, "the thumbnail")
    view.key("u", "b")
    view.shows(BLUE)
    view.reads("Showing b")
    view.key("b", "m")
    view.shows([252, 252, 190])
    view.key("m", "x")
    wait_for(
        lambda: view.color() == GREEN and covered(view)[-110 * SCALE :, -110 * SCALE :].any(),
        "the axes",
    )


def test_the_inspector_gives_the_pixel_its_value_and_its_prints(window):
    write("b.glsl", img("o = vec4(p.yx, 7, 8);"))
    source = img("o = vec4(-2.5, 1, p.x, 0) * texture(iChannel0, p).w / 8.;\ngim_print(p);")
    view = window(shader('#iChannel0 "b.glsl"\n' + source), size=scaled(640, 360))
    view.key("i")
    view.xdotool("mousemove", 300, view.size[1] - 160)
    view.reads("300,159")
    view.reads("vec4(-2.5, 1.0, 300.5, 0.0)")
    view.reads("line 3: p = vec2(300.5, 159.5)")
    assert not view.find("300,158")
    view.key("b")
    view.reads("vec4(159.5, 300.5, 7.0, 8.0)")


def test_captures_have_no_overlay_and_overwrite_nothing(window):
    write("s-001.png", "earlier")
    write("s-001.mp4", "earlier")
    view = window(shader(img("o.y = 1.;")), size=LARGE)
    view.key("h", "p")
    assert view.next("screenshot")["message"] == "s-002.png"
    assert picture("s-002.png").shape == (*LARGE[::-1], 3) and (picture("s-002.png") == GREEN).all()
    view.key("h", "v")
    view.reads("Recording")
    view.key("v")
    assert (
        view.next("recording")["message"] == "s-002.mp4"
        and int(streams("s-002.mp4")[0]["nb_read_frames"]) > 0
    )
    first = np.frombuffer(
        ffmpeg("-i", "s-002.mp4", "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"),
        np.uint8,
    )
    assert near(first.reshape(-1, 3), GREEN, 4)
    assert Path("s-001.png").read_text() == Path("s-001.mp4").read_text() == "earlier"


def test_every_error_of_a_save_is_shown_with_its_advice(window):
    view = window(shader(img("o = vec4(0);")), size=scaled(640, 480))
    shader(img("\no = frac(o);\no.x = lenght(p);"))
    assert [view.next("diagnostic")["line"] for _ in range(2)] == [2, 3]
    view.reads("'fract'")
    view.reads("'length'?")
