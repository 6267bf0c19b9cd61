"""An expression as a picture, and the pinned pixel's trace."""
import numpy as np
from screen import GREEN, scaled
from support import near, shader, wait_for, write
from weston import SCALE

SIZE = scaled(800, 450)
SIGNED = """\
void mainImage(out vec4 o, vec2 p) {
    o = vec4(0, 1, 0, 1);
    float side = 4. * p.x / iResolution.x - 1.;
    if (p.y < iResolution.y / 2.) return;
    o.w = side;
}
"""
LOOP = """\
void mainImage(out vec4 o, vec2 p) {
    int sum = int(p.x);
    for (int i = 0; i < 3; i++)
        sum += 1000;
PADDING
    int last = int(iMouse.x);
    o = vec4(int(p.x) % 2, 0, sum < 0, 1);
}
"""


def has_signs(view):
    top = view.grab()[SIZE[1] // 3]
    return near(top[0], [48, 144, 255], 2) and near(top[-1], [255, 160, 48], 2)


def test_an_expression_is_ranged_and_follows_its_line_through_saves(window):
    view = window(shader(SIGNED), "--show", "5:side", size=SIZE)
    wait_for(lambda: has_signs(view), "blue and orange")
    for text in ("float, before s.glsl:5", "-0.99", "2.99", "the line did not run"):
        view.reads(text)
    assert len(np.unique(view.grab()[-1, SIZE[0] // 2 :], axis=0)) == 2

    shader("// Moved.\n\n" + SIGNED.replace("o.w = side;", "o.w = side * side;"))
    view.reads("s.glsl:7")
    shader(SIGNED.replace("side", "other"))
    assert "'side'" in view.next("warning")["message"]
    view.shows(GREEN)
    shader(SIGNED)
    wait_for(lambda: has_signs(view), "the expression to come back")
    view.key("y")
    view.shows(GREEN)
    view.key("y")
    wait_for(lambda: has_signs(view), "the expression again")
    view.key("Escape")
    view.shows(GREEN)


def values(view):
    return {line["line"]: line["text"] for line in view.next("pin")["lines"]}


def test_a_click_pins_a_pixel_and_a_drag_still_reaches_the_shader(window):
    view = window(shader(LOOP.replace("PADDING", "\n" * 40)), size=SIZE)
    view.key("i")
    view.click(100, 200)
    traced = values(view)
    assert (traced[2], traced[4], traced[46]) == ("sum = 100", "(3x) sum = 3100", "last = 0")
    view.press("sum += 1000;")
    view.reads("sum = 2100")

    unpin = view.reads("Unpin")
    row = view.grab()[unpin.top + 2 * SCALE, SIZE[0] // 2 + 10 * SCALE : unpin.left]
    assert (row == [255, 0, 0]).all(axis=1).sum() == 6 * 9 * SCALE
    assert not view.find("last = 0")
    view.xdotool("click", "--repeat", 20, "--delay", 20, 5)
    view.reads("last = 0")

    view.drag((50, 300), (120, 300))
    wait_for(lambda: values(view)[46] == "last = 120", "the drag")
    view.resize(*scaled(260, 150))
    view.reads("Unpin")
    view.key("Escape")
    wait_for(lambda: not values(view), "the pin to go")


def test_a_running_buffer_is_traced_in_the_frame_that_it_names(window):
    write(
        "a.glsl",
        '#iChannel0 "self"\nvoid mainImage(out vec4 o, vec2 p) {\n'
        "    int before = int(texelFetch(iChannel0, ivec2(p), 0).x);\n"
        "    o = vec4(before + 1);\n}\n",
    )
    view = window(shader('#iChannel0 "a.glsl"\n' + SIGNED))
    view.key("b", "i")
    view.click(10, 140)
    for _ in range(2):
        pin = view.next("pin")
        assert pin["caveats"] == []
        assert f"before = {pin['frame']}" in [line["text"] for line in pin["lines"]]
