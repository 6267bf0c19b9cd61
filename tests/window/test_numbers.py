"""A save that only changes numbers is drawn with no compile, and the exact programs follow."""
import os

from screen import BLUE, GREEN, RED
from support import COUNTER, img, picture, shader, wait_for, write


def flat(color):
    return img("o = vec4({}, {}, {}, 255) / 255.;".format(*color))


def save(view, text, path="s.glsl"):
    os.replace(write("save.tmp", text), path)
    return view.next("reload")


def adjustable(window, text, *args, **options):
    view = window(shader(text), *args, **options)
    view.next("adjustable")
    return view


def test_a_number_is_drawn_at_once_and_then_exactly(window):
    view = adjustable(window, flat(RED))
    for color in (GREEN, BLUE):
        report = save(view, flat(color))
        assert report["ok"] and not report["compiled"]
        view.shows(color)
        view.next("exact")
        view.shows(color)
    assert [event["event"] for event in view.seen].count("reload") == 3
    view.rests()


def test_a_run_of_number_edits_needs_no_compile(window):
    source = "#define G {}\nconst float b = {}.;\n" + img("o = vec4(0, G, b, 255) / 255.;")
    view = adjustable(window, source.replace("{}", "0"))
    for n in range(1, 60):
        assert not save(view, source.replace("{}", str(4 * n)))["compiled"]
        # Some edits come after the exact programs have taken over, and some before.
        if n % 20 == 10:
            view.next("exact")
    view.shows([0, 236, 236])


def test_code_is_compiled_and_its_numbers_can_then_change(window):
    view = adjustable(window, flat(RED))
    assert not save(view, flat(GREEN))["compiled"]
    assert save(view, img("o.z = 1.;"))["compiled"]
    view.shows(BLUE)
    view.next("adjustable")
    assert not save(view, img("o.z = .2;"))["compiled"]
    view.shows([0, 0, 51])


def test_a_number_that_must_be_constant_is_compiled(window):
    source = img("float a[SIZE]; o.x = float(a.length()) / 5.;")
    view = adjustable(window, source.replace("SIZE", "1"))
    report = save(view, source.replace("SIZE", "5"))
    assert report["ok"] and report["compiled"]
    view.shows(RED)
    assert not save(view, source.replace("SIZE", "0"))["ok"]


def test_a_broken_save_leaves_the_numbers_to_change(window):
    view = adjustable(window, flat(RED))
    assert not save(view, flat([0, "", 0]))["ok"]
    report = save(view, flat(GREEN))
    assert report["ok"] and not report["compiled"]
    view.shows(GREEN)


def test_time_and_buffers_are_untouched(window):
    write("counter.glsl", COUNTER)
    source = '#iChannel0 "counter.glsl"\n' + img("o.x = texture(iChannel0, p).x / 5.; o.z = BLUE;")
    view = adjustable(window, source.replace("BLUE", "0."), "--paused")
    view.key("period")
    view.shows([102, 0, 0])
    before = view.view()
    assert not save(view, source.replace("BLUE", "1."))["compiled"]
    view.shows([102, 0, 255])
    view.next("exact")
    assert view.view() == before
    view.key("period")
    view.shows([153, 0, 255])


def test_a_screenshot_waits_for_the_exact_programs(window):
    view = adjustable(window, flat(RED))
    assert not save(view, flat(GREEN))["compiled"]
    view.key("p")
    assert picture(view.next("screenshot")["message"])[0, 0, :3].tolist() == GREEN
    assert "exact" in [event["event"] for event in view.seen]


def test_the_inspector_gets_only_exact_programs(window):
    view = adjustable(window, flat(RED))
    view.key("n")
    view.view()
    assert save(view, flat(GREEN))["compiled"]


# Only a few pixels, away from those that are tried before each frame, run the loop.
LOOP = img(
    "o.y = GREEN; if (distance(p, vec2(7)) < 2.)\n"
    "for (float t = 0.; t < 1.; t += STEP) o.x = sin(o.x + p.x);"
)


def loop(step, green):
    return LOOP.replace("STEP", step).replace("GREEN", green)


def test_a_number_that_makes_a_loop_endless_is_refused(window):
    view = adjustable(window, loop(".5", ".2"))
    assert not save(view, loop(".25", "1."))["compiled"]
    assert not save(view, loop("-1.", "0."))["ok"]
    (error,) = [event for event in view.seen if event["event"] == "diagnostic"]
    assert error["line"] == 2 and "does not end" in error["message"]
    view.shows(GREEN)
    assert not save(view, loop(".5", ".4"))["compiled"]
    view.shows([0, 102, 0])


def test_an_endless_loop_in_a_paused_buffer_is_found_by_the_compile(window):
    buffer = '#iChannel0 "self"\n' + LOOP.replace("GREEN", "texture(iChannel0, p).y")
    write("buffer.glsl", buffer.replace("STEP", ".5"))
    source = '#iChannel0 "buffer.glsl"\n' + img("o.y = 1. + texture(iChannel0, p).y;")
    view = adjustable(window, source, "--paused")
    save(view, buffer.replace("STEP", "-1."), "buffer.glsl")
    error = view.next("diagnostic")
    assert error["line"] == 3 and "does not end" in error["message"]
    assert not view.next("reload")["ok"]
    view.key("period", "p")
    assert picture(view.next("screenshot")["message"])[0, 0, 1] == 255
    wait_for(lambda: view.color() == GREEN, "the last good picture")
    assert [event["event"] for event in view.seen].count("diagnostic") == 1
