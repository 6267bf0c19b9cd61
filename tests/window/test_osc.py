"""OSC, from liblo's oscsend and from packets made here, to the port that the window has taken."""
import shlex
import socket
import struct
import subprocess
import threading
import time
from pathlib import Path

import pytest
from knobs import has, learn, note, point_at, said, settings, sockets, tinted
from screen import BLUE, GREEN, RED, scaled
from support import SANITIZE, document, fails, img, shader, wait_for, write
from test_input import assert_replays, history, wait_for_a_frame

ROOMY = scaled(800, 600)


@pytest.fixture
def listening(window):
    def open_window(*args, **options):
        view = window(*args, "--osc", 0, **options)
        view.port = int(said(view, "note")[0].removeprefix("listening for OSC on 127.0.0.1:"))
        return view

    return open_window


def oscsend(view, text):
    command = ["oscsend", "127.0.0.1", str(view.port), *text.split()]
    subprocess.run(command, check=True, timeout=60)


def send(view, *packets):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        for packet in packets:
            sender.sendto(packet, ("127.0.0.1", view.port))


def padded(text):
    return text.encode() + bytes(4 - len(text.encode()) % 4)


def message(address, *values):
    types = "f" * len(values)
    return padded(address) + padded("," + types) + struct.pack(">" + types, *values)


def bundle(*elements, time=1):
    parts = [struct.pack(">I", len(element)) + element for element in elements]
    return b"#bundle\0" + struct.pack(">Q", time) + b"".join(parts)


def test_it_listens_on_loopback_alone_and_a_port_in_use_is_an_error(listening):
    view = listening(tinted())
    assert sockets(view) == [f"0100007F:{view.port:04X}"]
    problem = f"--osc: cannot listen on 127.0.0.1:{view.port}: address already in use"
    fails(3, problem, "run", "s.glsl", "--osc", f"localhost:{view.port}")
    for text in ("65536", "port", ":9000", "127.0.0.1:", "::1:9000"):
        fails(2, "--osc: expected [HOST:]PORT", "run", "s.glsl", "--osc", text)
    assert document("info")["osc"] is True


def test_a_paused_window_wakes_for_a_message_and_then_rests(listening):
    view = listening(tinted(), "--paused", "--no-overlay")
    view.shows(BLUE)
    oscsend(view, "/tint fff 1 0 0")
    view.shows(RED)
    view.rests()
    send(view, bundle(message("/tint/g", 1), bundle(message("/tint/0", 0), bundle()), time=2**63))
    view.shows(GREEN)


def test_addresses_reach_every_kind_of_parameter(listening):
    declarations = """
    uniform int count = 1; uniform bool lit = false;
    uniform vec2 points[2] = vec2[](vec2(0), vec2(0));
    struct Light { float power; }; uniform Light lights[2];
    """
    view = listening(
        tinted(declarations, "float(count) + float(lit) + points[1].x + lights[1].power")
    )
    for text in ("/speed d 9.5", "/count i -3", "/lit T", "/lights/1/power h 2"):
        oscsend(view, text)
    send(
        view,
        bundle(message("/points/1/y", 9), message("/points/1", 3, 4), message("/points/1/y", 5)),
    )
    expected = {"speed": "9.5", "count": "-3", "lit": "1", "points": "0,0,3,5"}
    has(view, {**expected, "lights[1].power": "2"})


def test_bad_messages_are_each_reported_once_and_change_nothing(listening):
    view = listening(tinted("uniform int count = 1;\n", "count"))
    good = message("/speed", 3)
    deep = good
    for _ in range(100):
        deep = bundle(deep)
    malformed = [b"", b"/", b"/abc", good[:-4], good + bytes(4), message("ch1/cc1", 1), deep]
    malformed += [message("/\x1b[2J", 1), message("/" + "a" * 300, 1), bundle(good)[:-4]]
    malformed += [bundle(good, b""), bundle(good) + b"\xff" * 4, padded("/a") + padded(",b")]
    cases = [
        (malformed, "OSC: a packet is malformed"),
        ([message("/events", 1)], "/events: there is no parameter 'events'"),
        ([message("/tint/w", 1)], "/tint/w: there is no parameter 'tint.w'"),
        ([message("/tint", 1, 2)], "/tint: 'tint' takes 3 values, not 2"),
        ([message("/speed", float(x)) for x in ("nan", "inf")], "/speed: a value is not finite"),
        ([message("/speed")], "/speed: the message has no value"),
        ([message("/speed", *[1] * 2000)], "/speed: the message has too many values"),
        ([padded("/a") + padded(",s") + padded("s.glsl")], "/a: a value is not a number"),
        ([message("/count", 0.5), message("/count", 1.5)], "/count: "),
    ]
    for packets, warning in cases:
        send(view, *packets, *packets)
        assert view.next("warning")["message"].startswith(warning)
    oscsend(view, "/tint/r f 1")
    has(view, {"tint": "1,0,1"})
    assert len(said(view, "warning")) == len(cases)


