"""Right values, from GLSL that a compiler or a driver could get wrong."""
import pytest
from support import SOFTPIPE, document, fails, frames, img, near, probe, run, shader, write

DRIVERS = pytest.mark.parametrize("env", [None, SOFTPIPE], ids=["default", "softpipe"])

VALUES = {
    "a constant stored in an array parameter": (
        "void f(inout vec3 c[2]) { c = vec3[2](vec3(1), vec3(2)); }\n"
        + img("vec3 c[2]; f(c); o = vec4(c[0], c[1].x);"),
        [1, 1, 1, 2],
    ),
    "an out array that is never written": (
        "void f(out float a[2]) {}\n" + img("float a[2] = float[](5., 5.); f(a); o += 2. + a[0];"),
        [2] * 4,
    ),
    "in out": (
        "void f(in out float a) { a += 1.; }\n" + img("float a = 2.; f(a); o = vec4(a);"),
        [3] * 4,
    ),
    "an argument's index is taken before the call": (
        "int i; void f(out float x) { i = 1; x = 7.; }\n"
        + img("i = iFrame; vec2 a[2]; f(a[i].y); o = vec4(a[0], a[1]);"),
        [0, 7, 0, 0],
    ),
    "indices are clamped": (
        img(
            "float a[4] = float[](1., 2., 3., 4.); a[int(p.y)] += 0.; int i = int(p.x) + 6;"
            " o = vec4(a[i], vec4(1, 2, 3, 4)[i], a[-i], mat2(1, 2, 3, 4)[uint(i)][-i]);"
        ),
        [4, 4, 1, 3],
    ),
    "a store far out of range is clamped": (
        "struct S { float pad; vec2 a[2]; };\n"
        + img("S s; int i = int(p.x) + 100000000; s.a[i][-i] = 5.; o = vec4(s.a[0], s.a[1]);"),
        [0, 0, 5, 0],
    ),
    "the length of a call": (
        "int n; float[2] f() { n++; return float[2](1., 2.); }\n"
        + img(
            "int a[1], k = f().length(), m = (a = int[int(cosh(0.))](5)).length(); o = vec4(k, n, m, a[0]);"
        ),
        [2, 1, 1, 5],
    ),
    "a variable named as a struct": (
        "struct L { float t; }; float f(L a, L L) { return a.t + L.t; }\n"
        + img("float s = f(L(1.), L(2.)); { float k = .25, L = .5; o = vec4(k, L, s, 1); }"),
        [0.25, 0.5, 3, 1],
    ),
    "a struct named as a built-in": (
        "float d = max(1., 2.);\n" + img("struct max { float a; }; o += max(d).a;"),
        [2] * 4,
    ),
    "the entry as a macro": (
        "#define mainImage(c, q) c = vec4(q, 0, 1)",
        [0.5, 0.5, 0, 1],
    ),
    "names that only GLSL ES 1.00 leaves free": (
        "#version 100\nprecision highp float; float flat(float uint) { return uint; }\n"
        "void main() { float smooth = 1., layout = 2., centroid = 3., case = 4.;"
        " gl_FragColor = vec4(smooth, layout, centroid, flat(case)); }",
        [1, 2, 3, 4],
    ),
    "a built-in overloaded by type": (
        "struct M { float a; }; M mix(M a, M b, float t) { return M(mix(a.a, b.a, t)); }\n"
        "vec2 pow(vec2 a, float b) { return a + b; } const int N = int(pow(2., 2.));\n"
        + img("float v[N]; o = vec4(mix(M(2.), M(4.), p.x).a, pow(vec2(1), 2.), v.length());"),
        [3, 3, 3, 4],
    ),
    "names sized by what they hide": (
        "const int n = 2; int f(out int n[n]) { return n.length(); }\n"
        + img("struct n { int a[n]; } s; o += float(f(s.a));"),
        [2] * 4,
    ),
    "a division by a plain zero": (
        img(
            "o.xy = p / vec2(0, 1); o.zw = vec2(smoothstep(.2, .2, p.x), smoothstep(iTime, iTime, p.y));"
        ),
        ["inf", 0.5, 1, 1],
    ),
    "a division by a zero from elsewhere": (
        "struct S { float blur; } state; float over(float a, float b) { return a / b; }\n"
        + img(
            "state.blur = 0.; float z = 0.; o = vec4(p.x / z, over(-p.x, state.blur * 2.), over(p.x, 2.), 1);"
        ),
        ["inf", "-inf", 0.25, 1],
    ),
    "a variable named mainSound": (img("float mainSound = 1.; o += mainSound;"), [1] * 4),
    "a line continuation in a name": (
        "#def\\\nine V 2.\n" + img("float f\\\r\noo = V; o += fo\\\no;"),
        [2] * 4,
    ),
    "#line": (
        "#define N 7\n#line 100\nconst int a = __LINE__;\n#line (N + 1) 3\n\n"
        + img("o = vec4(a, __LINE__, __FILE__, 1);"),
        [100, 9, 3, 1],
    ),
    "__LINE__ in macros": (
        "#define HERE __LINE__\n#define ALL(a, b) vec4(a, b, HERE, __LINE__)\n"
        + img("o = ALL(HERE,\n__LINE__\n);"),
        [3, 4, 5, 5],
    ),
    "WebGL 1's derivatives": (
        "#version 100\n#extension GL_OES_standard_derivatives : enable\nvoid main() {\n"
        "#ifdef GL_OES_standard_derivatives\ngl_FragColor += dFdx(gl_FragCoord.x);\n#endif\n}",
        [1] * 4,
    ),
    "directives behind SHADER_TOY": (
        "#ifdef SHADER_TOY\n#iUniform float gain = 0.5\n#else\nuniform float gain;\n#endif\n"
        + img("o += gain;"),
        [0.5] * 4,
    ),
    "SHADER_TOY in a file for Shadertoy": (
        "#ifdef SHADER_TOY\n#error\n#endif\n" + img("o += 1.;"),
        [1] * 4,
    ),
    "a default given by a later declaration": (
        "uniform float k; uniform float k = 2.;\n" + img("o += k;"),
        [2] * 4,
    ),
}


