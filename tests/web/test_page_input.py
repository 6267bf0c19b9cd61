"""A page in a visitor's hands. Real input must do what the same events do in gimbal."""
import json
import os

import numpy as np
import pytest
from selenium.webdriver.common.keys import Keys
from support import COUNTER, frames, img, run, shader, toy_pass, toy_shader, wait_for, write

RAYS = "#include <gimbal/camera.glsl>\n" + img(
    "gim_ray r = gim_camera_ray(p); o = vec4(0.5 + 0.5 * sin(3. * r.direction + r.origin), 1);"
)
SHIFT = 8


def show(browser, source, *options, fragment="frame=0", state="ready"):
    run("bundle", shader(source), "-o", "page.html", *options)
    browser.open("page.html", fragment, state)


def without(extension):
    """A script that hides it from the page."""
    return f"""const gl = WebGL2RenderingContext.prototype, get = gl.getExtension;
        gl.getExtension = function (name) {{
            return name === "{extension}" ? null : get.call(this, name);
        }}"""


def color(browser):
    return browser.picture()[0, 0].tolist()


def assert_as_after(browser, events, *options):
    """The events count rows from the bottom of the 400x300 window."""
    script = write("events.txt", "".join(f"0 {event}\n" for event in events))
    expected = frames("s.glsl", 400, 300, "--events", script, *options)[0]
    assert np.abs(expected - frames("s.glsl", 400, 300, *options)[0]).mean() > 5
    assert np.abs(browser.picture() - expected).mean() < 0.1


def test_the_mouse_orbits_pans_and_zooms_and_the_camera_goes_home(browser):
    show(browser, RAYS)
    home = browser.picture()
    browser.drag((100, 100), (160, 70))
    browser.drag((100, 100), (120, 140), button="right")
    browser.drag((100, 100), (90, 100), modifiers=SHIFT)
    panned = browser.picture()
    browser.mouse("Wheel", 100, 100, deltaX=0, deltaY=-200)
    wait_for(lambda: (browser.picture() != panned).any(), "the wheel")
    orbit = ["press 100 200", "move 160 230", "release"]
    pan = ["press 100 200 right", "move 110 160", "release right"]
    assert_as_after(browser, [*orbit, *pan, "wheel 2"])
    browser.find("#home").click()
    assert (browser.picture() == home).all()


def test_one_finger_orbits_and_two_zoom_and_pan(browser):
    browser.set_screen(400, 300, is_phone=True)
    show(browser, RAYS)
    browser.touch([(100, 100)], [(160, 70)])
    orbit = ["press 100 200", "move 160 230", "release"]
    assert_as_after(browser, orbit)
    browser.touch([(100, 100), (190, 100)], [(100, 100), (200, 100)], [(100, 100), (300, 100)])
    steps = np.log(100 / 200) / np.log(0.9)
    pan = "press 0 0 right|move {} 0|release right".format
    pinch = f"{pan(5)}|wheel 1|{pan(50)}|wheel {steps}".split("|")
    assert_as_after(browser, orbit + pinch)
    assert browser.evaluate("visualViewport.scale") == 1


def test_the_fly_camera_turns_about_the_eye_and_moves_by_keys(browser):
    show(browser, RAYS, "--camera", "fly")
    browser.drag((100, 100), (160, 70))
    assert_as_after(browser, ["press 100 200", "move 160 230"], "--camera", "fly")
    before = browser.picture()
    browser.key("keyDown", "KeyW", 87)
    wait_for(lambda: (browser.picture() != before).any(), "the flight")
    browser.key("keyUp", "KeyW", 87)
    assert (browser.picture() == browser.picture()).all()


