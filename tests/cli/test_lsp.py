"""What the language server says about shaders. In a text, '‸' is the cursor."""
import pytest
from editor import Editor, edited, name_of, path_of, text_in, uri
from support import document, img, run, write


def errors(editor, name="s.glsl"):
    """The text that each error underlines."""
    found = [each for each in editor.diagnostics(name) if each["severity"] == 1]
    return [text_in(editor.texts[name], each["range"]) for each in found]


def test_diagnostics_follow_the_unsaved_text(editor):
    write("s.glsl", "this is not what is checked")
    editor.open("s.glsl", img("o = vec4(iTime, iResolution);"))
    assert editor.diagnostics("s.glsl") == []
    editor.open("s.glsl", img("\no.x = first;\no.y = second;"))
    assert errors(editor) == ["first", "second"]
    editor.close("s.glsl")
    assert editor.await_diagnostics("s.glsl", 0) == []


@pytest.mark.parametrize(
    "source",
    [
        img("o = vec3(1);"),
        img("float a[2]; a[5] = 1.;"),
        "float f();\n" + img("o += f();"),
        "in vec3 unfed;\n" + img("o.xyz = unfed;"),
        '#include "gone.glsl"\n#frobnicate\n' + img(""),
    ],
)
def test_diagnostics_are_those_of_check(editor, source):
    expected = document("check", write("s.glsl", source), status=1)["files"][0]["diagnostics"]
    editor.open("s.glsl", source)
    found = [each for each in editor.diagnostics("s.glsl") if each["severity"] == 1]
    assert [(each["range"]["start"]["line"] + 1, each["code"]) for each in found] == [
        (each["line"], each["code"]) for each in expected
    ]
    assert all(a["message"].startswith(b["message"]) for a, b in zip(found, expected))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "body, mended",
    [
        ("float speed = 1.; o.x = sped;", "o.x = speed;"),
        ("o = lerp(o, o, .5);", "o = mix(o, o, .5);"),
        ("float a = 1.\no.x = a;", "float a = 1.;"),
        ("o.xyz = gim_rotate_y(1.) * o.xyz;", "#include <gimbal/rotate.glsl>"),
    ],
)
def test_a_quick_fix_mends_the_shader(editor, body, mended, newline):
    editor.open("s.glsl", ("// Title\n" + img(body)).replace("\n", newline))
    [error] = editor.diagnostics("s.glsl")
    params = {"textDocument": {"uri": uri("s.glsl")}, "range": error["range"]}
    actions = editor.request("textDocument/codeAction", params)
    [fix] = [each for each in actions if each.get("kind") == "quickfix"]
    assert fix["diagnostics"] == [error]
    text = editor.changed(fix["edit"])["s.glsl"]
    assert mended in text and text.count("\n") == text.count(newline)
    run("check", write("s.glsl", text))
    only = {"context": {"only": ["refactor"]}}
    assert editor.request("textDocument/codeAction", {**params, **only}) == []


@pytest.mark.parametrize("part", ["part.glsl", "lib/deep/er/still/part.glsl"])
def test_an_included_file_is_checked_as_part_of_its_shader(editor, part):
    write("shaders/middle.glsl", f'#include "../{part}"\n')
    write("shaders/main.glsl", 'float scale;\n#include "middle.glsl"\n' + img("o.x = f();"))
    editor.open(write(part, ""), "float f() { return scale * iTime; }")
    assert editor.diagnostics(part) == []
    editor.open(part, "float f() { return scale * nope; }")
    assert errors(editor, part) == ["nope"]
    editor.open(part, "")
    [error] = editor.await_diagnostics("shaders/main.glsl", 1)
    assert "'f'" in error["message"]


def test_the_includer_is_found_with_no_workspace():
    write("main.glsl", 'float scale;\n#include "lib/part.glsl"\n' + img(""))
    editor = Editor()
    editor.initialize(root=None)
    editor.open(write("lib/part.glsl", ""), "float f() { return scale; }")
    assert editor.diagnostics("lib/part.glsl") == []
    editor.quit()


