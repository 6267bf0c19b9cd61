"""The window during frames that take very long, and after a reset of the GPU."""
import os
import re
from pathlib import Path

from screen import BLUE, GREEN, RED, scaled
from spy import RESETS_THE_DEVICE, SPY, reset_device
from support import COUNTER, img, picture, shader, wait_for, write

SIZE = scaled(640, 360)
# Each pixel has 60,000 turns of 16 sines, which is minutes for the frame on a software renderer.
CHURN = "for (int i = 0; i < 60000 + iFrame / 9999; i++) {" + "o = sin(o + p.xyxy);" * 4 + "}"
SLOW = img(CHURN + "o = vec4(0, 0, 1, 1) + o * 1e-9;")


def flat(color):
    return img("o = vec4({}, {}, {}, 255) / 255.;".format(*color))


def save(source):
    os.replace(write("new", source), "s.glsl")


def start_slow_frame(window, source=SLOW):
    view = window(shader(flat(GREEN)), size=SIZE)
    save(source)
    view.reads("Drawing")
    return view


def test_the_overlay_answers_during_a_slow_frame_and_the_window_can_quit(window):
    view = start_slow_frame(window)
    view.press("Controls")
    view.reads("Full screen")
    assert "--orbit" in view.view()
    view.reads("Drawing")


def test_a_save_abandons_a_slow_frame(window):
    view = start_slow_frame(window)
    save(img("o = nope;"))
    assert "nope" in view.next("diagnostic")["message"]
    view.reads("undeclared")
    save(flat(RED))
    view.shows(RED)


def test_an_abandoned_frame_leaves_a_simulation_as_it_was(window):
    write("counter.glsl", COUNTER)
    head = '#iChannel0 "counter.glsl"\n'
    # Green while the buffer has been through each frame once.
    check = "o = vec4(0, texelFetch(iChannel0, ivec2(0), 0).x == float(iFrame + 1), 0, 1);"
    view = window(shader(head + img(f"if (iFrame == 1) {CHURN} o.a += 1.;")), "--paused", size=SIZE)
    view.key("period")
    view.reads("Drawing")
    save(head + img(check))
    view.shows(GREEN)
    assert float(view.view()["--time"]) > 0


def test_a_screenshot_that_is_asked_for_during_a_slow_frame_waits_for_a_whole_one(window):
    view = start_slow_frame(window)
    view.key("p")
    view.view()
    save(flat(RED))
    assert (picture(view.next("screenshot")["message"])[..., :3] == RED).all()


def test_fences_stand_between_a_draw_and_its_copy_to_the_screen(window):
    view = window(shader(img("o = vec4(fract(iTime));")), "--no-overlay", env=SPY)
    wait_for(lambda: Path("fences").read_text().count("copy") > 10, "some frames")
    view.close()
    calls = " ".join(Path("fences").read_text().split())
    gaps = re.findall(r"(?=(?:draw((?: fence| wait)*) copy|copy((?: fence| wait)*) draw))", calls)
    assert len(gaps) > 10 and all("fence wait" in before + after for before, after in gaps)


def recovers(view, kind):
    assert "was reset" in view.next(kind)["message"]
    view.focus()


def test_after_a_reset_the_window_carries_on_as_it_was(window):
    source = img("o = vec4(0, 1, 0, fract(iTime));")
    view = window(shader(source), "--orbit=10,20,3", env=SPY)
    view.resize(300, 200)
    view.xdotool("mousemove", 200, 100, "click", 4)
    before = view.view()
    reset_device()
    recovers(view, "warning")
    view.shows(GREEN)
    after = view.view()
    assert (after["--orbit"], after["--size"]) == (before["--orbit"], "300x200")
    assert float(after["--time"]) > float(before["--time"])
    save(flat(RED))
    view.shows(RED)


def test_a_pinned_pixel_is_traced_again_after_a_reset(window):
    view = window(shader(img("o = vec4(0, 1, 0, fract(iTime));")), env=SPY)
    view.key("i")
    view.click(20, 20)
    assert view.next("pin")["lines"]
    reset_device()
    recovers(view, "warning")
    wait_for(lambda: view.next("pin")["lines"], "another trace")


def test_a_save_that_resets_the_device_is_not_tried_again(window):
    view = window(shader(flat(GREEN)), env=SPY, size=SIZE)
    save(RESETS_THE_DEVICE)
    recovers(view, "diagnostic")
    view.shows(GREEN)
    save(flat(BLUE))
    view.shows(BLUE)
    assert Path("resets").read_text() == "!"


def test_a_shader_is_dropped_if_resets_keep_following_it(window):
    source = img("o = vec4(0, 1, 0, fract(iTime));")
    view = window(shader(source), env=SPY, size=SIZE)
    for kind in ("warning", "warning", "diagnostic"):
        view.shows(GREEN)
        reset_device()
        recovers(view, kind)
    view.reads("was reset")
    assert view.color() != GREEN
    save(source + "\n")
    view.shows(GREEN)
