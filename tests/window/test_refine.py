"""A still picture becomes a supersampled one."""
import numpy as np
import pytest
from screen import GREEN, scaled
from support import frames, img, picture, shader, wait_for, write

SIZE = (120, 90)
DISC = img("o = vec4(length(p - vec2(60. + iTime * 60., 45) - iMouse.xy * .1) < 30.);")


def shows(view, *options):
    rendered = frames("s.glsl", *SIZE, *options)[0]
    wait_for(lambda: np.array_equal(view.grab(), rendered), f"what render gives with {options}")
    return rendered


def test_a_still_becomes_the_supersampled_render_and_then_rests(window):
    view = window(shader(DISC), "--paused", "--no-overlay", size=SIZE)
    refined = shows(view, "--supersample", 3)
    view.rests()
    view.key("p")
    plain = picture(view.next("screenshot")["message"])
    assert np.array_equal(plain, frames("s.glsl", *SIZE)[0]) and (plain != refined).any()

    view.key("period")
    shows(view, "--supersample", 3, "--frame", 1)
    shader(DISC.replace("30.", "20. + p.x * .1"))
    view.next("reload")
    shows(view, "--supersample", 3, "--frame", 1)

    view.key("n")
    shows(view, "--frame", 1)
    view.key("n")
    shows(view, "--supersample", 3, "--frame", 1)


def test_the_option_chooses_the_samples_and_a_checkbox_turns_them_off(window):
    path = shader(img("o = vec4(fract(p.x) < .3);"))
    view = window(path, "--supersample", 2, size=scaled(640, 480))
    view.shows([188] * 3)
    view.press_control("Time")
    view.press_control("Inspect")
    view.press_control("Refine stills")
    view.shows([0] * 3)


@pytest.mark.parametrize(
    "source, options",
    [
        (DISC, ["--supersample", 1]),
        ('#iChannel0 "b.glsl"\n' + img("o = texture(iChannel0, p / iResolution.xy);"), []),
        (img("if (p.x + p.y < 50.3) discard; o = vec4(1);"), []),
    ],
)
def test_a_picture_is_left_alone_if_told_or_if_it_would_be_spoilt(window, source, options):
    write("b.glsl", DISC)
    view = window(shader(source), "--paused", "--no-overlay", *options, size=SIZE)
    view.next("adjustable")
    view.rests()
    assert np.array_equal(view.grab(), frames("s.glsl", *SIZE)[0])


def test_a_save_does_not_wait_for_a_refinement(window):
    # Only samples away from a pixel's centre do the work, which would take minutes.
    work = "for (float i = 0.; i < abs(fract(p.x) - .5) * 1e5; i++) o = sin(o + p.xyxy);"
    view = window(shader(img(work)), "--no-overlay", "--supersample", 16, size=(400, 300))
    view.next("adjustable")
    before = view.cpu_seconds()
    wait_for(lambda: view.cpu_seconds() > before + 0.5, "the refinement to be under way")
    shader(img("o = vec4(0, 1, 0, 1);"))
    view.next("reload")
    view.shows(GREEN)
    assert not any(event["event"] == "refined" for event in view.seen)