def test_an_unsaved_includer_counts(editor):
    editor.open("part.glsl", "float f() { return scale; }")
    assert "scale" in errors(editor, "part.glsl")
    editor.open("s.glsl", 'float scale;\n#include "part.glsl"\n' + img(""))
    assert editor.await_diagnostics("part.glsl", 0) == []


def test_an_error_in_a_closed_file_shows_at_its_include_too(editor):
    write("part.glsl", "/* 😀 */ float f() { return nope; }")
    editor.open("s.glsl", '\n#include "part.glsl"\n' + img(""))
    [shown] = editor.diagnostics("s.glsl")
    [error] = editor.await_diagnostics("part.glsl", 1)
    assert text_in(editor.text("part.glsl"), error["range"]) == "nope"
    assert shown["range"]["start"]["line"] == 1
    assert shown["relatedInformation"][0]["location"]["range"] == error["range"]
    editor.open("s.glsl", img(""))
    assert editor.await_diagnostics("part.glsl", 0) == []


def test_other_stages_are_checked_as_what_they_are(editor):
    stages = {
        "v.glsl": "void main() { gl_Position = vec4(iPosition, 1); }",
        "sky.glsl": "void mainCubemap(out vec4 o, vec2 p, vec3 e, vec3 d) { o = d.xyzz; }",
        "blur.glsl": img("o = vec4(1);"),
    }
    directives = '#iVertex "v.glsl"\n#pragma gimbal cubemap sky.glsl\n#iChannel0 "file://blur.glsl"'
    write("main.glsl", directives + "\n" + img(""))
    for name, text in stages.items():
        write(name, text)
    for name, text in stages.items():
        editor.open(name, text)
        assert editor.diagnostics(name) == []
        editor.open(name, text.replace("; }", " + nope; }"))
        assert errors(editor, name) == ["nope"]
        editor.close(name)


def complete(editor, marked, **more):
    return {each["label"]: each for each in editor.ask("completion", marked, **more)["items"]}


SCOPES = """
#define TAU 6.28
// Before all.
float early;
float other(float hidden) { return hidden; }
void mainImage(out vec4 color, vec2 pixel) {
    { float closed; }
    for (int step_count = 0; step_count < 3; step_count++) {
        vec2 early;
        color.x = ‸
        float below;
    }
}
float late;
#define LATER 1
"""


@pytest.mark.parametrize("text", [SCOPES, SCOPES[: SCOPES.index("‸") + 1]])
def test_completion_has_the_names_in_scope(editor, text):
    items = complete(editor, text)
    wanted = "TAU other color pixel step_count iTime iChannel0 smoothstep gl_FragCoord vec3 return"
    assert set(wanted.split()) <= set(items)
    assert not {"hidden", "closed", "below", "late", "LATER", "gim_zero"} & set(items)
    assert items["early"]["detail"] == "vec2 early"
    order = sorted(items, key=lambda name: items[name]["sortText"])
    assert order.index("pixel") < order.index("other") < order.index("iTime")


@pytest.mark.parametrize(
    "before",
    [
        '#include "gone.glsl"\n',
        "#include <gimbal/\n",
        "#defi\n",
        "#if\n",
        "#ifdef GL_ES\n",
        "#iChannel0::Wrap\n",
        "float odd = 1. @ 2.;\n",
        "#define SQ(x) x * x\nfloat open = SQ(1.;\n",
    ],
)
def test_completion_works_after_an_error(editor, before):
    text = before + "struct Hit { float t; };\n" + img("Hit hit; hit.‸") + "/* open"
    assert set(complete(editor, text)) == {"t"}
    assert editor.diagnostics("s.glsl")


TYPES = "struct Ray { vec3 from; float far[2]; };\nRay cast_ray() { Ray r; return r; }\n"


