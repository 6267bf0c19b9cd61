"""Pointer, keys, size and sound in the real window."""
import contextlib
import itertools
import json
import os
import shlex
import struct
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import Xlib.display
from screen import BLUE, GREEN, RED, Window, environment, numbers, scaled
from support import COUNTER, GIMBAL, frames, img, near, picture, shader, wait_for, write
from weston import FULL_SCREEN
from Xlib import X
from Xlib.protocol import event

RAYS = "#include <gimbal/camera.glsl>\n" + img(
    "gim_ray r = gim_camera_ray(p); o.xyz = sin(r.direction * 9. + r.origin + iTime) * .5 + .5;"
)


def test_mouse_and_resolution_follow_a_resize(window):
    view = window(
        shader(img("o = vec4(iMouse.xy, iMouse.z > 0. ? iResolution.x - 100. : 0., 1) / 255.;"))
    )
    view.xdotool("mousemove", 30, 40, "mousedown", 1)
    view.shows([30, 110, 100])
    view.xdotool("mouseup", 1, "mousemove", 90, 90)
    view.shows([30, 110, 0])
    view.resize(300, 240)
    view.xdotool("mousemove", 250, 40, "mousedown", 1)
    view.shows([250, 200, 200])
    view.xdotool("mouseup", 1)


def test_a_resize_keeps_a_buffers_corner(window):
    write(
        "b.glsl",
        '#iChannel0 "self"\n'
        + img("o = iFrame == 0 ? vec4(0, 1, 0, 1) : texelFetch(iChannel0, ivec2(p), 0);"),
    )
    view = window(
        shader(
            '#iChannel0 "b.glsl"\n' + img("o = texelFetch(iChannel0, ivec2(p), 0); o.z = 1. - o.y;")
        )
    )
    view.resize(300, 200)
    view.shows(BLUE)
    assert (view.grab()[50:, :200] == GREEN).all() and (view.grab()[:50] == BLUE).all()


def test_orbit_zoom_and_pan(window):
    view = window(shader(RAYS), "--orbit", "0,0,4", "--fov", 90)
    view.click(150, 20)
    assert view.view()["--orbit"] == "0,0,4"
    view.drag((100, 20), (25, 800))
    view.xdotool("mousemove", 50, 50, "click", 4)
    assert near(numbers(view.view()["--orbit"]), [90, 90, 3.6])
    view.key("0")
    wait_for(lambda: view.view()["--orbit"] == "0,0,4", "the move home")
    view.drag((100, 75), (25, 75), button=2)
    view.xdotool("keydown", "shift")
    view.drag((100, 20), (100, 95))
    view.xdotool("keyup", "shift")
    assert near(numbers(view.view()["--target"]), [4, 4, 0])


def test_a_message_that_fills_a_small_window_lets_the_wheel_through(window):
    view = window(shader(RAYS), "--orbit", "0,0,4", size=scaled(120, 80))
    view.view()
    view.reads("--size")
    view.xdotool("mousemove", *scaled(50, 40), "sleep", 0.1, "mousemove", *scaled(60, 40))
    view.xdotool("click", 4)
    assert near(numbers(view.view()["--orbit"]), [0, 0, 3.6])


def test_the_printed_view_reproduces_the_picture(window):
    view = window(shader(RAYS), "--turntable", 33)
    view.drag((100, 100), (77, 61))
    view.key("g")
    view.xdotool("keydown", "w")
    wait_for(lambda: view.view()["--target"] != "0,0,0", "the flight")
    view.xdotool("keyup", "w", "key", "o", "space")
    options = view.view()
    assert options["--projection"] == "orthographic"
    view.key("p")
    saved = picture(view.next("screenshot")["message"])
    assert np.array_equal(frames("s.glsl", 200, 150, *itertools.chain(*options.items()))[0], saved)


