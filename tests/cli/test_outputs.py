"""What a command may replace, what --resume continues, and what is left when a run goes wrong."""
import ctypes
import os
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import (
    GIMBAL,
    IS_WINDOWS,
    NO_GL,
    document,
    fails,
    img,
    picture,
    preloading,
    run,
    save_picture,
    shader,
    streams,
    toy,
    toy_pass,
    wait_for,
    write,
)

RAMP = img("o = vec4(p / iResolution.xy, float(iFrame) / 255., 1);")
SOUND = "vec2 mainSound(int n, float t) { return vec2(.5); }\n"
PASSING = "void test_a() { expect(1 < 2); }\n"


def snapshot():
    return {
        str(path): (path.lstat().st_ino, path.read_bytes() if path.is_file() else None)
        for path in Path().rglob("*")
    }


def refused(name, cause, *args):
    """There is no GL, so a refusal that came after any drawing would have another status."""
    before = snapshot()
    assert cause in fails(2, f"'{name}'", *args, env=NO_GL)
    assert snapshot() == before


def as_ordinary_user():
    """For preexec_fn: takes away root's power to ignore permissions."""
    drop_from_bounding_set, override, read_search = 24, 1, 2
    if os.geteuid() == 0:
        for capability in (override, read_search):
            assert ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0) == 0


def golden(source, name, options=""):
    return f'#pragma gimbal golden "{source}" "{name}" --size 4x4 {options}\n'


@pytest.fixture
def project():
    """A shader with an include, a texture and events, and tests of it."""
    save_picture("t1.png", [[[10, 20, 30]]])
    save_picture("g.png", [[[0, 0, 0]]])
    write("lib.glsl", "const float K = .5;\n")
    write("e.txt", "1 press 1 1\n")
    write("own.txt", "2 release\n")
    shader('#include "lib.glsl"\n#iChannel0 "t1.png"\n' + img("o = K * texture(iChannel0, p);"))
    write("a.test.glsl", PASSING)
    write("b.test.glsl", golden("s.glsl", "g.png", "--events own.txt"))


WRITERS = [
    ("out.png", ["render", "s.glsl", "--size=4x4", "-o"]),
    ("out.jpg", ["render", "s.glsl", "--size=4x4", "-o"]),
    ("out.exr", ["render", "s.glsl", "--size=4x4", "-o"]),
    ("out.mp4", ["render", "s.glsl", "--size=4x4", "-o"]),
    ("out.mov", ["render", "s.glsl", "--size=4x4", "-o"]),
    ("out.webm", ["render", "s.glsl", "--size=4x4", "-o"]),
    ("out.gif", ["render", "s.glsl", "--size=4x4", "-o"]),
    ("out.wav", ["render", "sound.glsl", "--frames=1", "-o"]),
    ("out.glsl", ["bundle", "s.glsl", "-o"]),
    ("out.json", ["bundle", "s.glsl", "-o"]),
    ("out.xml", ["test", "a.test.glsl", "--junit"]),
    ("out.info", ["test", "a.test.glsl", "--coverage"]),
]
RECORDER = ("out.txt", ["run", "s.glsl", "--record-events"])


@pytest.mark.parametrize("name, command", [*WRITERS, RECORDER])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_no_output_replaces_an_input_through_a_link(project, name, command, link):
    write("sound.glsl", SOUND + RAMP)
    for read in (command[1], "e.txt"):
        link(read, name)
        refused(name, "inputs", *command, name, "--events", "e.txt")
        os.remove(name)


@pytest.mark.parametrize("name, command", [*WRITERS, RECORDER])
def test_no_output_replaces_another_kind_of_file(project, name, command):
    write("sound.glsl", SOUND + RAMP)
    for contents in ("my notes\n", '{"name": "x"}', "<html></html>", "#define A 1\n", b"BM\0\0"):
        refused(write(name, contents), "exists and is not", *command, name)
    os.remove(name)
    os.mkdir(name)
    refused(name, "folder", *command, name)
    refused(f"absent/{name}", "No such file", *command, f"absent/{name}")


@pytest.mark.parametrize("name, command", [*WRITERS, RECORDER])
def test_no_output_replaces_a_link_to_nothing(project, name, command):
    write("sound.glsl", SOUND + RAMP)
    os.symlink("nowhere", name)
    refused(name, "link to nothing", *command, name)


