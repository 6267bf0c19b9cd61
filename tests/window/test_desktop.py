"""The window among others: its name, its size on a dense screen, hiding, and keyboard layouts."""
import contextlib
import os
import subprocess
import time

import numpy as np
import pytest
import Xlib.display
from PIL import ImageGrab
from screen import BLUE, GREEN, RED, numbers, scaled
from support import frames, img, near, picture, shader, wait_for, write
from weston import IS_WAYLAND, SCALE, SCREEN, drag_with_super


def test_the_window_has_an_app_id(window, display):
    view = window(shader(img("o.x = 1.;")), env={"WAYLAND_DEBUG": "client"})
    if IS_WAYLAND:
        assert '.set_app_id("gimbal")' in view.stderr()
        return
    with contextlib.closing(Xlib.display.Display(display)) as server:
        assert server.create_resource_object("window", int(view.id)).get_wm_class()[1] == "gimbal"


def test_the_size_is_in_pixels_from_the_first_frame(window):
    first_size = "iFrame == 0 ? iResolution.xyxy : texelFetch(iChannel0, ivec2(0), 0)"
    write("b.glsl", '#iChannel0 "self"\n' + img(f"o = {first_size};"))
    path = shader(
        '#iChannel0 "b.glsl"\n'
        + img("o.xy = texelFetch(iChannel0, ivec2(0), 0).xy; o.z = p.x + p.y - 1.; o /= 255.;")
    )
    view = window(path, "--supersample=1", size=(250, 170))
    rendered = frames(path, 250, 170)[0]
    assert rendered[-1, 7].tolist() == [250, 170, 7]
    wait_for(lambda: np.array_equal(view.grab(), rendered), "the picture that render gives")
    view.key("p")
    assert np.array_equal(picture(view.next("screenshot")["message"]), rendered)


def test_the_pointer_is_on_the_pixel_under_it(window):
    view = window(shader(img("o.y = float(floor(p) == iMouse.xy - vec2(0, 1));")))
    for x, y in [(31, 41), (60, 20)]:
        view.click(x, y)
        wait_for(lambda: np.argwhere(view.grab()[..., 1]).tolist() == [[y, x]], "the one pixel")


def test_the_bar_has_the_size_that_the_scale_asks_for(window):
    view = window(shader(img("o.y = 1.;")), size=scaled(480, 270))
    view.reads("still")
    rows = (view.grab() != GREEN).any(axis=(1, 2)).sum()
    assert near(rows / SCALE, 33, 1)


def test_a_window_keeps_its_size_and_overlay_through_a_denser_screen(window, display):
    width, height = scaled(480, 270)
    source = img(f"o.yz = vec2(iResolution.x == {width}., iResolution.x == {2 * width}.);")
    view = window(shader(source), size=(width, height))
    bar = view.reads("still")
    distance = SCREEN[0] - width + 100
    drag_with_super(view.xdotool, 1, (10, 200), (distance, 0))
    wait_for(
        lambda: ImageGrab.grab(xdisplay=display).getpixel((distance + 10, 200)) == tuple(BLUE),
        "the higher density",
    )
    drag_with_super(view.xdotool, 1, (distance + 10, 200), (-distance, 0))
    view.shows(GREEN)
    assert view.reads("still") == bar


def moving(color):
    """Its frames cost enough for a busy window to be told from one at rest."""
    return shader(
        img(
            "vec4 x = vec4(iTime); for (int i = 0; i < 30; i++) x = sin(x.yzwx + p.xyyx);"
            " o = vec4({}, {}, {}, 255) / 255. + x * 1e-9;".format(*color)
        )
    )


def test_a_hidden_window_rests_reloads_and_comes_back(window):
    view = window(moving(RED))
    with view.hidden():
        view.rests()
        for color in [BLUE, GREEN] * 4:
            moving(color)
            assert view.next("reload")["ok"]
        shader("nonsense")
        assert not view.next("reload")["ok"]
        moving(BLUE)
        assert view.next("reload")["ok"]
        view.rests()
    view.shows(BLUE)


def test_a_hidden_window_quits(window):
    view = window(moving(RED))
    with view.hidden():
        view.rests()
        view.close()


