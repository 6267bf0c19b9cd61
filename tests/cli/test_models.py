"""Models from files. Each file here is the same square, unless a test says otherwise."""
import base64
import json
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from support import document, fails, frames, img, near, probe, run, save_picture, shader, write

CORNERS = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
TRIANGLES = [(0, 1, 2), (0, 2, 3)]
OBJ = "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS) + "f 1 2 3 4\n"
PLY_HEAD = (
    "ply\nformat {} 1.0\nelement vertex 4\n"
    "property float x\nproperty float y\nproperty float z\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
)
PLY = PLY_HEAD.format("ascii")
PLY += "".join(f"{x} {y} {z} 255 51 0\n" for x, y, z in CORNERS) + "3 0 1 2\n3 0 2 3\n"
BINARY_PLY = PLY_HEAD.format("binary_little_endian").encode()
BINARY_PLY += b"".join(struct.pack("<3f3B", *corner, 255, 51, 0) for corner in CORNERS)
BINARY_PLY += b"".join(struct.pack("<B3i", 3, *triangle) for triangle in TRIANGLES)
STL = bytes(80) + struct.pack("<I", 2)
for triangle in TRIANGLES:
    STL += struct.pack("<12fH", 0, 0, 0, *(x for index in triangle for x in CORNERS[index]), 0)
BUFFER = struct.pack("<12f", *sum(CORNERS, ())) + struct.pack("<8f", 0, 1, 1, 1, 1, 0, 0, 0)
BUFFER += struct.pack("<6H", *sum(TRIANGLES, ()))
FRONT = ("--view", "front", "--projection", "orthographic")
VARYINGS = "in vec3 vPosition; in vec3 vNormal; in vec2 vTexCoord; in vec4 vColor;\n"
QUARTERS = [[[255, 0, 0]] * 4 + [[0, 255, 0]] * 4] * 4 + [[[0, 0, 255]] * 4 + [[255] * 3] * 4] * 4


def gltf(uri=None, **more):
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()
    spans = [(0, 48), (48, 32), (80, 12)]
    position = {"type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]}
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{}],
        "buffers": [{"uri": uri, "byteLength": len(BUFFER)}],
        "bufferViews": [{"buffer": 0, "byteOffset": a, "byteLength": b} for a, b in spans],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, **position},
            {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"},
            {"bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        **more,
    }


def textured(uri):
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    return gltf(materials=[material], textures=[{"source": 0}], images=[{"uri": uri}])


def glb():
    scene = gltf(buffers=[{"byteLength": len(BUFFER)}])
    text = json.dumps(scene).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(BUFFER), b"BIN\0") + BUFFER
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def showing(expression, head=""):
    return shader(head + VARYINGS + img(f"o = vec4({expression});"))


def at_middle(model, expression, *args):
    return probe(showing(expression), "--mesh", model, *args, pixel="4,4", size="9x9")