@pytest.mark.parametrize("name, command", WRITERS)
def test_an_output_replaces_an_empty_file_and_its_own_kind(project, name, command):
    write("sound.glsl", SOUND + RAMP)
    write(name, "")
    for _ in range(2):
        os.link(name, "earlier")
        run(*command, name)
        assert not os.path.samefile(name, "earlier") and os.path.getsize(name)
        os.remove("earlier")


def test_a_bundle_of_sound_alone_may_be_written_again():
    run("bundle", shader(SOUND), "-o", "b.glsl")
    run("bundle", shader(SOUND.replace(".5", ".25")), "-o", "b.glsl")
    assert ".25" in Path("b.glsl").read_text()


def test_recording_may_replace_an_events_file(project):
    for events in ("# mine\n3 keydown A\n", "# Replay with --size 4x4 --fps 60 --frames 1\n"):
        args = ("run", "s.glsl", "--record-events", write("old.txt", events))
        fails(3, "open a window", *args, env=NO_GL)


def test_a_forgotten_name_costs_no_source_file(project):
    refused("s.glsl", "--record-events", "run", "--record-events", "s.glsl")
    refused("a.test.glsl", "--junit", "test", "--junit", "a.test.glsl", "b.test.glsl")
    refused("a.test.glsl", "--junit", "test", "--junit", "a.test.glsl")
    refused("new.glsl", "names a shader", "run", "--record-events", "new.glsl")
    for name in ("lib.glsl", "t1.png"):
        refused(name, "inputs", "run", "s.glsl", "--record-events", name)
    for name in ("s.glsl", "lib.glsl", "t1.png", "g.png", "own.txt"):
        refused(name, "inputs", "test", "--junit", name)


def test_every_frame_of_a_sequence_is_checked_before_the_first_is_drawn(project):
    refused("t1.png", "inputs", "render", "s.glsl", "--frames=3", "-o", "t%d.png")
    args = ("render", "s.glsl", "--size=2x2", "-o", "f%02d.png")
    refused(write("f07.png", "notes"), "not a PNG", *args, "--frames=8", "--shard=1/2")
    run(*args, "--frames=7")
    assert Path("f07.png").read_text() == "notes"


@pytest.mark.parametrize("name", ["page.txt", "a.png", "plain"])
def test_bundle_refuses_a_name_for_what_it_does_not_write(name):
    refused(name, ".glsl or .json", "bundle", shader(RAMP), "-o", name)


def test_new_and_import_replace_nothing_and_leave_nothing_on_failure():
    refused("page.html", ".glsl", "new", "page.html")
    refused(write("empty.glsl", ""), "already exists", "new", "empty.glsl")
    path = toy(toy_pass("image", RAMP))
    refused(write("d/image.glsl", RAMP), "already exists", "import", path, "-o", "d")
    too_long = "made/" + "x" * 300
    fails(2, "No such file" if IS_WINDOWS else "too long", "import", path, "-o", too_long)
    assert not Path("made").exists()


def test_update_keeps_what_any_test_reads_and_other_kinds_of_file(project):
    write("plain.glsl", RAMP)
    write("a.test.glsl", golden("plain.glsl", "new.png") + golden("plain.glsl", "t1.png"))
    refused("t1.png", "inputs", "test", "--update")
    write("a.test.glsl", golden("plain.glsl", write("notes.png", "notes")))
    refused("notes.png", "not a PNG", "test", "--update")
    write("a.test.glsl", golden("plain.glsl", "new.png"))
    refused("new.png", "inputs", "test", "--update", "--junit", "new.png")


@pytest.mark.parametrize("taken", ["g.actual.png", "g.diff.png"])
def test_a_failed_golden_keeps_another_golden_beside_it(taken):
    write("a.test.glsl", golden(shader(img("o += .5;")), "g.png") + golden("b.glsl", taken))
    write("b.glsl", RAMP)
    run("test", "--update")
    shader(img("o += 1.;"))
    before = snapshot()
    errors = fails(1, "the picture differs", "test")
    assert f"'{taken}' is one of this command's inputs" in errors and snapshot() == before


def test_two_goldens_with_one_path_pass_only_if_they_agree():
    os.symlink(".", "here")
    write("a.test.glsl", golden(write("a.glsl", img("o += 1.;")), "g.png"))
    write("b.test.glsl", golden(write("b.glsl", img("o += .2;")), "here/g.png"))
    for _ in range(2):
        first, second = document("test", "--update", status=1)["tests"]
        assert first["passed"] and "same golden image" in second["failures"][0]["message"]
        assert (picture("g.png") == 255).all()
    write("b.glsl", img("o = vec4(1);"))
    assert document("test", "--update")["passed"] == 2