@pytest.mark.parametrize(
    "body, present, absent",
    [
        ("Ray r; r.‸", "from far", "x sin"),
        ("Ray r[2]; o.x = r[1].fr‸ + 1.;", "from far", "x"),
        ("cast_ray().from.‸", "x xyz rgb", "w xyzw from"),
        ("cast_ray().far.‸", "length", "x"),
        ("(p * 2.).‸", "x y xy st", "z"),
        ("o.zy‸", "zy zyx zyw", "zyr"),
        ("texture(iChannel0, p).‸", "rgba", "from"),
        ("iMouse.‸", "zw", "sin"),
        ("Ray r;\n#if 0\nr.from.‸\n#endif\n", "xyz", "w"),
    ],
)
def test_completion_of_members(editor, body, present, absent):
    items = set(complete(editor, TYPES + img(body)))
    assert set(present.split()) <= items and not set(absent.split()) & items


@pytest.mark.parametrize("body", ["// si‸\n", "/* si‸ */", "o.x = 1.‸", "/* open ‸"])
def test_no_completion_in_comments_and_numbers(editor, body):
    assert complete(editor, img(body)) == {}


def test_an_operator_opens_no_list(editor):
    typed = {"context": {"triggerKind": 2, "triggerCharacter": "<"}}
    assert complete(editor, img("if (p.x <‸"), **typed) == {}
    assert "gimbal" in complete(editor, "#include <‸", **typed)


@pytest.mark.parametrize(
    "line, label, result, absent",
    [
        ("#inc‸", "include", "#include", "sin"),
        ("#‸", "iChannel0", "#iChannel0", "sin"),
        ("#include <gimbal/ca‸", "camera.glsl", "#include <gimbal/camera.glsl", "a.glsl"),
        ('#include "‸"', "sub", '#include "sub/"', "wood.png"),
        ('#include "sub/b.g‸', "b.glsl", '#include "sub/b.glsl', "a.glsl"),
        ('#iChannel1 "file://w‸', "wood.png", '#iChannel1 "file://wood.png', "notes.txt"),
        ('#iChannel1 "k‸', "keyboard", '#iChannel1 "keyboard', "notes.txt"),
        ("#iChannel1::W‸", "WrapMode", "#iChannel1::WrapMode", "Clamp"),
        ('#iChannel1::WrapMode "‸', "Clamp", '#iChannel1::WrapMode "Clamp', "Linear"),
        ('#iVertex "‸', "a.glsl", '#iVertex "a.glsl', "wood.png"),
        ("#pragma gimbal ‸", "mesh", "#pragma gimbal mesh", "include"),
        ("#pragma gimbal mesh s‸", "sphere", "#pragma gimbal mesh sphere", "mesh"),
        ("#pragma gimbal lo‸", "loop", "#pragma gimbal loop", "--size"),
        ("#pragma gimbal camera --or‸", "--orbit", "#pragma gimbal camera --orbit", "--size"),
        ("#define FAST\n#ifdef F‸", "FAST", "#define FAST\n#ifdef FAST", "sin"),
        ("#define T iTi‸", "iTime", "#define T iTime", "include"),
    ],
)
def test_completion_of_directives(editor, line, label, result, absent):
    for name in ["a.glsl", "sub/b.glsl", "wood.png", "notes.txt"]:
        write(name, "")
    items = complete(editor, line + "\n" + img(""))
    assert edited(editor.texts["s.glsl"], [items[label]["textEdit"]]) == result + "\n" + img("")
    assert absent not in items


def test_completing_a_library_function_adds_its_include(editor):
    marked = "#version 300 es\n" + img("o.xyz = gim_rot‸(1.) * o.xyz;")
    item = complete(editor, marked)["gim_rotate_y"]
    assert "mat3 gim_rotate_y(" in item["detail"] and item["documentation"]["value"]
    text = edited(editor.texts["s.glsl"], [item["textEdit"], *item["additionalTextEdits"]])
    assert text.startswith("#version 300 es\n#include <gimbal/rotate.glsl>\n")
    run("check", write("s.glsl", text))
    again = complete(editor, text.replace("gim_rotate_y", "gim_‸"))
    assert "additionalTextEdits" not in again["gim_rotate_y"]