def test_a_flood_leaves_the_window_working_and_no_larger(listening):
    view = listening(tinted(), "--no-overlay")
    names = [bundle(*(message(f"/a{i}/b{j}", 1) for j in range(500))) for i in range(100)]
    rounds = []
    must_stop = threading.Event()

    def flood():
        while not must_stop.wait(0.01):
            send(view, *names, *(message("/tint", i / 100, 0, 0) for i in range(100)))
            rounds.append(view.holdings()[2])

    began = time.monotonic()
    sender = threading.Thread(target=flood)
    sender.start()
    try:
        while "no more problems" not in view.next("warning")["message"]:
            pass
        write("s.glsl", Path("s.glsl").read_text().replace("tint * speed", "0, speed, 0"))
        view.shows(GREEN)
        start = len(rounds)
        wait_for(lambda: len(rounds) > start + 100, "the flood")
        assert view.view()
    finally:
        must_stop.set()
        sender.join()
    # A sanitizer keeps what is freed.
    assert SANITIZE != "none" or rounds[-1] - rounds[start] < 40 << 20
    assert len(said(view, "warning")) <= 11 * (1 + (time.monotonic() - began) // 60)
    wait_for(lambda: send(view, message("/speed", 0)) or "speed" in settings(view), "a message")


def test_learned_knobs_cover_the_range_and_come_back_as_options(listening):
    view = listening(tinted(), size=ROOMY)
    view.key("l")
    note(view, "to learn a knob, point at a parameter")
    view.slide_to_end("speed")
    wait_for(lambda: "speed" in settings(view), "the slider")
    view.park_pointer()
    learn(view, "speed")
    oscsend(view, "/fader f 0.5")
    assert note(view, "/fader") == "/fader sets speed from 0 to 4"
    has(view, {"speed": "2"})

    point_at(view, "tint")
    learn(view, "tint.r")
    oscsend(view, "/knob(1) f 0.25")
    note(view, "move a knob for tint.g")
    # Neither the last knob nor a parameter's own address is learned.
    oscsend(view, "/knob(1) f 7")
    oscsend(view, "/speed f 3")
    has(view, {"speed": "3", "tint": "1,0,1"})
    view.key("l")
    note(view, "move a knob for tint.b")
    oscsend(view, "/knob2 f 0")
    has(view, {"speed": "3", "tint": "1,0,0"})
    view.close()
    options = view.next("bindings")["message"]
    assert options == "--bind /fader=speed --bind '/knob(1)=tint.r' --bind /knob2=tint.b"

    view = listening("s.glsl", *shlex.split(options), "--bind=/old=gone", size=ROOMY)
    assert view.next("warning")["message"] == "/old: there is no parameter 'gone'"
    send(view, message("/fader", 0.75), message("/knob2", 0.5))
    has(view, {"speed": "3", "tint": "0,0,0.5"})
    point_at(view, "tint")
    learn(view, "tint.r")
    oscsend(view, "/fader fff 0 1 0")
    has(view, {"speed": "3", "tint": "0,1,0"})
    view.close()
    assert view.next("bindings")["message"] == "--bind /old=gone --bind /fader=tint"


def test_a_knob_keeps_to_the_type_and_the_step(listening):
    declarations = """
    uniform int count = 2; // range 2 6
    uniform float size = 0.; // range 0 1 step 0.4
    uniform bool lit = false;
    """
    bindings = [f"--bind=/knob={name}" for name in ("count", "size", "lit")]
    view = listening(tinted(declarations, "float(count) + size + float(lit)"), *bindings)
    oscsend(view, "/knob f 0.55")
    has(view, {"count": "4", "size": "0.4", "lit": "1"})
    oscsend(view, "/knob f 1")
    has(view, {"count": "6", "size": "1", "lit": "1"})


def test_a_message_waits_for_a_shader_that_loads(listening):
    view = listening(shader(img("broken")), "--no-overlay")
    oscsend(view, "/tint fff 1 0 0")
    tinted()
    view.shows(RED)


def test_recorded_messages_replay_exactly(listening):
    view = listening(history(), "--record-events=e.txt", "--bind=/knob=gain")
    for text, gain in (
        ("/gain d 0.123456789123", "0.123"),
        ("/knob f 0.9", "1"),
        ("/gain f 0.3", "0.3"),
    ):
        oscsend(view, text)
        wait_for(lambda: settings(view).get("gain", "").startswith(gain), "the message")
        wait_for_a_frame(view)
    view.key("space")
    assert_replays(view, (200, 150))
    assert Path("e.txt").read_text().count(" set gain=") == 3