@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_a_folder_that_cannot_be_read_fails_the_run(mode):
    write("a.test.glsl", PASSING)
    write("shut/deeper/b.test.glsl", "void test_b() { expect(2 < 1); }")
    os.chmod("shut", mode)
    try:
        assert "Permission denied" in fails(2, "'shut", "test", preexec_fn=as_ordinary_user)
    finally:
        os.chmod("shut", 0o755)


def junit_failures():
    return [failure.get("message") for failure in ElementTree.parse("out.xml").iter("failure")]


@pytest.mark.parametrize(
    "args, status, cause",
    [
        (["--filter", "absent"], 1, "no test matches"),
        (["absent"], 2, "does not exist"),
        (["empty"], 1, "no *.test.glsl"),
        (["--device", 999], 3, "no device 999"),
        (["--absent"], 2, "--absent"),
    ],
)
def test_a_run_that_stops_replaces_the_last_junit_report(args, status, cause):
    write("a.test.glsl", PASSING)
    os.mkdir("empty")
    run("test", "--junit", "out.xml")
    assert not junit_failures()
    fails(status, cause, "test", "--junit", "out.xml", *args)
    (message,) = junit_failures()
    assert cause in message


def test_a_killed_run_leaves_no_passing_junit_report():
    write("a.test.glsl", PASSING)
    run("test", "--junit", "out.xml")
    write("a.test.glsl", golden(shader('#iChannel0 "self"\n' + RAMP), "g.png", "--frame 999999999"))
    with subprocess.Popen([GIMBAL, "test", "--junit", "out.xml"]) as process:
        try:
            wait_for(junit_failures, "the report to be replaced")
        finally:
            process.kill()
    assert junit_failures() == ["the run did not finish"]


JOB = ("render", "s.glsl", "--size=4x4", "--events=e.txt", "-o", "f%d.png")


@pytest.mark.parametrize(
    "change",
    [
        lambda: shader(Path("s.glsl").read_text().replace("K *", "K +")),
        lambda: write("lib.glsl", "const float K = .6;\n"),
        lambda: save_picture("t1.png", [[[10, 20, 31]]]),
        lambda: write("e.txt", "1 press 2 1\n"),
        lambda: os.replace("f1.png", "f0.png"),
    ],
)
def test_resume_refuses_after_a_file_changed(project, change):
    run(*JOB, "--frames=2")
    change()
    refused("f0.png", "another job", *JOB, "--frames=4", "--resume")


def test_resume_refuses_after_an_option_changed(project):
    run(*JOB, "--frames=1")
    options = "--size=4x5 --fps=30 --time=0.01 --mouse=1,1,0,0 --orbit=1,2,3 --date=2001,0,1,0 "
    options += "--set=k=1 -DK=L --alpha --depth=16 --supersample=2 --motion-blur=2 --cost "
    options += "--channel=0=g.png"
    for option in options.split():
        refused("f0.png", "another job", *JOB, "--frames=4", "--resume", option)
    for elsewhere in ("--shard=2/2", "--frame=10"):
        refused("f0.png", "another job", *JOB, "--frames=4", "--resume", "--fps=30", elsewhere)


def test_resume_refuses_pictures_with_no_record_and_a_still_of_another_frame(project):
    refused(save_picture("f2.png", [[[0, 0, 0]]]), "no record", *JOB, "--frames=4", "--resume")
    still = ("render", "s.glsl", "--size=4x4", "-o", "a.png")
    run(*still)
    before = snapshot()
    run(*still, "--resume")
    assert snapshot() == before
    refused("a.png", "another job", *still, "--resume", "--frame=1")


