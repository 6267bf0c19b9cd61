"""No save is lost, and no save can break the window."""
import os
import shutil
import time

from screen import BLUE, GREEN, RED, WHITE, numbers, scaled
from support import (
    COUNTER,
    SANITIZE,
    cuts_loops,
    img,
    near,
    picture,
    save_picture,
    shader,
    wait_for,
    write,
)


def flat(color):
    return img("o = vec4({}, {}, {}, 255) / 255.;".format(*color))


def by_rename(path, text):
    os.replace(write(path + ".tmp", text), path)


def by_delete_and_create(path, text):
    os.remove(path)
    write(path, text)


def by_backup(path, text):
    os.replace(path, path + "~")
    write(path, text)


def test_every_way_of_saving_in_the_file_and_in_an_include(window):
    write("sub dir/c.glsl", flat(WHITE))
    view = window(shader(flat(WHITE)))
    for path in ("s.glsl", "sub dir/c.glsl"):
        for save in (write, by_rename, by_delete_and_create, by_backup):
            for color in (RED, GREEN, BLUE):
                save(path, flat(color))
                view.shows(color)
        shader('#include "sub dir/c.glsl"')
        view.shows(WHITE if path == "s.glsl" else BLUE)


def test_a_file_that_stays_missing_is_an_error_until_it_is_back(window):
    view = window(shader(flat(RED)))
    os.remove("s.glsl")
    assert "cannot read" in view.next("diagnostic")["message"]
    shader(flat(GREEN))
    view.shows(GREEN)


def test_links_and_folders_that_come_and_go(window):
    write("a/real.glsl", flat(RED))
    os.symlink("a/real.glsl", "s.glsl")
    view = window("s.glsl")
    by_rename("a/real.glsl", flat(GREEN))
    view.shows(GREEN)
    os.symlink(write("b/other.glsl", flat(BLUE)), "link")
    os.replace("link", "s.glsl")
    view.shows(BLUE)
    shutil.rmtree("b")
    assert "cannot read" in view.next("diagnostic")["message"]
    write("b/other.glsl", '#include "new/deep/c.glsl"')
    assert "new/deep/c.glsl" in view.next("diagnostic")["message"]
    write("new/deep/c.glsl", flat(WHITE))
    view.shows(WHITE)


def test_the_last_of_a_burst_is_on_screen(window):
    view = window(shader(flat(RED)))
    for burst in range(10):
        for n in range(200):
            (by_rename if burst % 2 else write)("s.glsl", flat([n, 20 * burst, 0]))
            time.sleep(0.001 * (burst % 3))
        wait_for(lambda: view.color() == [199, 20 * burst, 0], "the last save")


def test_the_same_bytes_are_not_reloaded(window):
    view = window(shader(flat(RED)))
    by_rename("s.glsl", flat(RED))
    # Time for a wrong reload to begin. If that is too short, the test still passes.
    time.sleep(0.3)
    by_rename("s.glsl", img("o = ;"))
    assert not view.next("reload")["ok"]


def test_a_broken_save_keeps_the_last_picture_moving(window):
    view = window(shader(img("o = vec4(0, 1, fract(iTime), 1);")))
    for broken in (img("\no = ;"), "", img("o = " + "(" * 200000), '#include "/dev/zero"'):
        by_rename("s.glsl", broken)
        assert not view.next("reload")["ok"]
        before = view.color()
        wait_for(lambda: view.color() != before, "movement")
        assert view.color()[:2] == [0, 255]
    assert "s.glsl:2:5: error: expected a value" in view.stderr()
    shader(flat(RED))
    view.shows(RED)


def test_broken_at_start_up_waits(window):
    view = window(shader("nonsense"))
    assert not view.first["ok"]
    shader(flat(GREEN))
    view.shows(GREEN)


def test_time_camera_parameters_and_buffers_survive_and_rewind(window):
    write("counter.glsl", COUNTER)
    source = '#iChannel0 "counter.glsl"\nuniform float k;\n' + img(
        "o = vec4(texture(iChannel0, p).x / 255., k, BLUE, 1);"
    )
    view = window(shader(source.replace("BLUE", "0")), "--paused", "--set", "k=0.7")
    view.shows([1, 178.5, 0])
    view.key("period")
    view.shows([2, 178.5, 0])
    view.drag((100, 100), (50, 100))
    wait_for(lambda: view.view()["--mouse"] == "50,50,-100,-50", "the drag to be drawn")
    before = view.view()
    view.key("p")
    count = picture(view.next("screenshot")["message"])[0, 0, 0]
    shader(source.replace("BLUE", "1"))
    view.next("reload")
    assert view.view() == before and near(numbers(before["--orbit"]), [90, 20, 6], 1e-3)
    assert count > 2
    wait_for(lambda: view.color()[::2] == [count, 255], "the new code with the old buffer")
    view.key("r")
    wait_for(lambda: view.color()[0] == 1, "the rewind")
    assert view.view()["--set"] == "k=0.7" and view.view()["--time"] == "0"


def test_an_edited_camera_statement_takes_effect(window):
    view = window(shader("#pragma gimbal camera --orbit 1,2,3\n" + flat(RED)))
    shader("#pragma gimbal camera --orbit 4,5,6\n" + flat(RED))
    view.next("reload")
    assert view.view()["--orbit"] == "4,5,6"