COMMENTED = """// Not this.

// The distance to a ball.
// Negative inside.
float ball(vec3 p, float radius) { return length(p) - radius; }
/* Flat. */
float ball(vec2 p) { return length(p); }
/**
 * What a ray met.
 */
struct Hit {
    float t; // along the ray
    int id;
};
const float EDGE = 0.5 * 2.0; // in metres
// Squares it.
#define SQ(x, unused) ((x) * (x))
"""


@pytest.mark.parametrize(
    "body, code, comment",
    [
        (
            "ba‸ll(o.xyz, 1.);",
            "float ball(vec3 p, float radius)",
            "The distance to a ball.\nNegative inside.",
        ),
        ("ball‸(p);", "float ball(vec2 p)", "Flat."),
        ("‸Hit h;", "struct Hit {\n    float t;\n    int id;\n}", "What a ray met."),
        ("Hit h; h.‸t;", "float t", "along the ray"),
        ("Hit h; h.‸id;", "int id", ""),
        ("‸EDGE;", "const float EDGE = 0.5 * 2.0", "in metres"),
        ("‸SQ(1., 0);", "#define SQ(x, unused) ((x) * (x))", "Squares it."),
        ("SQ(‸p, 0);", "vec2 p", ""),
        ("o.‸zy;", "vec2 zy", ""),
        ("‸iTime;", "uniform float iTime", "Seconds since the start."),
        ("‸gim_ray_at", "vec3 gim_ray_at(gim_ray ray, float t)", "The point at `t` along a ray."),
    ],
)
def test_hover(editor, body, code, comment):
    shown = editor.ask("hover", COMMENTED + img(body))["contents"]["value"]
    assert shown.replace("in vec2", "vec2") == f"```glsl\n{code}\n```\n\n{comment}".rstrip()


def test_hover_explains_built_ins_and_directives(editor):
    code, summary = editor.ask("hover", img("‸mix(o, o, .5);"))["contents"]["value"].split("\n\n")
    assert "genType mix(" in code and summary.endswith(".")
    assert "vertex shader" in editor.ask("hover", '#i‸Vertex "v.glsl"')["contents"]["value"]
    assert editor.ask("hover", img("/* ‸mix */")) is None
    assert editor.ask("hover", img("‸unknown;")) is None


@pytest.mark.parametrize(
    "body, label, parameter",
    [
        ("ball(o.xyz‸, 1.);", "float ball(vec3 p, float radius)", "vec3 p"),
        ("ball(vec3(1, 2, 3), ‸", "float ball(vec3 p, float radius)", "float radius"),
        ("ball(vec3(1, ‸", "float ball(vec3 p, float radius)", "vec3 p"),
        ("ball(p‸);", "float ball(vec2 p)", "vec2 p"),
        ("Hit(1., ‸", "Hit(float t, int id)", "int id"),
        ("SQ(1., ‸", "SQ(x, unused)", "unused"),
        ("gim_ray_at(r, ‸", "vec3 gim_ray_at(gim_ray ray, float t)", "float t"),
        ("ball(o.xyz, sin(‸", "genType sin(", "genType"),
    ],
)
def test_signatures(editor, body, label, parameter):
    call = editor.ask("signatureHelp", COMMENTED + img(body))
    chosen = call["signatures"][call["activeSignature"]]
    assert chosen["label"].startswith(label) and chosen["documentation"]["value"]
    assert chosen["parameters"][call["activeParameter"]]["label"].startswith(parameter)


def test_no_signature_outside_a_call(editor):
    assert editor.ask("signatureHelp", img("sin(1.); if (‸")) is None


def places(locations):
    return [(name_of(each["uri"]), each["range"]["start"]["line"]) for each in locations]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("float a;\nfloat f() {\nfloat a;\nreturn ‸a; }", [("s.glsl", 2)]),
        ("float f();\nfloat g() { return ‸f(); }\nfloat f() { return 1.; }", [("s.glsl", 2)]),
        ("#define A 1\n#undef A\n#define A 2\nint a = ‸A;\n#define A 3", [("s.glsl", 2)]),
        ("float k;\n#define TWICE (2. * ‸k)\n", [("s.glsl", 0)]),
        ('#include "part.glsl"\nfloat a = ‸shared_value;', [("part.glsl", 1)]),
        ('#include "pa‸rt.glsl"', [("part.glsl", 0)]),
        ('#iChannel0 "file://pa‸rt.glsl"', [("part.glsl", 0)]),
        ("float a = ‸iTime;", []),
        ("float a = ‸sin(1.);", []),
    ],
)
def test_definition(editor, text, expected):
    write("part.glsl", "\nfloat shared_value;")
    assert places(editor.ask("definition", text)) == expected