@pytest.mark.parametrize("extension", ["png", "jpg", "exr"])
def test_resume_keeps_whole_frames_and_draws_broken_ones_again(extension):
    job = ("render", shader(RAMP), "--size=40x40", "--frames=7", "-o", f"f%d.{extension}")
    run(*job)
    paths = [Path(f"f{n}.{extension}") for n in range(7)]
    whole = [path.read_bytes() for path in paths]
    for n, length in enumerate([0, 1, 150, len(whole[3]) // 2, len(whole[4]) - 1]):
        os.truncate(paths[n], length)
    paths[5].unlink()
    os.link(paths[6], "kept")
    run(*job, "--resume")
    assert [path.read_bytes() for path in paths] == whole and paths[6].samefile("kept")


def test_shards_at_once_from_copies_of_the_project_are_one_job(project):
    for copy in ("1", "2", "3"):
        shutil.copytree(
            ".", copy, ignore=shutil.ignore_patterns("[123]"), copy_function=shutil.copy
        )
    run(*JOB, "--frames=30")
    os.mkdir("out")
    command = [GIMBAL, "render", "--size=4x4", "-o", "out/f%d.png", "--frames=20", "--resume"]
    shards = [
        subprocess.Popen([*command, f"{n}/s.glsl", f"--events={n}/e.txt", f"--shard={n}/3"])
        for n in (1, 2, 3)
    ]
    assert [shard.wait(120) for shard in shards] == [0, 0, 0]
    run(*JOB, "-o", "out/f%d.png", "--time=.25", "--frames=15", "--resume")
    assert len(os.listdir("out")) == 30
    assert all(path.read_bytes() == Path(path.name).read_bytes() for path in Path("out").iterdir())


def unfinished():
    return set(Path().glob("gimbal-unfinished-*"))


def begun():
    """The unfinished files that hold something. An empty one may go at any moment."""
    try:
        return [path for path in unfinished() if path.stat().st_size]
    except FileNotFoundError:
        return []


def test_the_next_export_removes_what_a_killed_one_left_but_not_what_is_in_use():
    endless = [GIMBAL, "render", shader(RAMP), "--size=64x64", "--frames=9999999", "-o", "a.mp4"]
    with subprocess.Popen(endless, start_new_session=True) as process:
        try:
            (left,) = wait_for(begun, "the video to begin")
            run("render", "s.glsl", "--size=2x2", "-o", "b.png")
            assert left.exists()
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    assert sorted(os.listdir()) == ["b.png", left.name, "s.glsl"]
    run("render", "s.glsl", "--size=2x2", "-o", "b.png")
    assert sorted(os.listdir()) == ["b.png", "s.glsl"]


def test_another_machines_unfinished_file_is_removed_only_when_old():
    write("gimbal-unfinished-00000000-recent", "")
    os.utime(write("gimbal-unfinished-00000000-oldest", ""), (0, 0))
    os.utime(write("gimbal-unfinished-notes.txt", ""), (0, 0))
    run("render", "--size=2x2", "-o", "a.png")
    assert sorted(path.name[-6:] for path in unfinished()) == ["es.txt", "recent"]


def test_ffmpeg_is_judged_by_its_status_though_the_parent_ignores_children():
    def ignore_children():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    args = ("render", shader(RAMP), "--size=4x4", "-o", "a.mp4")
    os.chmod(write("bin/ffmpeg", "#!/bin/sh\n/bin/cat >/dev/null\nexit 7\n"), 0o755)
    fails(3, "code 7", *args, env={"PATH": os.path.abspath("bin")}, preexec_fn=ignore_children)
    assert not Path("a.mp4").exists()
    run(*args, preexec_fn=ignore_children)
    assert streams("a.mp4")[0]["nb_read_frames"] == "1"


def test_a_video_into_a_pipe_keeps_its_sound():
    os.mkfifo("pipe.webm")
    with subprocess.Popen(["cp", "pipe.webm", "a.webm"]) as reader:
        try:
            run("render", shader(SOUND + RAMP), "--size=4x4", "--frames=9", "-o", "pipe.webm")
            assert reader.wait(30) == 0
        finally:
            reader.kill()
    assert [stream["codec_type"] for stream in streams("a.webm")] == ["video", "audio"]


@pytest.mark.parametrize("output", ["f0.png", "f%d.png"])
def test_a_file_that_does_not_reach_the_disk_replaces_nothing(output):
    env = preloading("#include <errno.h>\nint fsync(int file) { errno = EIO; return -1; }")
    save_picture("f0.png", [[[1, 2, 3]]])
    before = snapshot()
    fails(2, "Input/output error", "render", "--size=2x2", "-o", output, env=env)
    assert snapshot() == before


FULL_DISK = """
#include <string.h>
#include <sys/statfs.h>
int statfs64(const char *path, struct statfs *disk) {
    memset(disk, 0, sizeof *disk);
    return 0;
}
"""


def test_mesa_keeps_no_cache_on_a_full_disk():
    """Mounting a disk that is really full needs privileges, so this one only says that it is."""
    args = ("render", shader(RAMP), "--size=2x2", "-o", "a.png")
    env = {"MESA_SHADER_CACHE_DIR": os.path.abspath("cache"), "LIBGL_ALWAYS_SOFTWARE": "1"}
    run(*args, env={**env, **preloading(FULL_DISK)})
    assert not Path("cache").exists()
    run(*args, env=env)
    assert Path("cache").exists()
