"""MIDI, through a JACK server of the test's own that has the dummy driver."""
import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
from knobs import learn, note, point_at, said, settings, tinted
from screen import BLUE, NO_SOUND, scaled
from support import document, fails, near, wait_for, write
from test_input import assert_replays, history, wait_for_a_frame

# JACK has room for few names, and frees one that was left behind only when it is used again.
SERVER = f"gimbal-test-{os.stat(Path(__file__).parent).st_ino}"


@pytest.fixture(autouse=True)
def no_other_devices(monkeypatch):
    monkeypatch.setenv("JACK_DEFAULT_SERVER", SERVER)
    monkeypatch.setenv("JACK_NO_AUDIO_RESERVATION", "1")
    monkeypatch.setenv("ALSA_CONFIG_PATH", NO_SOUND)


def ports():
    command = [sys.executable, Path(__file__).with_name("jack_ports.py")]
    return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout


@pytest.fixture
def server():
    # It waits for slow clients, so that a busy machine loses no message.
    options = ["--name", SERVER, "--no-realtime", "--sync", "--timeout", "5000", "-d", "dummy"]
    process = subprocess.Popen(["jackd", *options], stdout=subprocess.DEVNULL)
    try:
        wait_for(ports, "the JACK server")
        yield process
    finally:
        process.terminate()
        process.wait(60)


@contextlib.contextmanager
def device(name):
    """Gives a function that sends messages."""
    command = [sys.executable, Path(__file__).with_name("midi_device.py"), name]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        assert child.stdout.readline() == "ready\n"
        yield lambda *messages: print(*messages, sep="\n", file=child.stdin, flush=True)


def turn(view, send, message, expected):
    """A connection takes effect a little after it is made, so this repeats the message."""
    wait_for(lambda: send(message) or settings(view) == expected, expected)


def test_with_no_server_there_is_an_error_and_none_is_started(monkeypatch):
    os.chmod(write("jackd", "#!/bin/sh\ntouch started\n"), 0o755)
    write(".jackdrc", os.path.abspath("jackd") + " -d dummy\n")
    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.setenv("JACK_START_SERVER", "1")
    errors = fails(3, "--midi: there is no MIDI device", "run", tinted(), "--midi")
    assert len(errors.splitlines()) == 1
    assert not Path("started").exists()
    assert document("info")["midi"] is True


def test_devices_are_opened_only_as_asked(server, window):
    with device("Knobs"), device("Pads"):
        errors = fails(3, "there is no MIDI device 'keys'", "run", tinted(), "--midi", "keys")
        assert "the devices are 'Knobs:out', 'Pads:out'" in errors
        view = window("s.glsl")
        assert "gimbal" not in ports()
        view.close()
        for options, names in (
            (["s.glsl", "--midi", "pads"], "'Pads:out'"),
            (["--midi", "s.glsl"], "'Knobs:out', 'Pads:out'"),
        ):
            view = window(*options)
            assert said(view, "note") == ["listening for MIDI from " + names]
            assert "gimbal" in ports()
            view.close()


def test_a_knob_is_learned_and_comes_back_as_an_option(server, window):
    with device("Knobs") as send:
        view = window(tinted(), "--midi", "--paused", size=scaled(800, 600))
        wait_for(lambda: send("b2 07 10") or settings(view) or said(view, "warning"), "a warning")
        assert said(view, "warning") == ["ch3/cc7: it sets no parameter; L learns one"]
        point_at(view, "speed")
        learn(view, "speed")
        # A clock tick, a program change, a system message and a short message are not knobs.
        send("f8", "c0 05", "f0 01 f7", "b0 01", "b2 07 7f")
        assert note(view, "ch") == "ch3/cc7 sets speed from 0 to 4"
        turn(view, send, "b2 07 00", {"speed": "0"})
        view.close()
        assert view.next("bindings")["message"] == "--bind ch3/cc7=speed"


def test_notes_and_bend_wake_a_resting_window_that_outlives_the_server(server, window):
    bindings = ["--bind=ch10/note36=tint.r", "--bind=ch1/bend=tint.g"]
    with device("Pads") as send:
        view = window(tinted(), "--midi=Pads:out", "--no-overlay", *bindings)
        view.shows(BLUE)
        wait_for(lambda: send("99 24 7f") or near(view.color(), [255, 0, 255]), "the note")
        view.rests()
        send("89 24 40", "e0 00 40")
        view.shows([0, 128, 255])
    server.terminate()
    server.wait(60)
    assert "tint" in settings(view)


def test_recorded_knobs_replay_exactly(server, window):
    with device("Knobs") as send:
        view = window(history(), "--midi", "--bind=ch1/cc1=gain", "--record-events=e.txt")
        for message, gain in (("b0 01 7f", "1"), ("b0 01 40", "0.5")):
            turn(view, send, message, {"gain": gain})
            wait_for_a_frame(view)
        view.key("space")
        assert_replays(view, (200, 150))