def test_definition_leads_into_the_library_and_on_from_there(editor):
    [place] = editor.ask("definition", "#include <gimbal/camera.glsl>\n" + img("‸gim_camera_ray"))
    text = path_of(place["uri"]).read_text()
    assert text_in(text, place["range"]) == "gim_camera_ray"
    name = name_of(place["uri"])
    marked = text.replace("gim_ray_through", "‸gim_ray_through")
    [inner] = editor.ask("definition", marked, name)
    assert text_in(path_of(inner["uri"]).read_text(), inner["range"]) == "gim_ray_through"
    assert editor.diagnostics(name) == []


def test_references_reach_every_shader_that_shares_the_file(editor):
    write("common.glsl", "float noise() { return 1.; }")
    write("other.glsl", '#include "common.glsl"\n\n' + img("o.x = noise();"))
    write("stranger.glsl", "float noise() { return 2.; }\n" + img("o.x = noise();"))
    marked = '#include "common.glsl"\n' + img("o.x = ‸noise();")
    uses = [("other.glsl", 2), ("s.glsl", 1)]
    for with_declaration, expected in [(True, [("common.glsl", 0), *uses]), (False, uses)]:
        found = editor.ask("references", marked, context={"includeDeclaration": with_declaration})
        assert sorted(places(found)) == expected
    assert len(editor.ask("documentHighlight", marked)) == 1
    changed = editor.changed(editor.ask("rename", marked, newName="grain"))
    assert sorted(changed) == ["common.glsl", "other.glsl", "s.glsl"]
    for name, text in changed.items():
        write(name, text)
    run("check", "s.glsl", "other.glsl")


# Each '@' is the name "old", and must change. Each "old" must stay.
@pytest.mark.parametrize(
    "template",
    [
        "float @; // old\nfloat f(float old) { return old; }\nfloat g() { return @; }",
        "struct A { float @; }; struct B { float old; };\n"
        "float f(A a, B b, float old) { return a.@ + b.old + old; }",
        "struct @ { int i; };\n@ f(@ a) { return @(a.i); }",
        "float @(int i);\nfloat old(vec2 v) { return @(1); }\nfloat @(int i) { return old(vec2(i)); }",
        "float @;\n#define USED (@ * 2.)\n#define UNUSED @\n#define OWN(old) old\n"
        "float f() { return USED + OWN(@); }",
        "float @;\n#if 0\nfloat f() { return @; }\n#endif\n",
        "#ifdef FAST\nconst int @ = 1;\n#else\nconst int @ = 2;\n#endif\nint n = @;",
        "#ifndef @\n#define @ 2\n#endif\n#if defined(@) && @ > 1\n#define B @\n#endif\n"
        "int n = @ + B;\n#undef @\nint old;",
        "#define SQ(@) (@ * @)\nfloat old = SQ(2.);",
        "#define GET @\nfloat f(float @) { return GET; }\nfloat g(float @) { return GET; }\n"
        "float h(float old) { return old; }",
        "#iUniform float @ = 1. in { 0, 2 }\nfloat f() { return @; }",
    ],
)
def test_rename_from_each_place(editor, template):
    parts = (template + "\n" + img("")).split("@")
    for at in range(1, len(parts)):
        marked = "old".join(parts[:at]) + "‸old" + "old".join(parts[at:])
        span = editor.ask("prepareRename", marked)
        assert text_in(editor.texts["s.glsl"], span) == "old"
        changed = editor.changed(editor.ask("rename", marked, newName="fresh"))
        assert changed == {"s.glsl": "fresh".join(parts)}


