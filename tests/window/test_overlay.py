"""What the window shows over the picture, and captures without it."""
from pathlib import Path

import numpy as np
from screen import BLUE, GREEN, RED
from support import ffmpeg, img, near, picture, shader, streams, wait_for, write

LARGE = (800, 450)


def covered(view, color=GREEN):
    """Where the screen is not the picture's colour."""
    return (view.grab() != color).any(axis=2)


def test_the_overlay_is_small_and_hides_with_one_key(window):
    view = window(shader(img("o.y = 1.;")), size=LARGE)
    wait_for(lambda: 0 < covered(view).mean() < 0.05, "the bar")
    view.key("h")
    wait_for(lambda: covered(view).mean() > 0.3, "the help")
    view.key("Tab")
    wait_for(lambda: not covered(view).any(), "the bare picture")


def test_errors_show_over_the_last_picture_and_clear(window):
    view = window(shader(img("o.y = 1.;")), size=LARGE)
    shader(img("o = nope;"))
    wait_for(lambda: covered(view)[-60:].mean() > 0.5 and view.color() == GREEN, "the error")
    shader(img("o.z = 1.;"))
    wait_for(lambda: not covered(view, BLUE)[60:].any(), "the error to clear")


def test_controls_set_parameters_and_clicks_do_not_leak(window):
    view = window(
        shader(
            "uniform float k = 0.; // range 0 1 step 0.5\nuniform bool on = false;\n"
            + img("o = vec4(k, on, iMouse.x, 1);")
        ),
        size=LARGE,
    )
    wait_for(lambda: covered(view, [0, 0, 0])[100, 20], "the controls")
    view.click(180, 75)
    view.shows(RED)
    view.click(25, 100)
    view.shows([255, 255, 0])
    view.click(60, 125)
    assert view.next("parameters")["message"] == "--set k=1 --set on=1"
    assert view.view()["--mouse"] == "0,0,0,0"


def test_an_edited_default_wins_over_its_slider(window):
    def source(k, blue):
        controls = f"uniform float k = {k}; // range 0 1 step 0.5\nuniform bool on = false;\n"
        return shader(controls + img(f"o = vec4(k, on, {blue}, 1);"))

    view = window(source(0.0, 0), size=LARGE)
    wait_for(lambda: covered(view, [0, 0, 0])[100, 20], "the controls")
    view.click(180, 75)
    view.click(25, 100)
    view.shows([255, 255, 0])
    source(0.0, 1)
    view.shows([255, 255, 255])
    source(0.2, 1)
    view.shows([51, 255, 255])


def test_keys_and_sliders_do_not_step_a_paused_simulation(window):
    write(
        "b.glsl",
        '#iChannel0 "self"\n#iChannel1 "keyboard"\n'
        + img("o = texture(iChannel0, p) + .2 + texture(iChannel1, vec2(0)).x;"),
    )
    path = shader(
        '#iChannel0 "b.glsl"\nuniform float k = 0.; // range 0 1 step 0.5\nuniform bool on = false;\n'
        + img("o = vec4(k, on, texture(iChannel0, p).x, 1);")
    )
    view = window(path, "--paused", size=LARGE)
    view.shows([0, 0, 51])
    view.xdotool("keydown", "ctrl", "sleep", 0.1, "keyup", "ctrl")
    view.click(180, 75)
    view.shows([255, 0, 51])
    view.key("ctrl+period")
    view.shows([255, 0, 102])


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
    view = window(shader(img("o.y = 1.;\no.x = sqrt(100. - p.x);")))
    view.key("n")
    assert view.next("nan")["origins"][0]["line"] == 2
    view.shows([255, 0, 255])


def test_buffers_cost_and_the_pixel_inspector(window):
    write("b.glsl", img("o.z = 1.;"))
    view = window(
        shader(
            '#iChannel0 "b.glsl"\n'
            + img("for (int i = 0; i < 9; i++) o.y += texture(iChannel0, p).z; gim_print(p);")
        ),
        size=LARGE,
    )
    view.key("u")
    wait_for(lambda: view.grab()[60, -20].tolist() == BLUE, "the thumbnail")
    view.key("u", "b")
    view.shows(BLUE)
    view.key("b", "m")
    view.shows([252, 252, 190])
    view.key("m", "i", "x")
    view.xdotool("mousemove", 300, 200)
    wait_for(lambda: covered(view)[220:270, 320:500].mean() > 0.9, "the pixel's values and print")
    assert covered(view)[-110:, -110:].any()


def test_captures_have_no_overlay_and_overwrite_nothing(window):
    write("s-001.png", "earlier")
    write("s-001.mp4", "earlier")
    view = window(shader(img("o.y = 1.;")), size=LARGE)
    view.key("h", "p")
    assert view.next("screenshot")["message"] == "s-002.png"
    assert picture("s-002.png").shape == (450, 800, 3) and (picture("s-002.png") == GREEN).all()
    view.xdotool("key", "v", "sleep", 0.5, "key", "v")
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