def history():
    """A shader whose picture depends on the pointer, camera and `gain` of every frame so far."""
    sums = COUNTER.replace("+ 1.", "+ vec4(iMouse.xy + 1., iEye.x + gain * 7. + iTime, 0)")
    uniforms = "uniform vec3 iEye;\nuniform float gain = 0.; // range 0 1 step 0.5\n"
    write("sums.glsl", sums.replace("void", uniforms + "void"))
    return shader('#iChannel0 "sums.glsl"\n' + img("o = fract(texture(iChannel0, p) / 97.);"))


def assert_replays(view, size):
    """Closes a paused window that records e.txt. A replay must end with the same picture."""
    view.key("p")
    saved = picture(view.next("screenshot")["message"])
    view.close()
    options = shlex.split(Path("e.txt").read_text().splitlines()[0].removeprefix("# Replay with"))
    assert options[:2] == ["--size", "{}x{}".format(*size)]
    replayed = frames("s.glsl", *size, *options[2:], "--events=e.txt")
    assert saved.any() and np.array_equal(replayed[-1], saved)


def wait_for_a_frame(view):
    before = view.view()["--time"]
    wait_for(lambda: view.view()["--time"] != before, "a frame")


@pytest.mark.parametrize(
    "start", [["--orbit=70,5,2", "--set=gain=1"], ["--time=0.51"], ["--events=earlier.txt"]]
)
def test_recorded_events_replay_exactly(window, start):
    write("earlier.txt", "1 set gain=0.5\n2 wheel 3")
    view = window(history(), "--record-events=e.txt", *start)
    for gesture in (
        ["mousemove", 20, 20, "mousedown", 1],
        ["mousemove", 90, 70],
        ["mouseup", 1, "click", 5],
        ["key", "3", "t", "o"],
    ):
        wait_for_a_frame(view)
        view.xdotool(*gesture)
    wait_for_a_frame(view)
    view.key("space")
    assert_replays(view, (200, 150))


def test_a_recorded_turntable_starts_at_the_same_time_in_the_replay(window):
    view = window(shader(RAYS), "--record-events=e.txt", "--paused", "--fps=4")
    view.key("t", "period")
    wait_for(lambda: view.view()["--time"] != "0", "the step")
    assert_replays(view, (200, 150))


def test_recorded_controls_replay_exactly(window):
    view = window(history(), "--record-events=e.txt", "--paused", size=scaled(800, 300))
    view.slide_to_end("gain")
    wait_for(lambda: "--set" in view.view(), "the slider")
    view.key("period")
    wait_for(lambda: view.view()["--time"] != "0", "the step")
    view.press("Reset")
    wait_for(lambda: "--set" not in view.view(), "the reset")
    before = view.view()["--time"]
    view.key("period")
    wait_for(lambda: view.view()["--time"] != before, "the step")
    assert_replays(view, scaled(800, 300))


def test_a_recording_of_events_replays_after_a_resize(window):
    view = window(history(), "--record-events=e.txt")
    view.resize(400, 450)
    view.drag((100, 300), (300, 150))
    wait_for(lambda: view.view()["--mouse"] == "150,100,-50,-50", "the drag, in the frame's pixels")
    view.key("space")
    assert_replays(view, (200, 150))


def test_a_recording_of_events_scales_the_picture_to_the_window(window):
    source = img("o = p.x < 100. ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1);")
    view = window(shader(source), "--record-events=e.txt", "--no-overlay")
    view.resize(300, 120)
    row = [RED] * 150 + [GREEN] * 150
    wait_for(lambda: (view.grab() == row).all(), "the scaled picture")


def test_a_shader_that_reads_the_keyboard_gets_all_of_it(window):
    view = window(
        shader(
            '#iChannel0 "keyboard"\n#define KEY(n, row) texelFetch(iChannel0, ivec2(n, row), 0).x\n'
            + img("o = vec4(KEY(37, 0), KEY(32, 2), KEY(67, 2), 1);")
        ),
        "--no-overlay",
    )
    view.xdotool("keydown", "Left")
    view.shows(RED)
    view.xdotool("keyup", "Left", "key", "space")
    view.shows(GREEN)
    assert view.view("ctrl+c") and view.color() == GREEN