@DRIVERS
@pytest.mark.parametrize("name", VALUES)
def test_value(name, env):
    source, expected = VALUES[name]
    assert probe(shader(source), size="4x4", env=env) == expected


@DRIVERS
def test_mod_by_zero_leaves_an_axis_alone_as_it_does_in_the_browser(env):
    path = shader(img("vec3 c = vec3(.25, 0, 1); o.xyz = mod(p.xyx, c);"))
    assert probe(path, env=env) == [0, 0.5, 0.5, 0]


def test_an_error_after_line_has_its_real_place():
    fails(1, "s.glsl:2:", "check", shader("#line 100\n" + img("o = nope;")))
    fails(1, "#line", "check", shader("#line 1 2 3\n" + img("")))


@DRIVERS
def test_a_texel_outside_the_texture_is_zero(env):
    write("b.glsl", img("o = vec4(1);"))
    places = ["-1, 0", "0, 4", "3", "1 << 30"]
    texels = [f"texelFetch(iChannel0, ivec2({place}), 0).a" for place in places]
    texels[0] += " + texelFetchOffset(iChannel0, ivec2(3), 0, ivec2(1, 0)).a"
    path = shader('#iChannel0 "b.glsl"\n' + img(f"o = vec4({', '.join(texels)});"))
    assert probe(path, size="4x4", env=env) == [0, 0, 1, 0]


CASES = range(95)
TABLES = {
    "else if": "float v = -1.;"
    + " else ".join(f"if (k == {n}) v = pick({n}.);" for n in CASES)
    + " return v;",
    "switch": "float v = -1.; switch (k) {"
    + "".join(f"case {n}: v = pick({n}.); break;" for n in CASES)
    + "} return v;",
    "returns": "".join(f"if (k == {n}) return pick({n}.);" for n in CASES) + " return -1.;",
    "?:": "return " + "".join(f"k == {n} ? pick({n}.) : " for n in CASES) + "-1.;",
    "nested": "float v = -1.;"
    + "".join(f"if (k >= {n} && k < 95) {{ v = pick({n}.);" for n in CASES)
    + "}" * len(CASES)
    + " return v;",
    "breaks in a loop": "float v = -1.; for (int i = 0; i < 2; i++) { if (i == 0) continue;"
    + "".join(f"if (k == {n}) {{ v = pick({n}.); break; }}" for n in CASES)
    + "} return v;",
    "a texture's argument": "return texture(iChannel0, vec2(k < 0 ? pick(0.) : 0.)).x + ("
    + "".join(f"k == {n} ? pick({n}.) : " for n in CASES)
    + "-1.);",
}