def test_rename_keeps_a_varying_matched(editor):
    write("v.glsl", "out vec3 tint;\nvoid main() { tint = iNormal; gl_Position = vec4(1); }")
    marked = '#iVertex "v.glsl"\nin vec3 ‸tint;\n' + img("o.xyz = tint;")
    changed = editor.changed(editor.ask("rename", marked, newName="hue"))
    assert [text.count("hue") for _, text in sorted(changed.items())] == [2, 2]


@pytest.mark.parametrize(
    "text, name, reason",
    [
        ("float ‸a;", "2b", "not a valid name"),
        ("float ‸a;", "vec3", "reserves"),
        ("float ‸a; float b;", "b", "already means"),
        ("float ‸a; float f(float b) { return a; }", "b", "already means"),
        ("float b; float f(float ‸a) { return b; }", "b", "already means"),
        ("float f(float ‸a) { return sin(a); }", "sin", "already means"),
        ("struct S { int ‸a, b; };", "b", "already means"),
        ("#define B 1\nfloat ‸a;", "B", "already means"),
        ("#define F(‸a, b) a + b", "b", "already means"),
        ("float a = ‸iTime;", "b", "by that name"),
        ("float a = ‸sin(1.);", "b", "not declared"),
        ("uniform vec3 ‸iEye;", "b", "by that name"),
        ("void ‸mainImage(out vec4 o, vec2 p) {}", "b", "by that name"),
        ("#include <gimbal/ray.glsl>\n‸gim_ray r;", "b", "<gimbal/ray.glsl>"),
        ("#define V(n) a##n\nfloat ‸a1; float b = V(1);", "c", "##"),
        ("float a; ‸", "b", "no name"),
    ],
)
def test_rename_refuses_what_would_change_the_meaning(editor, text, name, reason):
    response = editor.exchange("textDocument/rename", {**editor.at(text), "newName": name})
    assert reason in response["error"]["message"]


def test_rename_may_reuse_a_name_from_another_scope(editor):
    marked = "float f(float b) { return b; }\nfloat g(float ‸a) { return a; }"
    changed = editor.changed(editor.ask("rename", marked, newName="b"))
    assert changed["s.glsl"].endswith("float g(float b) { return b; }")


def test_symbols(editor):
    write("part.glsl", "float included_ball;")
    symbols = editor.ask("documentSymbol", '‸#include "part.glsl"\n' + COMMENTED + img("int i;"))
    text = editor.texts["s.glsl"]
    names = [("ball", 12), ("ball", 12), ("Hit", 23), ("EDGE", 14), ("SQ", 14), ("mainImage", 12)]
    assert [(text_in(text, each["selectionRange"]), each["kind"]) for each in symbols] == names
    assert text_in(text, symbols[1]["range"]) == "float ball(vec2 p) { return length(p); }"
    assert [each["name"] for each in symbols[2]["children"]] == ["t", "id"]
    found = editor.request("workspace/symbol", {"query": "BLl"})
    assert [each["name"] for each in found] == ["included_ball", "ball", "ball"]


def test_colors(editor):
    body = "vec3(1, .5, 0.25f); vec4(0., 0., 1., .5); vec3(2, 0, 0); vec3(p, 1); vec3(-1, 0, 0);"
    swatches = editor.ask("documentColor", img(body + "normalize(vec3(1, 1, 0));‸"))
    assert [list(each["color"].values()) for each in swatches] == [
        [1, 0.5, 0.25, 1],
        [0, 0, 1, 0.5],
    ]
    picked = {"red": 1 / 3, "green": 0, "blue": 1, "alpha": 0.5}
    text = editor.texts["s.glsl"]
    params = {"textDocument": {"uri": uri("s.glsl")}, "color": picked}
    edits = [
        editor.request("textDocument/colorPresentation", {**params, "range": each["range"]})[0]
        for each in swatches
    ]
    result = edited(text, [each["textEdit"] for each in edits])
    assert "{ vec3(0.333, 0.0, 1.0); vec4(0.333, 0.0, 1.0, 0.5); vec3(2" in result
