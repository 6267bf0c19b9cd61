"""`gimbal dap`, as an editor uses it."""
import re
from pathlib import Path

import pytest
from debugger import Debugger
from editor import framed
from support import IS_WINDOWS, absolute, img, shader, toy, toy_pass, write

TWICE = """\
float twice(float x) {
    float y = 2.0 * x;
    return y;
}
"""
SCENE = """\
#include "twice.glsl"
struct Hit { float t; vec2 uv[2]; };
uniform float gain = 3.0;
float total = 0.0;
void mainImage(out vec4 o, in vec2 p) {
    mat2 m = mat2(1, 2, 3, 4);
    Hit hit = Hit(p.x, vec2[](p, -p));

    for (int i = 0; i < 5; i++) {
        total += twice(float(i)) + twice(gain);
    }
    o = vec4(total, hit.t, m[1]);
}
"""


@pytest.fixture
def dap():
    write("twice.glsl", TWICE)
    shader(SCENE)
    with Debugger() as debugger:
        yield debugger


def launch(dap, path="s.glsl", **more):
    dap.launch(path, "--pixel", "1,2", "--size", "8x8", **more)


def values(variables):
    return {name: variable["value"] for name, variable in variables.items()}


def file_of(frame):
    path = frame["source"]["path"]
    return Path(path[2:].replace("\\", "/") if IS_WINDOWS else path)


def test_stepping(dap):
    launch(dap, stopOnEntry=True)
    assert dap.start() == ("entry", 6)
    moves = "next next next stepIn next stepBack stepBack stepIn next next next stepIn stepOut"
    lines = [dap.go(move)[1] for move in moves.split()]
    assert lines == [7, 9, 10, 2, 3, 2, 10, 2, 3, 9, 10, 2, 9]
    assert dap.go("stepBack") == ("step", 10)
    assert dap.evaluate("i") == "1"
    assert dap.go("reverseContinue") == ("entry", 6)
    assert dap.go("continue") is None
    assert "Image, frame 0, pixel 1,2: vec4(50.0, 1.5, 3.0, 4.0)" in dap.console


def test_the_last_statement_s_result_can_be_seen(dap):
    launch(dap)
    dap.break_at("s.glsl", 12)
    assert dap.start() == ("breakpoint", 12)
    assert dap.go("next")[0] == "step"
    assert dap.frames()[0]["name"] == "mainImage (ended)"
    assert dap.scope("Locals")["o"]["value"] == "vec4(50.0, 1.5, 3.0, 4.0)"
    assert dap.go("stepBack") == ("breakpoint", 12)
    dap.go("next")
    assert dap.go("next") is None


def test_breakpoints_move_to_a_statement(dap):
    [early] = dap.break_at("twice.glsl", 1)
    assert not early["verified"]
    launch(dap)
    changed = dap.event("breakpoint")["body"]["breakpoint"]
    assert (changed["id"], changed["verified"], changed["line"]) == (early["id"], True, 2)
    placed = dap.break_at("s.glsl", 8, 13)
    assert [(each["verified"], each.get("line")) for each in placed] == [(True, 9), (False, None)]
    assert "in this file" in dap.break_at(write("other.glsl", TWICE), 2)[0]["message"]

    assert dap.start() == ("breakpoint", 9)
    assert dap.go("continue") == ("breakpoint", 2)
    stack = [(each["name"], file_of(each).name, each["line"]) for each in dap.frames()]
    assert stack == [("twice", "twice.glsl", 2), ("mainImage", "s.glsl", 10)]
    dap.break_at("twice.glsl")
    assert dap.go("continue") == ("breakpoint", 9)
    assert dap.evaluate("total") == "6.0"


@pytest.mark.parametrize(
    "wanted, stops",
    [
        ({"condition": "total > 10.0 && i != 3"}, ["2", "4"]),
        ({"hitCondition": "3"}, ["2"]),
        ({"hitCondition": ">= 4"}, ["3", "4"]),
        ({"condition": "i > 0", "hitCondition": "% 2"}, ["2", "4"]),
    ],
)
def test_conditions_and_hit_counts_hold_both_ways(dap, wanted, stops):
    launch(dap)
    dap.break_at("s.glsl", {"line": 10, **wanted}, 12)
    forwards = []
    stop = dap.start()
    while stop != ("breakpoint", 12):
        forwards.append(dap.evaluate("i"))
        stop = dap.go("continue")
    backwards = []
    while dap.go("reverseContinue")[0] == "breakpoint":
        backwards.append(dap.evaluate("i"))
    assert forwards == backwards[::-1] == stops