@pytest.mark.parametrize("form", TABLES)
def test_a_long_table_of_branches(form):
    path = shader(
        "float calls; float pick(float v) { calls++; return v; }\n"
        f"float glyph(int k) {{ {TABLES[form]} }}\n"
        + img("o = vec4(glyph(int(p.x)) + 1., calls, 0, 1) / 255.;")
    )
    row = frames(path, 100, 1)[0, 0]
    assert list(row[:, 0]) == [n + 1 for n in CASES] + [0] * 5
    assert list(row[:95, 1]) == [n + 1 if form == "nested" else 1 for n in CASES]


def test_a_table_of_thousands_of_cases_compiles():
    cases = "".join(f"case {n}: o.x = {n % 7}.; break;" for n in range(2500))
    assert document("check", shader(img(f"switch (int(p.x)) {{ {cases} }}")))["passed"] == 1


def test_branches_that_nest_through_calls():
    def nest(depth):
        functions = "float f0(int k) { return float(k); }\n"
        for n in range(1, depth + 1):
            tests = "".join(f"if (k == {-i}) return -1.;" for i in range(1, 10))
            functions += f"float f{n}(int k) {{ {tests} return f{n - 1}(k) + 1.; }}\n"
        return shader(functions + img(f"o += f{depth}(int(p.x));"))

    assert probe(nest(12), pixel="3,0") == [15] * 4
    fails(2, "nested through calls", "check", nest(70))


@pytest.mark.parametrize(
    "loop",
    [
        "while (1 > 0) { STEP; if (DONE) break; }",
        "for (; 1 == 1;) { STEP; if (DONE) break; }",
        "bool go = true; while (go) { STEP; if (DONE) break; }",
        "while (always()) { STEP; if (DONE) break; }",
        "while (STEP, !DONE) {}",
        "for (;;) { do STEP; while (!DONE); if (seen > iFrame) break; }",
    ],
)
def test_a_pixel_keeps_its_values_however_the_loop_is_spelt(loop):
    step = "seen = (n + 3) * (n + 7), n = seen > 1000 ? iFrame : n + 1"
    loop = loop.replace("STEP", step).replace("DONE", "(seen >= int(p.x) * 30)")
    path = shader(
        "bool always() { return true; }\n"
        + img(f"int n = iFrame, seen; {loop} o += float(seen) / 255.;")
    )
    assert list(frames(path, 4, 1)[0, 0, :, 0]) == [21, 32, 60, 96]


LIGHTS = """struct Lamp { vec2 place; float k; }; struct Rig { Lamp lamps[2]; bool on; };
uniform Lamp light = Lamp(vec2(0), 2.);
uniform Rig rig = Rig(Lamp[2](Lamp(vec2(1, 2), 3.), Lamp(vec2(4, 5), 6.)), true);
uniform struct { float fog; } air;
""" + img(
    "o = vec4(light.k, rig.lamps[1].place.y, rig.on, air.fog);"
)


def test_a_struct_uniform_is_a_parameter_for_each_member():
    path = shader(LIGHTS)
    assert probe(path) == [2, 5, 1, 0]
    settings = ["light.k=3", "rig.lamps[1].place=7,8", "rig.on=false", "air.fog=9"]
    assert probe(path, *[f"--set={each}" for each in settings]) == [3, 8, 0, 9]
    fails(2, "light.k", "probe", path, "--pixel", "0,0", "--set", "light=1")