FILES = {
    "a.obj": OBJ,
    "with mark.OBJ": "\ufeff# é\r\n" + OBJ.replace("\n", "\r\n"),
    "a.ply": PLY,
    "crlf.ply": PLY.replace("\n", "\r\n"),
    "binary.ply": BINARY_PLY,
    "a.stl": STL,
    "a.gltf": json.dumps(gltf()),
    "mark.gltf": "\ufeff" + json.dumps(gltf()),
    "a.glb": glb(),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_square_and_normals_made_for_it(name):
    path = showing("vNormal.z, vPosition.xy * .5 + .5, 1")
    [picture] = frames(path, 64, 64, "--mesh", write(name, FILES[name]), *FRONT)
    covered = picture[..., 0] == 255
    # The camera frames the sphere around it, whose radius is the square's half diagonal.
    side = 64 * np.cos(np.radians(22.5)) / np.sqrt(2)
    assert abs(np.sqrt(covered.sum()) - side) < 2
    assert near(picture[21, 42], [255, 191, 191], 3)


def test_a_model_alone_is_lit_and_in_its_own_colours():
    for arguments in ([write("a.ply", PLY)], ["--mesh", "a.ply"]):
        raw = run("render", *arguments, "--size=9x9", "-o", "-", binary=True).stdout
        red, green, blue = raw[3 * 40 : 3 * 41]
        assert 100 < red < 255 and abs(green - red / 5) <= 1 and blue == 0


def test_a_file_with_no_faces_is_a_cloud_of_points():
    cloud = PLY.replace("face 2", "face 0").replace("3 0 1 2\n3 0 2 3\n", "")
    [picture] = frames(write("a.ply", cloud), 64, 64)
    assert near(picture.sum(axis=(0, 1)), [4 * 255, 4 * 51, 0], 8)


def test_the_pragma_is_beside_its_file_and_the_option_replaces_it():
    write("sub/a.ply", PLY)
    source = '#pragma gimbal mesh "a.ply"\n' + VARYINGS + img("o = vColor;")
    path = write("sub/s.glsl", source)
    assert near(probe(path, pixel="4,4", size="9x9"), [1, 0.2, 0, 1])
    assert probe(path, "--mesh", write("b.obj", OBJ), pixel="4,4", size="9x9") == [1, 1, 1, 1]


def test_a_vertex_shader_of_ones_own_gets_the_attributes():
    write("v.vert", "out vec4 c; void main() { c = iColor; gl_Position = vec4(iPosition, 1); }")
    path = shader('#iVertex "v.vert"\nin vec4 c;\n' + img("o = c;"))
    assert near(probe(path, "--mesh", write("a.ply", PLY)), [1, 0.2, 0, 1])


def test_nodes_move_their_meshes_and_the_camera_follows():
    half = np.sqrt(0.5)
    nodes = [
        {"children": [1], "translation": [100, 0, 0]},
        {"mesh": 0, "rotation": [0, half, 0, half], "scale": [3, 3, 3]},
    ]
    model = write("a.gltf", json.dumps(gltf(nodes=nodes)))
    assert near(at_middle(model, "vPosition, 0"), [100, 0, 0, 0], 0.05)
    assert near(at_middle(model, "vNormal, 0"), [1, 0, 0, 0])


def test_made_normals_are_smooth_but_keep_sharp_edges():
    for height, is_smooth in (0.1, True), (3, False):
        roof = f"v -1 -1 0\nv 0 -1 {height}\nv 0 1 {height}\nv -1 1 0\nv 1 -1 0\nv 1 1 0\n"
        model = write("roof.obj", roof + "f 1 2 3 4\nf 2 5 6 3\n")
        path = showing("vNormal, 0")
        beside_ridge = probe(path, "--mesh", model, *FRONT, pixel="33,32", size="64x64")[0]
        slope = height / np.hypot(1, height)
        assert beside_ridge < slope / 2 if is_smooth else near(beside_ridge, slope)


def base_colors(model, *args):
    path = showing("texture(iBaseColor, vTexCoord) * vColor", "uniform sampler2D iBaseColor;\n")
    [picture] = frames(path, 64, 64, "--mesh", model, *FRONT, *args)
    return picture[22::20, 22::20][:2, :2].tolist()


def test_the_base_colour_texture_is_upright():
    save_picture("my maps/q.png", QUARTERS)
    inline = (
        "data:image/png;base64," + base64.b64encode(Path("my maps/q.png").read_bytes()).decode()
    )
    write("a.mtl", "newmtl m\nKd .6 .6 .6\nmap_Kd my maps\\q.png\n")
    faces = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4"
    models = [
        write("a.gltf", json.dumps(textured("my%20maps/q.png"))),
        write("inline.gltf", json.dumps(textured(inline))),
        write("a.obj", "mtllib a.mtl\n" + OBJ.replace("f 1 2 3 4", faces)),
    ]
    for model in models:
        assert base_colors(model) == [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255] * 3]]


def test_a_textures_transform_is_as_gltf_defines_it():
    scene = textured(save_picture("q.png", QUARTERS))
    transform = {"offset": [0.1, 0.2], "rotation": 0.3, "scale": [2, 3]}
    texture = scene["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    texture["extensions"] = {"KHR_texture_transform": transform}
    scene["extensionsUsed"] = ["KHR_texture_transform"]
    u, v = at_middle(write("a.gltf", json.dumps(scene)), "vTexCoord, 0, 0")[:2]
    cos, sin = np.cos(0.3), np.sin(0.3)
    assert near([u, 1 - v], [0.1 + cos + 1.5 * sin, 0.2 - sin + 1.5 * cos], 0.01)


def test_a_materials_colour_is_encoded_for_display():
    material = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2158605, 0, 1]}}
    model = write("a.gltf", json.dumps(gltf(materials=[material])))
    assert base_colors(model)[0][0] == [255, 128, 0]