def test_a_condition_that_cannot_be_used_says_why(dap):
    launch(dap)
    bad = dap.break_at("s.glsl", {"line": 10, "condition": "j"}, {"line": 7, "hitCondition": "x"})
    assert not bad[0]["verified"] and "'j'" in bad[0]["message"]
    assert not bad[1]["verified"] and "hit count" in bad[1]["message"]
    assert dap.start() is None


def test_variables_and_expressions(dap):
    launch(dap)
    dap.break_at("twice.glsl", {"line": 3, "hitCondition": "3"})
    dap.start()
    assert values(dap.scope("Locals")) == {"x": "1.0", "y": "2.0"}
    assert values(dap.scope("Globals")) == {"total": "6.0"}
    assert values(dap.scope("Uniforms"))["gain"] == "3.0"

    outer = dap.scope("Locals", frame=1)
    assert values(dap.children(outer["m"])) == {"[0]": "vec2(1.0, 2.0)", "[1]": "vec2(3.0, 4.0)"}
    array = dap.children(outer["hit"])["uv"]
    assert (array["type"], array["indexedVariables"]) == ("vec2[2]", 2)
    [second] = dap.children(array, filter="indexed", start=1, count=1).values()
    component = dap.children(second)["y"]
    assert (component["value"], component["evaluateName"]) == ("-2.5", "hit.uv[1].y")

    assert dap.evaluate("hit.uv[1].y", frame=1, context="hover") == "-2.5"
    assert dap.evaluate("x + y * iResolution.x", context="repl") == "17.0"
    assert "'hit'" in dap.refusal("evaluate", expression="hit.t", frameId=dap.frames()[0]["id"])


def test_the_first_nan(dap):
    source = "float same(float x) { return x; }\n" + img(
        "\nfloat a = same(p.x);\nfloat b = same(sqrt(-a));\no = vec4(b);"
    )
    launch(dap, shader(source))
    [nan] = dap.capabilities["exceptionBreakpointFilters"]
    dap.request("setExceptionBreakpoints", filters=[nan["filter"]])
    assert dap.start() == ("exception", 4)
    assert dap.request("exceptionInfo", threadId=1)["exceptionId"] == "NaN"
    assert dap.evaluate("a") == "1.5"
    assert dap.go("continue") is None


def test_the_library_has_source_and_breakpoints(dap):
    path = shader("#include <gimbal/all.glsl>\n" + img("o.xyz = gim_rotate_y(0.)[0];"))
    launch(dap, path, stopOnEntry=True)
    dap.start()
    _, line = dap.go("stepIn")
    frame = dap.frames()[0]
    assert frame["name"] == "gim_rotate_y"
    assert "gim_rotate_y" in "".join(file_of(frame).read_text().splitlines()[:line][-2:])
    dap.go("stepOut")
    assert dap.break_at(frame["source"], line)[0]["verified"]
    assert dap.go("reverseContinue") == ("breakpoint", line)


def test_a_pass_of_json_is_served_as_source(dap):
    code = img("\nfloat a = p.x;\no = vec4(a);")
    launch(dap, toy(toy_pass("image", code)), stopOnEntry=True)
    dap.start()
    source = dap.frames()[0]["source"]
    reference = source["sourceReference"]
    assert dap.request("source", source=source, sourceReference=reference)["content"] == code
    dap.break_at(source, 3)
    assert dap.go("continue") == ("breakpoint", 3)


def cache_files():
    return sorted(path for path in Path("cache/gimbal").rglob("*") if path.is_file())


def test_another_pixel_needs_no_compile_and_an_edit_does():
    write("twice.glsl", TWICE)
    program = absolute(shader(SCENE))
    with Debugger({"XDG_CACHE_HOME": absolute("cache")}) as dap:
        dap.launch("s.glsl", "--size", "8x6")
        dap.break_at("s.glsl", {"line": 10, "hitCondition": "4"})
        dap.start()
        assert (dap.evaluate("p"), dap.evaluate("i")) == ("vec2(4.5, 3.5)", "3")
        # A compile would put its translation back.
        assert cache_files()
        for path in cache_files():
            path.unlink()

        assert dap.evaluate("pixel 7,0", context="repl") == "Image, frame 0, pixel 7,0"
        assert dap.stop() == ("step", 10)
        assert (dap.evaluate("p"), dap.evaluate("i")) == ("vec2(7.5, 0.5)", "3")
        assert "outside" in dap.refusal("evaluate", expression="pixel 8,0", context="repl")
        again = {"program": program, "args": ["--pixel=2,1", "--size", "8x6"]}
        assert dap.go("restart", arguments=again) == ("breakpoint", 10)
        assert (dap.evaluate("p"), dap.evaluate("i")) == ("vec2(2.5, 1.5)", "3")
        assert not cache_files()

        write("twice.glsl", TWICE.replace("2.0", "two"))
        assert dap.go("restart") == ("step", 10)
        assert re.search("Not restarted.*'two'", dap.console)
        assert dap.go("stepIn") == ("step", 2)
        write("twice.glsl", TWICE.replace("2.0", "10.0"))
        dap.go("restart")
        assert dap.evaluate("total") == "120.0"