@pytest.mark.parametrize("source, options", [(img("o = iMouse / 255.;"), []), (RAYS, ["--paused"])])
def test_a_picture_that_cannot_change_is_not_drawn(window, source, options):
    view = window(shader(source), *options, size=scaled(480, 270))
    view.xdotool("mousemove", 400, 200, "key", "k")
    view.rests()
    view.reads("still")
    view.reads("frame 0")


def stripes(iterations):
    """Red in every other column, green near the pointer, and blue at the window's size."""
    return img(
        f"vec4 x = vec4(iTime); for (int i = 0; i < {iterations}; i++) x = sin(x.yzwx + p.xyyx);"
        " o = vec4(fract(p.x / 2.) < .5, abs(p.x - iMouse.x) < 40., iResolution.x / 640., 1);"
        " o += x * 1e-9;"
    )


def is_drawn_coarsely(view):
    while not view.events.empty():
        view.events.get()
    return [view.next("rate") for _ in range(2)][-1]["coarseness"] > 1


def test_a_heavy_shader_is_coarse_only_while_dragged(window):
    view = window(shader(stripes(1)), "--no-overlay", "--stats", "--supersample=1", size=(640, 360))

    def is_sharp():
        return (np.abs(np.diff(view.grab()[9, :, 0])) == 255).all()

    # How much is heavy depends on the machine. The window's own limit is a million iterations.
    view.xdotool("mousemove", 400, 99, "mousedown", 1)
    for iterations in (30, 120, 500, 2000, 8000, 32000, 125000, 500000, 990000):
        shader(stripes(iterations))
        view.next("reload")
        view.next("rate")
        view.xdotool("mousemove", 400, 99, "mousemove", 480, 99)
        if is_drawn_coarsely(view):
            break
    wait_for(
        lambda: not is_sharp() and view.color()[1:] == [255, 255],
        "a coarse frame that follows the pointer",
    )
    view.xdotool("mouseup", 1)
    wait_for(is_sharp, "the picture to sharpen")


def test_full_screen(window):
    view = window(shader(RAYS))
    view.key("f")
    wait_for(lambda: view.view()["--size"] == "{}x{}".format(*FULL_SCREEN), "full screen")
    view.key("Escape")
    wait_for(lambda: view.view()["--size"] == "200x150", "the window")