def test_a_missing_texture_follows_the_rule_for_media():
    model = write("a.gltf", json.dumps(textured("gone.png")))
    fails(2, "gone.png", "render", model, "-o", "a.png")
    assert base_colors(model, "--stand-ins")[0][0] == [255] * 3
    run("check", write("plain.glsl", "void main() { gl_FragColor = vec4(1); }"), "--mesh", model)
    lacking = write("a.obj", "mtllib gone.mtl\n" + OBJ)
    assert "gone.mtl" in run("check", lacking).stderr


def test_a_gltf_file_reaches_only_its_own_folder():
    write("outside.bin", BUFFER)
    save_picture("outside.png", QUARTERS)
    write("in/inside.bin", BUFFER)
    run("check", write("in/a.gltf", json.dumps(gltf("inside.bin"))))
    for scene in gltf("../outside.bin"), textured("../outside.png"), textured("..%2Foutside.png"):
        fails(2, "outside its folder", "check", write("in/a.gltf", json.dumps(scene)))
    fails(2, "'in/gone.bin'", "check", write("in/a.gltf", json.dumps(gltf("gone.bin"))))


def test_a_link_does_not_lead_out_of_the_folder():
    write("outside.bin", BUFFER)
    model = write("in/a.gltf", json.dumps(gltf("link.bin")))
    os.symlink("../outside.bin", "in/link.bin")
    fails(2, "outside its folder", "check", model)


BROKEN = {
    "empty.obj": "",
    "words.obj": "this is no model at all, only some words\n",
    "index.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n",
    "nan.obj": OBJ.replace("v 1 1 0", "v nan 1 0"),
    "index.ply": PLY.replace("3 0 2 3", "3 0 2 99"),
    "short.ply": BINARY_PLY[:-2],
    "short-text.ply": PLY[:-30],
    "head.ply": PLY[:60],
    "huge.ply": PLY.replace("vertex 4", "vertex 2000000000"),
    "short.stl": STL[:-20],
    "short.glb": glb()[:-40],
    "short.gltf": json.dumps(gltf())[:200],
    "cycle.gltf": json.dumps(gltf(nodes=[{"mesh": 0, "children": [1]}, {"children": [0]}])),
    "packed.gltf": json.dumps(gltf(extensionsRequired=["KHR_mesh_quantization"])),
    "a.fbx": "",
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_refused_by_name(name):
    fails(2, name, "render", "--mesh", write(name, BROKEN[name]), "-o", "a.png")
    assert not os.path.exists("a.png")


def test_edges_are_antialiased_and_a_trace_is_of_the_pixels_middle():
    path, model = showing("1"), write("a.obj", OBJ)
    [picture] = frames(path, 64, 64, "--mesh", model)
    assert len(np.unique(picture)) > 2
    row, column = np.argwhere(picture[..., 0] > 128)[0]
    pixel = f"{column},{63 - row}"
    value = probe(path, "--mesh", model, pixel=pixel, size="64x64")
    assert near(255 * value[0], picture[row, column, 0], 1)
    traced = document("trace", path, "--mesh", model, "--pixel", "32,32", "--size", "64x64")
    assert traced["steps"][-1]["values"]["o"] == [1] * 4


def test_a_large_model_is_whole_though_drawn_in_pieces():
    side = 120
    points = [f"v {x} {y} 0\n" for y in range(side + 1) for x in range(side + 1)]
    cells = [y * (side + 1) + x + 1 for y in range(side) for x in range(side)]
    faces = [f"f {i} {i + 1} {i + side + 2} {i + side + 1}\n" for i in cells]
    model = write("grid.obj", "".join(points + faces))
    [picture] = frames(showing("1"), 400, 400, "--mesh", model, *FRONT)
    assert (picture[72:328, 72:328] == 255).all()


def test_no_output_replaces_a_models_texture():
    save_picture("q.png", QUARTERS)
    model = write("a.gltf", json.dumps(textured("q.png")))
    fails(2, "q.png", "render", model, "-o", "q.png")