def test_a_flat_picture_is_magnified_about_the_pointer_or_the_fingers(browser):
    show(browser, img("o = vec4(fract(p / 70.), iMouse.x / 255., 1);"))
    whole = browser.picture()
    browser.mouse("Wheel", 100, 150, deltaX=0, deltaY=-100)
    wait_for(lambda: (browser.picture() != whole).any(), "the wheel")
    browser.drag((100, 100), (100, 175), button="right")
    browser.drag((50, 100), (200, 100))
    assert_as_after(browser, ["magnify 1.25,0.45,0.7", "press 200 200"])
    browser.find("#home").click()
    browser.set_screen(400, 300, is_phone=True)
    browser.touch([(0, 150), (100, 150)], [(0, 150), (200, 150)])
    assert_as_after(browser, ["magnify 2,0.25,0.5"])


def test_imouse_and_the_pointer(browser):
    parts = "p.x < 1. ? iMouse.xyz : p.x < 2. ? vec3(-iMouse.zw, 0) : vec3(u_mouse, 0)"
    show(browser, img(f"o.rgb = ({parts}) / 255.;"))
    browser.mouse("Pressed", 10, 280, button="left", buttons=1, clickCount=1)
    browser.settle()
    browser.mouse("Moved", 30, 260, button="left", buttons=1)
    assert browser.picture()[0, :3].tolist() == [[30, 40, 10], [0, 20, 0], [30, 40, 0]]
    browser.mouse("Released", 30, 260, button="left", clickCount=1)
    browser.mouse("Moved", 50, 240)
    assert browser.picture()[0, :3].tolist() == [[30, 40, 0], [10, 20, 0], [50, 60, 0]]


def test_keys_are_held_pressed_for_one_frame_and_toggled(browser):
    row = "texelFetch(iChannel1, ivec2(32, {}), 0).x".format
    presses = f"texelFetch(iChannel0, ivec2(0), 0).y + {row(1)} / 255."
    head = '#iChannel0 "self"\n#iChannel1 "keyboard"\n'
    show(browser, head + img(f"o = vec4({row(0)}, {presses}, {row(2)}, 1);"), fragment="")
    for kind, expected in [
        ("keyDown", [255, 1, 255]),
        ("keyUp", [0, 1, 255]),
        ("keyDown", [255, 2, 0]),
        ("keyUp", [0, 2, 0]),
    ]:
        browser.key(kind, "Space", 32)
        assert color(browser) == expected


def test_pause_holds_the_buffers_and_rewind_clears_them(browser):
    show(browser, COUNTER.replace("+ 1.", "+ 1. / 255."), fragment="frame=9")
    assert color(browser) == [10] * 3
    browser.find("#pause").click()
    wait_for(lambda: browser.frame() > 12, "frames")
    browser.key("keyDown", "Space", 32)
    browser.key("keyUp", "Space", 32)
    browser.settle()
    frame = browser.frame()
    assert color(browser) == [min(frame + 1, 255)] * 3
    assert browser.frame() == frame
    browser.set_screen(500, 400)
    picture = browser.picture()
    assert picture.shape == (400, 500, 3)
    assert (picture[-1, 0, 0], picture[0, 0, 0]) == (min(frame + 1, 255), 0)
    browser.find("#rewind").click()
    assert color(browser) == [1] * 3


def test_time_runs_from_the_start_that_was_set_and_wraps(browser):
    source = img("o = vec4(iTime >= 999.8, iTime < 100., 0, 1);")
    show(browser, source, "--time", 999.8, "--loop", 1000, "--size", "32x16", fragment="")
    wait_for(lambda: color(browser) == [0, 255, 0], "the loop's end")
    assert browser.frame() > 999.8 * 60
    assert browser.picture().shape == (16, 32, 3)
    browser.open("page.html", "time=999.9&size=8x8")
    assert color(browser) == [255, 0, 0]