def test_a_failing_test_opens_at_its_assertion(dap):
    source = """#include "twice.glsl"
void test_fine() { expect(true); }
void test_small(float x) {
    expect(x == x);
    expect(twice(x) < 18.0);
}"""
    dap.launch(write("a.test.glsl", source))
    assert dap.start() == ("exception", 5)
    assert "twice(x) < 18.0" in dap.request("exceptionInfo", threadId=1)["description"]
    assert float(dap.evaluate("x")) >= 9
    assert dap.go("stepIn") == ("step", 2)
    assert dap.go("continue") is None
    assert dap.event("exited")["body"]["exitCode"] == 1

    fine = {"program": absolute("a.test.glsl"), "args": ["--filter=fine"], "stopOnEntry": True}
    assert dap.go("restart", arguments=fine) == ("entry", 2)


def test_a_condition_follows_the_pixel(dap):
    launch(dap)
    dap.break_at("s.glsl", {"line": 10, "condition": "i == int(p.x)"})
    dap.start()
    dap.evaluate("pixel 4,0", context="repl")
    dap.stop()
    assert dap.go("continue") == ("breakpoint", 10)
    assert dap.evaluate("i") == "4"


def test_a_long_run_can_be_paused(dap):
    launch(dap, shader(img("for (int i = 0; i < 60000; i++) o.x += 1.;")), stopOnEntry=True)
    dap.start()
    resume = b'{"seq": 0, "type": "request", "command": "continue"}'
    dap.write(framed(resume) + framed(resume.replace(b"continue", b"pause")))
    assert dap.event("stopped", "terminated")["body"]["reason"] == "pause"
    assert dap.evaluate("o") != "vec4(0.0, 0.0, 0.0, 0.0)"


def test_lines_may_count_from_zero():
    write("twice.glsl", TWICE)
    with Debugger(linesStartAt1=False, columnsStartAt1=False) as dap:
        launch(dap, shader(SCENE))
        dap.break_at("s.glsl", 5)
        assert dap.start() == ("breakpoint", 5)
        assert dap.frames()[0]["column"] == 4
        assert "m" not in dap.scope("Locals")


def test_a_launch_fails_with_its_errors(dap):
    path = absolute(shader(img("\no = missing;\no.x = absent;")))
    message = dap.refusal("launch", program=path)
    for text in (message, dap.console):
        assert "s.glsl:2:5: error: " in text and "s.glsl:3:7: error: " in text
    assert "--json: unknown option" in dap.refusal("launch", program=path, args=["--json"])
    assert "array of strings" in dap.refusal("launch", program=path, args=[1])
    assert "program" in dap.refusal("launch")
    assert "cwd" in dap.refusal("launch", program=path, cwd=absolute("nowhere"))


def test_it_survives_malformed_messages(dap):
    commands = """setBreakpoints setExceptionBreakpoints threads source pause exceptionInfo
        stackTrace scopes variables evaluate attach initialize""".split()
    keys = "source frameId variablesReference expression filters startFrame levels start count"
    odd = [None, "", -1, 1e300, 2**31 - 2, [[]], {"sourceReference": 7}]

    def send_nonsense():
        dap.write(b"Content-Length: x\r\n\r\n" + framed(b"{") + framed(b"[]") + framed(b"{}"))
        for command in commands:
            for value in odd:
                dap.exchange(command, value)
                dap.exchange(command, dict.fromkeys(keys.split(), value))

    send_nonsense()
    assert "not JSON" in dap.console and "not a request" in dap.console
    assert "nothing is stopped" in dap.refusal("next")
    assert "program" in dap.refusal("restart")
    launch(dap, stopOnEntry=True)
    dap.start()
    send_nonsense()
    assert "line" in dap.refusal("setBreakpoints", source={"path": "s.glsl"}, breakpoints=[None])
    assert dap.go("next") == ("step", 7)