def test_the_time_spent_hidden_is_not_one_long_frame(window):
    longest = "max(iTimeDelta, texelFetch(iChannel0, ivec2(0), 0).x)"
    view = window(shader('#iChannel0 "self"\n' + img(f"o.x = {longest}; o.y = iMouse.x;")))
    with view.hidden():
        time.sleep(2)
    wait_for(lambda: view.color()[1:] == [0, 0], "the window")
    view.click(50, 50)
    wait_for(lambda: view.color()[1] == 255, "a frame")
    assert view.color()[0] < 255


def test_frames_come_no_faster_than_the_display_shows_them(window):
    view = window(shader(img("o.x = fract(iTime);")), "--stats")
    # A display that does not hold back the swap is taken to be a little faster than 60 Hz.
    assert 0 < max(view.next("rate")["fps"] for _ in range(3)) < 65


# X's numbers for the keys that have these names on a US keyboard.
PLACES = {"1": 10, "q": 24, "w": 25, "e": 26, "y": 29, "i": 31, "[": 34, "]": 35, "a": 38, "s": 39}
PLACES |= {"g": 42, ";": 47, "z": 52, "c": 54, "m": 58, ".": 60, "/": 61, "u": 30, "control": 37}


@pytest.fixture
def layout(display):
    def choose(name, variant=""):
        env = {**os.environ, "DISPLAY": display}
        # The server gives xdotool's keyboard a layout of its own until that has typed once.
        subprocess.run(["xdotool", "key", "shift"], env=env, check=True)
        subprocess.run(["setxkbmap", "-layout", name, "-variant", variant], env=env, check=True)

    yield choose
    choose("us")


HELD_CODE = '#iChannel0 "keyboard"\n' + img(
    "o.y = 1.; for (int i = 0; i < 256; i++)"
    " o.x += texelFetch(iChannel0, ivec2(i, 0), 0).x * float(i) / 255.;"
)


def assert_sends(view, place, code):
    view.xdotool("keydown", PLACES[place])
    try:
        wait_for(lambda: view.color() == [code, 255, 0], f"the code {code} for {place}")
    finally:
        view.xdotool("keyup", PLACES[place])
    view.shows(GREEN)


def test_a_shader_gets_the_codes_that_a_browser_gives_in_each_layout(window, layout):
    """The codes are those of Chromium on X11."""
    view = window(shader(HELD_CODE))
    for names, codes in [
        (["us"], {"q": 81, ";": 186, "1": 49, "[": 219}),
        (["fr"], {"q": 65, "w": 90, "a": 81, "z": 87, ";": 77, "m": 188, "1": 49}),
        (["de"], {"y": 90, "z": 89, "/": 189}),
        (["us", "dvorak"], {"q": 222, "e": 190, "s": 79, "/": 90}),
        (["ru"], {"q": 81, "s": 83, ".": 190, "/": 191}),
    ]:
        layout(*names)
        for place, code in codes.items():
            assert_sends(view, place, code)


def test_gimbals_keys_follow_the_layout(window, layout):
    layout("fr")
    view = window(shader(img("o += iTime;")), "--paused", "--fps=4", size=scaled(800, 560))
    view.key(PLACES["."])
    view.shows([64] * 3)
    view.key(PLACES["]"], PLACES["."])
    view.shows([191] * 3)
    view.key("h")
    view.reads("Fly with Z Q S D, A E")
    view.xdotool("keydown", PLACES["control"], "key", PLACES["a"], "keyup", PLACES["control"])
    assert view.process.wait(60) == 0


@pytest.mark.parametrize("names, fly, copy", [(["fr"], "g", "c"), (["us", "dvorak"], "u", "i")])
def test_flying_goes_by_the_keys_places(window, layout, names, fly, copy):
    """On AZERTY the key at Z's place types W. On Dvorak the one at S's types O, a command."""
    layout(*names)
    view = window(shader(img("o.x = fract(iTime);")), "--orbit=0,0,4")

    def depth():
        return numbers(view.view(PLACES[copy])["--target"])[2]

    view.key(PLACES[fly])
    view.xdotool("keydown", PLACES["z"], "keydown", PLACES["s"])
    wait_for(lambda: depth() > 0, "a flight backwards")
    view.xdotool("keyup", PLACES["z"], "keyup", PLACES["s"], "keydown", PLACES["w"])
    wait_for(lambda: depth() < 0, "a flight forwards")
    view.xdotool("keyup", PLACES["w"])
    assert view.view(PLACES[copy]).get("--projection") != "orthographic"