def test_a_struct_uniform_is_shared_with_the_vertex_stage_and_bundled():
    lamp = "struct Lamp { float size, k; }; uniform Lamp light = Lamp(1., .5);\n"
    write("v.glsl", lamp + "void main() { gl_Position = vec4(iPosition * light.size, 1); }")
    assert probe(shader(f'#iVertex "v.glsl"\n{lamp}' + img("o += light.k;"))) == [0.5] * 4
    fails(1, "'air'", "bundle", shader(LIGHTS), "-o", "b.glsl")
    path = shader(
        LIGHTS.replace("uniform struct { float fog; }", "struct Air { float fog; }; uniform Air")
    )
    run("bundle", path, "-o", "b.glsl", "--set", "light.k=4")
    run("check", "--portable", "b.glsl")
    assert probe("b.glsl") == [4, 5, 1, 0]


def test_a_parameter_that_is_zero_for_want_of_a_value_is_named():
    path = shader("uniform float brightness, idle, k = 0.;\n" + img("o += brightness + k;"))
    notes = run("probe", path, "--pixel", "0,0").stderr
    assert "'brightness'" in notes and "idle" not in notes and "'k'" not in notes
    assert "brightness" not in run("probe", path, "--pixel", "0,0", "--set=brightness=0").stderr


def two_pictures():
    for name, level in (("a", 0.25), ("b", 0.5)):
        write(f"{name}.glsl", img(f"o += {level};"))
    return '#iChannel0 "a.glsl"\n#iChannel1 "b.glsl"\n'


@pytest.mark.parametrize(
    "samplers, expected",
    [
        ("uniform sampler2D wood, moss;", [0.25, 0.5]),
        ("uniform sampler2D wood; layout(binding = 1) uniform sampler2D moss;", [0.25, 0.5]),
        ("layout(binding = 1) uniform sampler2D wood; uniform sampler2D moss;", [0.5, 0.25]),
        ("uniform sampler2D moss;\n#define wood iChannel0", [0.25, 0.5]),
        ("uniform sampler2D both[2];\n#define wood both[0]\n#define moss both[1]", [0.25, 0.5]),
    ],
)
def test_each_sampler_has_its_own_channel(samplers, expected):
    body = img("o = vec4(texture(wood, p).x, texture(moss, p).x, 0, 1);")
    assert probe(shader(f"{two_pictures()}{samplers}\n{body}"))[:2] == expected


def test_every_kind_of_sampler_can_be_declared():
    kinds = [f"{p}sampler{s}" for p in ("", "i", "u") for s in ("2D", "3D", "Cube", "2DArray")]
    kinds += [f"sampler{shape}Shadow" for shape in ("2D", "Cube", "2DArray")]
    declarations = "".join(f"uniform highp {kind} unused_{kind};" for kind in kinds)
    assert probe(shader(declarations + img("o += 1.;"))) == [1] * 4


def test_a_sampler_must_suit_its_channel():
    source = "\nuniform sampler2D wood; uniform samplerCube sky;\n" + img(
        "o = texture(wood, p) + texture(sky, p.xyx);"
    )
    assert "nothing feeds the sampler 'sky'" in run("probe", shader(source), "--pixel=0,0").stderr
    errors = fails(1, "s.glsl:4:", "probe", shader(two_pictures() + source), "--pixel=0,0")
    assert "'sky' reads channel 1, which needs a sampler2D" in errors
    fails(1, "0 to 9", "check", shader("layout(binding = 10) uniform sampler2D t;\n" + img("")))


@pytest.mark.parametrize("head", ["", '#iChannel0 "self"\n'])
def test_a_discarded_pixel_keeps_the_frame_before(head):
    body = "if (iFrame != int(p.x)) discard; o = vec4(1) + texture(iChannel0, p).x * 0.;"
    path = shader(head + img(body))
    assert frames(path, 4, 1, "--frames", 3)[:, 0, :, 0].tolist() == [
        [255, 0, 0, 0],
        [255, 255, 0, 0],
        [255, 255, 255, 0],
    ]
    assert frames(path, 4, 1, "--frame", 2)[0, 0, :, 0].tolist() == [255, 255, 255, 0]
    assert probe(path, "--frame", 3) == [1] * 4


def test_only_the_first_frame_of_a_shader_that_discards_can_be_supersampled():
    path = shader(img("if (p.x > .5) discard; o += 1.;"))
    assert near(frames(path, 1, 1, "--supersample", 2), 188, 1)
    fails(2, "discards", "render", path, "-o", "a.png", "--supersample", 2, "--frame", 1)
