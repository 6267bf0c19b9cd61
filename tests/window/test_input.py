"""Pointer, keys, size and sound in the real window."""
import itertools
import os
import shlex
import struct
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import Xlib.display
from screen import BLUE, GREEN, RED, numbers
from support import COUNTER, GIMBAL, frames, img, near, picture, shader, wait_for, write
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
    view.xdotool("windowsize", "--sync", view.id, 300, 240, "mousemove", 250, 40, "mousedown", 1)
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
    view.xdotool("windowsize", "--sync", view.id, 300, 200)
    view.size = (300, 200)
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


def test_the_printed_view_reproduces_the_picture(window):
    view = window(shader(RAYS), "--turntable", 33)
    view.drag((100, 100), (77, 61))
    view.key("g")
    view.xdotool("keydown", "w", "sleep", 0.2, "keyup", "w", "key", "o", "space")
    options = view.view()
    assert options["--target"] != "0,0,0" and options["--projection"] == "orthographic"
    view.key("p")
    saved = picture(view.next("screenshot")["message"])
    assert np.array_equal(frames("s.glsl", 200, 150, *itertools.chain(*options.items()))[0], saved)


def test_recorded_events_replay_exactly(window):
    write(
        "counter.glsl",
        COUNTER.replace("+ 1.", "+ vec4(iMouse.xy, iEye.x, 0)").replace(
            "void", "uniform vec3 iEye; void"
        ),
    )
    view = window(
        shader('#iChannel0 "counter.glsl"\n' + img("o = fract(texture(iChannel0, p) / 97.);")),
        "--record-events=e.txt",
        "--orbit=70,5,2",
    )
    view.xdotool(
        "mousemove",
        20,
        20,
        "mousedown",
        1,
        "sleep",
        0.1,
        "mousemove",
        90,
        70,
        "sleep",
        0.1,
        "mouseup",
        1,
        "click",
        5,
    )
    view.key("3", "space", "p")
    saved = picture(view.next("screenshot")["message"])
    view.close()
    *options, _, count = shlex.split(Path("e.txt").read_text().splitlines()[0])[3:]
    replayed = frames("s.glsl", 200, 150, *options, "--events=e.txt", "--frame", int(count) - 1)
    assert saved.any() and np.array_equal(replayed[0], saved)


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


def test_a_picture_that_cannot_change_is_not_drawn(window):
    for source, options in [(img("o = iMouse / 255.;"), []), (RAYS, ["--paused"])]:
        view = window(shader(source), "--stats", *options)
        view.click(40, 40)

        def rests():
            before = view.cpu_ticks()
            time.sleep(0.6)
            return view.cpu_ticks() == before

        wait_for(rests, "the window to rest")
        view.close()


HEAVY = img(
    "float x = iTime; for (int i = 0; i < 400; i++) x = sin(x + p.x);"
    " o = vec4(fract(p.x / 2.) < .5, abs(p.x - iMouse.x) < 40., x * 1e-9 + iResolution.x / 640., 1);"
)


def test_a_heavy_shader_is_coarse_only_while_dragged(window):
    view = window(
        shader(HEAVY),
        "--no-overlay",
        size=(640, 360),
        env={"LP_NUM_THREADS": "1", "LIBGL_ALWAYS_SOFTWARE": "1"},
    )

    def is_sharp():
        return (np.abs(np.diff(view.grab()[9, :, 0])) == 255).all()

    wait_for(is_sharp, "the first frame")
    view.xdotool("mousemove", 400, 99, "mousedown", 1, "mousemove", 480, 99)
    wait_for(
        lambda: not is_sharp() and view.color()[1:] == [255, 255],
        "a coarse frame that follows the pointer",
    )
    view.xdotool("mouseup", 1)
    wait_for(is_sharp, "the picture to sharpen")


def test_full_screen(window):
    view = window(shader(RAYS))
    view.key("f")
    wait_for(lambda: view.view()["--size"] == "1400x900", "full screen")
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
    server.sync()
    return server


def test_a_dropped_file_opens_and_is_watched(window, display):
    view = window(shader(img("o.x = 1.;")))
    server = drop(display, view.id, write("my other.glsl", img("o.y = 1.;")))
    view.shows(GREEN)
    server.close()
    write("my other.glsl", img("o.z = 1.;"))
    view.shows(BLUE)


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


def test_a_misspelt_parameter_is_reported(display):
    result = subprocess.run(
        [GIMBAL, shader("uniform float k;\n" + img("o += k;")), "--set", "kk=1"],
        text=True,
        timeout=60,
        env={**os.environ, "DISPLAY": display},
        capture_output=True,
    )
    assert result.returncode == 2 and "no parameter 'kk'; the shader has: k" in result.stderr