def test_sliders_fields_tick_boxes_and_colour_pickers(browser):
    browser.set_screen(400, 600)
    source = (
        "uniform float gain = 0.2; // range 0 1 step 0.2\nuniform int count = 3;\n"
        "uniform bool lit = false;\nuniform vec3 paint = vec3(1, 0, 0.2); // color\n"
        "uniform float unused = 1.;\n"
    ) + img("o.rgb = p.x < 1. ? vec3(gain, float(count) / 255., lit) : paint;")
    show(browser, source, "--set", "gain=0.4")
    start = [[102, 3, 0], [255, 0, 51]]
    assert browser.picture()[0, :2].tolist() == start
    browser.find("#open-controls").click()
    assert browser.find("#parameters").text.split() == ["gain", "count", "lit", "paint"]
    box = browser.find("[type=range]").rect
    middle = box["y"] + box["height"] / 2
    browser.drag((box["x"] + box["width"] * 0.4, middle), (box["x"] + box["width"] * 0.78, middle))
    assert browser.find("[type=number][aria-label=gain]").get_property("value") == "0.8"
    browser.find("[aria-label=count]").send_keys(Keys.END, "7")
    browser.find("[aria-label=lit]").click()
    # The picker is the browser's own window, which no driver reaches.
    browser.driver.execute_script(
        "arguments[0].value = '#204060';"
        "arguments[0].dispatchEvent(new Event('input', { bubbles: true }));",
        browser.find("[type=color]"),
    )
    assert browser.picture()[0, :2].tolist() == [[204, 37, 255], [32, 64, 96]]
    browser.find("#reset").click()
    assert browser.picture()[0, :2].tolist() == start
    browser.find("#scale").send_keys("Half")
    assert browser.picture().shape == (300, 200, 3)


def test_names_and_comments_stay_text(browser):
    words = "</script><script>document.title = 1</script><!-- \u2028\u2029 \"'&amp; \\ {{script}}"
    whole = toy_shader(
        toy_pass("image", f"// Licence: {words}\n" + img("o = vec4(1);")), name=words
    )
    whole["info"]["username"] = "<img src=x onerror=alert(1)>"
    name = os.fsdecode(b"<b>\"'\xff<!--.json")
    run("bundle", write(name, json.dumps(whole)), "-o", "page.html")
    browser.open("page.html")
    assert color(browser) == [255] * 3
    assert browser.evaluate("document.querySelector('title').textContent") == words
    assert browser.find("canvas").get_attribute("aria-label") == words
    assert browser.find("pre").get_property("textContent") == f"// Licence: {words}"
    assert browser.find("#files li").get_property("textContent") == "<b>\"'\ufffd<!--.json"
    assert "<img src=x" in browser.find("#about").get_property("textContent")
    assert browser.evaluate("document.querySelectorAll('script, img, b').length") == 2


def test_the_page_s_policy_forbids_any_request(browser):
    show(browser, img("o = vec4(1);"))
    violation = browser.driver.execute_async_script(
        "addEventListener('securitypolicyviolation', (e) => arguments[0](e.effectiveDirective));"
        "fetch('data:,').catch(() => {});"
    )
    assert violation == "connect-src"
    assert "Content Security Policy" in " ".join(browser.complaints())


@pytest.mark.parametrize(
    "change, state, element, text",
    [
        ("HTMLCanvasElement.prototype.getContext = () => null", "failed", "#message", "WebGL 2"),
        (without("EXT_color_buffer_float"), "failed", "#message", "needs float buffers"),
        (without("OES_texture_float_linear"), "ready", "#warning", "cannot smooth"),
    ],
    ids=["webgl", "float buffers", "float filters"],
)
def test_a_browser_that_lacks_something_says_so(browser, change, state, element, text):
    script = browser.command("Page.addScriptToEvaluateOnNewDocument", source=change)
    try:
        show(browser, COUNTER, state=state)
    finally:
        browser.command("Page.removeScriptToEvaluateOnNewDocument", **script)
    assert text in browser.find(element).text


def test_a_bad_address_and_a_lost_context_are_reported(browser):
    show(browser, img("o = vec4(1);"), fragment="size=0x9")
    assert "size=0x9" in browser.find("#warning").text
    canvas = "document.querySelector('canvas').getContext('webgl2')"
    browser.evaluate(f"{canvas}.getExtension('WEBGL_lose_context').loseContext()")
    wait_for(lambda: "stopped drawing" in browser.find("#message").text, "the message")
    browser.complaints()