def drop(display, target_id, path):
    """Plays a file manager's part in the X drag-and-drop protocol."""
    server = Xlib.display.Display(display)
    atom = server.intern_atom
    source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    target = server.create_resource_object("window", int(target_id))
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    for kind, data in [
        ("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
        ("XdndDrop", [0, 0, 0, 0]),
    ]:
        target.send_event(
            event.ClientMessage(
                window=target, client_type=atom(kind), data=(32, [source.id, *data])
            )
        )
    while (request := server.next_event()).type != X.SelectionRequest:
        pass
    request.requestor.change_property(
        request.property, request.target, 8, (Path(path).resolve().as_uri() + "\r\n").encode()
    )
    request.requestor.send_event(
        event.SelectionNotify(
            time=request.time,
            requestor=request.requestor,
            selection=request.selection,
            target=request.target,
            property=request.property,
        )
    )
    # The window answers once it has the path, and the source must still be there to hear it.
    while server.next_event().type != X.ClientMessage:
        pass
    server.close()


def test_a_dropped_file_opens_and_is_watched(window, display):
    view = window(shader(img("o.x = 1.;")))
    drop(display, view.id, write("my other.glsl", img("o.y = 1.;")))
    view.shows(GREEN)
    write("my other.glsl", img("o.z = 1.;"))
    view.shows(BLUE)


def test_a_recording_of_events_keeps_to_one_shader(window, display):
    view = window(shader(img("o.x = 1.;")), "--record-events=e.txt")
    drop(display, view.id, write("other.glsl", img("o.y = 1.;")))
    assert "while events are recorded" in view.next("warning")["message"]


SOUND = "vec2 mainSound(int n, float t) { return vec2(.25, -.5); }\n" + img("o.y = 1.;")


def test_sound_plays_on_a_device(window):
    os.mkfifo("speaker")
    reader = os.open("speaker", os.O_RDONLY | os.O_NONBLOCK)
    keep_open = os.open("speaker", os.O_WRONLY)
    config = write(
        "alsa.conf",
        f'pcm.default {{ type file; slave.pcm {{ type null }} file "{os.path.abspath("speaker")}" }}',
    )
    os.set_blocking(reader, True)
    heard = bytearray()

    def listen():
        while block := os.read(reader, 65536):
            heard[:] = block if struct.pack("<2h", 8192, -16384) * 64 in block else heard

    threading.Thread(target=listen, daemon=True).start()
    view = window(shader(SOUND), env={"ALSA_CONFIG_PATH": os.path.abspath(config)})
    wait_for(lambda: heard, "the Sound pass's samples")
    view.close()
    os.close(keep_open)


def test_the_microphone_reaches_the_shader(window):
    os.mkfifo("voice")
    config = write(
        "alsa.conf",
        'pcm.default { type file; slave.pcm { type null } file "/dev/null" infile "voice" }',
    )
    keep_open = os.open("voice", os.O_RDONLY | os.O_NONBLOCK)
    voice = os.open("voice", os.O_WRONLY)

    def speak():
        with contextlib.suppress(BrokenPipeError):
            while True:
                os.write(voice, struct.pack("<h", 16384) * 2048)
        os.close(voice)

    threading.Thread(target=speak, daemon=True).start()
    source = '#iChannel0 "microphone"\n' + img("o.y = texture(iChannel0, vec2(.5, .75)).x;")
    view = window(shader(source), env={"ALSA_CONFIG_PATH": os.path.abspath(config)})
    view.shows([0, 192, 0])
    view.close()
    os.close(keep_open)


def test_the_picture_runs_without_devices_or_media(window):
    view = window(
        shader(
            '#iChannel0 "lost.png"\n#iChannel1 "microphone"\n'
            + SOUND.replace("1.;", "1. + texture(iChannel0, p).x + texture(iChannel1, p).x;")
        )
    )
    view.shows(GREEN)
    notes = " ".join(each.get("message", "") for each in view.seen)
    assert "silence" in notes and "'lost.png', which is missing; using a stand-in" in notes


def run_to_end(display, *args):
    return subprocess.run(
        [GIMBAL, *args],
        text=True,
        timeout=60,
        env=environment(display),
        capture_output=True,
    )


def test_a_misspelt_parameter_is_reported(display):
    result = run_to_end(display, shader("uniform float k;\n" + img("o += k;")), "--set", "kk=1")
    assert result.returncode == 2 and "no parameter 'kk'; the shader has: k" in result.stderr


def test_a_frame_limit_closes_the_window_and_reports_are_text_or_json(display):
    arguments = (shader(img("o += 1.;")), "--size=64x64", "--frames=3")
    result = run_to_end(display, *arguments)
    assert result.returncode == 0 and result.stdout.startswith("s.glsl: loaded in ")
    report = json.loads(run_to_end(display, *arguments, "--json").stdout)
    assert report.pop("milliseconds") > 0
    assert report == {"event": "reload", "file": "s.glsl", "ok": True, "compiled": True}


def test_the_window_can_be_closed_during_a_compile(display):
    """The test holds for any speed of compiler, though only a slow one is left behind."""
    loop = "for (float t = 0.; t < iTime; t++) o = sin(o * p.x + {}.);"
    path = shader(img("".join(loop.format(n) for n in range(3000))))
    view = Window(display, path, "--record-events=e.txt")
    try:
        view.focus()
        view.key("ctrl+q")
        assert view.process.wait(60) == 0
    finally:
        view.process.kill()
    assert Path("e.txt").read_text().startswith("# Replay with")