def test_images_reload(window):
    view = window(
        shader(
            f'#iChannel0 "{save_picture("t.png", [[RED]])}"\n' + img("o = texture(iChannel0, p);")
        )
    )
    view.shows(RED)
    save_picture("t.png", [[BLUE]])
    view.shows(BLUE)


def test_an_endless_loop_is_named_and_never_shown(window):
    view = window(shader(flat(GREEN)), size=(640, 360))
    by_rename(
        "s.glsl",
        img(
            "o += 1.;\nfor (int i = 0; i < 40; i++) o.z += sin(o.z);\nwhile (p.x > 9.) {\n"
            "for (int i = 0; i < 40; i++) o = sin(o + p.xyxy); }"
        ),
    )
    error = view.next("diagnostic")
    assert (error["line"], view.color()) == (3, GREEN) and "does not end" in error["message"]
    shader(flat(RED))
    view.shows(RED)


def test_a_loop_that_the_driver_cuts_is_refused_unless_allowed(window):
    path = shader(img("for (int i = 0; i < 70000 + iFrame; i++) o.x += 1e-9; o.y = 1.;"))
    view = window(path, "--paused", size=(16, 16))
    assert view.first["ok"] == (not cuts_loops())
    view.close()
    view = window(path, "--paused", "--allow-cut-loops", size=(16, 16))
    view.shows(GREEN)
    assert ": error" not in view.stderr()


def test_a_loop_that_becomes_endless_later_pauses_until_the_next_save(window):
    view = window(shader(img("o.y = 1.;\nwhile (iMouse.z != 0.) o.x = sin(o.x + p.x);")))
    view.xdotool("mousemove", 50, 50, "mousedown", 1)
    assert view.next("diagnostic")["line"] == 2
    view.xdotool("mouseup", 1)
    shader(img("o = vec4(1, 0, fract(iTime), 1);"))
    wait_for(lambda: view.color()[0] == 255, "the next save")
    before = view.color()
    wait_for(lambda: view.color() != before, "movement")


def test_reloads_leave_nothing_behind(window):
    view = window(shader(flat(RED)))

    def reload(numbers):
        for n in numbers:
            by_rename("s.glsl", flat([n, 1, 2]))
            view.next("reload")

    reload(range(20))
    watches_before, _, bytes_before = view.holdings()
    reload(range(20, 80))
    watches, _, resident_bytes = view.holdings()
    assert 0 < watches == watches_before
    # The sanitizers hold on to freed memory, and check for leaks themselves.
    assert SANITIZE != "none" or resident_bytes - bytes_before < 8 << 20


def test_the_speed_passes_follow_the_save_and_step_nothing(window):
    write("counter.glsl", COUNTER)
    march = img(
        "float t; for (int i = 0; i < 99; i++) { float d = length(vec3(p / 9., t) - sin(iTime));"
        " if (d < .001 || t > 9e3) break; t += d; }"
        " o = vec4(texelFetch(iChannel0, ivec2(0), 0).x / 5., t / 1e9, 0, 1);"
    )
    # The speed passes are only for llvmpipe.
    path = shader('#iChannel0 "counter.glsl"\n' + march)
    view = window(path, "--paused", env={"LIBGL_ALWAYS_SOFTWARE": "1"})
    view.next("optimized")
    assert [event["event"] for event in view.seen].count("reload") == 1
    view.view()
    view.shows([51, 0, 0])
    view.key("period")
    view.shows([102, 0, 0])


def test_a_discarded_pixel_keeps_its_colour_through_a_save(window):
    view = window(shader(flat(RED).replace("o =", "if (iFrame > 0) discard; o =")))
    view.shows(RED)
    shader(flat(GREEN).replace("o =", "if (p.x > 50.) discard; o ="))
    wait_for(lambda: view.grab()[20, 20].tolist() == GREEN, "the new pixels")
    assert view.color() == RED


def test_a_model_reloads_on_a_save(window):
    def square(color):
        corners = ["-1 -1 0", "1 -1 0", "1 1 0", "-1 1 0"]
        return "".join(f"v {corner} {color}\n" for corner in corners) + "f 1 2 3 4\n"

    path = shader("in vec4 vColor;\n" + img("o = vColor;"))
    view = window(path, "--no-overlay", "--mesh", write("a.obj", square("1 0 0")))
    view.shows(RED)
    write("a.obj", "f 1 2 3 4 is no square yet\n")
    assert "a.obj" in view.next("diagnostic")["message"]
    os.replace(write("new", square("0 1 0")), "a.obj")
    view.shows(GREEN)


def test_an_isf_header_is_reloaded_and_has_sliders(window):
    def isf(red):
        return (
            '/*{"INPUTS": [{"NAME": "red", "TYPE": "float", "DEFAULT": %d},'
            '{"NAME": "rest", "TYPE": "float", "MIN": 0, "MAX": 1}]}*/\n'
            "void main() { gl_FragColor = vec4(red, rest, rest, 1); }" % red
        )

    view = window(write("a.fs", isf(0)), size=scaled(800, 450))
    view.shows((0, 0, 0))
    write("a.fs", isf(1))
    view.shows(RED)
    view.slide_to_end("rest")
    view.shows(WHITE)
