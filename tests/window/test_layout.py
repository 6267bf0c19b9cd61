"""Where the overlay's parts are, and how its sliders and its colour picker behave."""
import numpy as np
import pytest
from lettering import Box
from screen import GREEN, numbers, scaled
from support import img, near, shader, wait_for, write
from weston import SCALE

TUNED = "uniform float gain = 0.4375; // range 0 0.875\n" + img("o.y = 1. + gain;")


def split(covered, left=0, top=0):
    """The boxes that bare rows and columns divide the covered pixels into."""
    for axis in (1, 0):
        edges = np.flatnonzero(np.diff(covered.any(axis=axis), prepend=False, append=False))
        spans = edges.reshape(-1, 2).tolist()
        if spans == [[0, covered.shape[1 - axis]]]:
            continue
        if axis == 1:
            return [box for a, b in spans for box in split(covered[a:b], left, top + a)]
        return [box for a, b in spans for box in split(covered[:, a:b], left + a, top)]
    return [Box(left, top, covered.shape[1], covered.shape[0])]


def panels(pixels):
    """The rectangles on a plain picture. Two that touched would make one, or none."""
    covered = (pixels != pixels[0, 0]).any(axis=2)

    def is_rectangle(box):
        pixels = box.crop(covered)
        return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]).mean() > 0.8

    large = [box for box in split(covered) if min(box.width, box.height) > 30 * SCALE]
    return list(filter(is_rectangle, large))


@pytest.mark.parametrize("size", [scaled(480, 270), scaled(860, 600)], ids=["small", "large"])
def test_with_everything_on_show_each_part_has_a_place_of_its_own(window, size):
    write("b.glsl", img("o.z = 1.;"))
    source = '#iChannel0 "b.glsl"\n' + TUNED.replace("gain;", "gain * texture(iChannel0, p).z;")
    view = window(shader(source), "--show", "3:gain", size=size)
    view.key("i", "u", "x")
    view.click(size[0] - 20 * SCALE, size[1] * 2 // 5)
    view.next("pin")
    view.park_pointer()
    view.key("k", "h")
    shader(source + "\nmistake")
    view.next("diagnostic")

    # The bar, the controls, the help, the pin, the legend, the error and the thumbnail.
    wait_for(lambda: len(panels(view.grab())) == 7, "seven separate rectangles")
    middles = [view.reads(text).middle for text in ("Collapse", "Parameters", "Drag", "Unpin")]
    boxes = panels(view.grab())
    holders = {box for box in boxes for point in middles if box.holds(*point)}
    assert len(holders) == len(middles)


def test_all_the_help_can_be_reached_in_the_smallest_window(window):
    view = window(shader(TUNED), size=scaled(480, 270))
    view.key("h")
    first = view.reads("Orbit")
    view.scroll_to("Drop a file", first.middle)
    view.reads("Quit")
    assert view.view()["--orbit"] == "30,20,6"


def test_the_controls_start_closed_and_a_knob_leaves_its_number_readable(window):
    view = window(shader(TUNED), size=scaled(800, 450))
    view.reads("Controls")
    assert (view.grab()[45 * SCALE :] == GREEN).all()
    number = view.control("0.4375")
    under = view.grab()[number.top + number.height + SCALE, number.middle[0]]
    assert near(under, [125, 180, 255], 30)


def test_the_colour_picker_opens_within_the_controls_and_sets_the_colour(window):
    source = "uniform vec3 tint = vec3(0, 0.6, 0); // color\n" + img("o.rgb = tint;")
    view = window(shader(source), size=scaled(480, 420))
    label = view.control("tint")
    view.click(label.left - 20 * SCALE, label.middle[1])
    view.reads("0.600")
    assert len(panels(view.grab())) == 2

    # The square under the swatch has the pure hue at its top right.
    view.xdotool("mousemove", label.left - 100 * SCALE, label.top + 60 * SCALE, "mousedown", 1)
    wait_for(lambda: view.color()[0] > 0, "a paler green")
    view.xdotool("mousemove", 470 * SCALE, 0)
    view.shows(GREEN)
    view.xdotool("mouseup", 1)
    assert near(numbers(view.view()["--set"].removeprefix("tint=")), [0, 1, 0], 1e-3)
