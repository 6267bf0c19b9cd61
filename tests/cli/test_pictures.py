"""Picture files: formats, depth, orientation and damage."""
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from support import fails, frames, img, near, probe, run, shader, toy, toy_input, toy_pass, write

SHOW = img("o = texelFetch(iChannel0, ivec2(p), 0);")
# The colours, and to their right the alpha.
SHOW_ALPHA = img(
    "int w = textureSize(iChannel0, 0).x, x = int(p.x);"
    "o = texelFetch(iChannel0, ivec2(x % w, p.y), 0); o = x < w ? o : o.aaaa;"
)
ORIENTATION = 274


def noise(mode, width=13, height=7):
    levels = np.random.default_rng(1).integers(0, 256, (height, width, 4), np.uint8)
    image = Image.fromarray(levels)
    return image.convert("RGB").quantize(16) if mode == "P" else image.convert(mode)


def assert_shows(name, expected, tolerance=0):
    width, height = expected.size
    both = frames(shader(f'#iChannel0 "{name}"\n' + SHOW_ALPHA), 2 * width, height)[0]
    texels = np.dstack([both[:, :width], both[:, width:, 0]])
    assert near(texels, np.asarray(expected.convert("RGBA")), tolerance)


def first_texel(name):
    return probe(shader(SHOW), "--channel", f"0={name}")


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_16(color_type, levels, *chunks, size=(1, 1)):
    header = struct.pack(">2I5B", *size, 16, color_type, 0, 0, 0)
    row = zlib.compress(b"\0" + np.array(levels, ">u2").tobytes())
    body = [png_chunk(b"IHDR", header), *chunks, png_chunk(b"IDAT", row), png_chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(body)


def tiff(samples, planar=False, tile=None, tags=()):
    """An uncompressed TIFF of rows, columns and samples, in the array's type and byte order."""
    height, width, count = samples.shape
    order = ">" if samples.dtype.byteorder == ">" else "<"
    blocks = [samples[..., i : i + 1] for i in range(count)] if planar else [samples]
    if tile:
        blocks = [
            np.pad(plane, ((0, tile), (0, tile), (0, 0)))[y : y + tile, x : x + tile]
            for plane in blocks
            for y in range(0, height, tile)
            for x in range(0, width, tile)
        ]
    sizes = [block.nbytes for block in blocks]
    offsets = [8 + sum(sizes[:i]) for i in range(len(blocks))]
    fields = {
        256: [width],
        257: [height],
        258: [8 * samples.itemsize],
        262: [2 if count > 2 else 1],
        277: [count],
        284: [1 + planar],
        339: [1 + "uif".index(samples.dtype.kind)],
        **({338: [2]} if count % 2 == 0 else {}),
        **({322: [tile], 323: [tile]} if tile else {}),
        **({324: offsets, 325: sizes} if tile else {273: offsets, 279: sizes}),
        **dict(tags),
    }
    data = b"".join(block.astype(samples.dtype).tobytes() for block in blocks)
    directory = struct.pack(order + "H", len(fields))
    for tag, values in sorted(fields.items()):
        value = values[0] if len(values) == 1 else 8 + len(data)
        data += struct.pack(f"{order}{len(values)}I", *values)
        directory += struct.pack(order + "2H2I", tag, 4, len(values), value)
    heading = (b"MM" if order == ">" else b"II") + struct.pack(order + "HI", 42, 8 + len(data))
    return heading + data + directory + bytes(4)


def hdr(width, height, rows):
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + bytes(rows)


@pytest.mark.parametrize(
    "name, kind, modes, options",
    [
        ("a.png", "PNG", "1 L LA P RGB RGBA", {}),
        ("a.JFIF", "JPEG", "L RGB", {}),
        ("a.jpe", "JPEG", "RGB", {"progressive": True}),
        ("a.WebP", "WEBP", "RGB RGBA", {"lossless": True, "exact": True}),
        ("a.webp", "WEBP", "RGB RGBA", {}),
        ("a.BMP", "BMP", "1 L P RGB", {}),
        ("a.tga", "TGA", "L LA P RGB RGBA", {}),
        ("a.TGA", "TGA", "L RGBA", {"rle": True, "orientation": 1}),
        ("a.tif", "TIFF", "1 L LA P PA RGB RGBA CMYK", {}),
        ("a.TIFF", "TIFF", "RGBA", {"compression": "tiff_lzw"}),
        ("a.tiff", "TIFF", "1", {"compression": "group4"}),
    ],
)
def test_bytes_are_what_another_decoder_reads(name, kind, modes, options):
    for mode in modes.split():
        noise(mode).save(name, kind, **options)
        assert_shows(name, Image.open(name))


def test_other_colour_spaces():
    inks = Image.fromarray(np.asarray(noise("RGBA")), "CMYK")
    inks.save("a.jpg")
    assert_shows("a.jpg", Image.open("a.jpg"), 1)
    noise("YCbCr").save("a.tif", compression="tiff_lzw")
    assert_shows("a.tif", Image.open("a.tif"), 1)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_exif_orientations(name, orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    noise("RGB").save(name, exif=exif.tobytes())
    assert Image.open(name).getexif()[ORIENTATION] == orientation
    assert_shows(name, ImageOps.exif_transpose(Image.open(name)))


@pytest.mark.parametrize("order", "<>")
def test_exif_in_either_byte_order_and_damaged_exif(order):
    stored = noise("RGB")
    stored.save("a.png")
    png = Path("a.png").read_bytes()

    def with_exif(*entries, directory=8):
        header = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, directory)
        fields = [struct.pack(order + "2HI2H", *entry, 0) for entry in entries]
        exif = header + struct.pack(order + "H", len(fields)) + b"".join(fields) + bytes(4)
        return write("a.png", png[:-12] + png_chunk(b"eXIf", exif) + png[-12:])

    text, short = 2, 3
    mirrored = (ORIENTATION, short, 1, 2)
    make_past_the_end = (271, text, 40, 9999)
    assert_shows(with_exif(mirrored), ImageOps.mirror(stored))
    assert_shows(with_exif(make_past_the_end, mirrored), ImageOps.mirror(stored))
    assert_shows(with_exif(mirrored, directory=9999), stored)
    assert_shows(with_exif((ORIENTATION, text, 1, 2)), stored)
    assert_shows(with_exif((ORIENTATION, short, 0, 2)), stored)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_tiff_orientations(orientation):
    stored = noise("RGB")
    stored.getexif()[ORIENTATION] = orientation
    tags = {ORIENTATION: [orientation]}
    write("a.tif", tiff(np.asarray(stored) * np.uint16(257), tags=tags))
    assert_shows("a.tif", ImageOps.exif_transpose(stored))
    write("a.tif", tiff(np.asarray(stored.convert("YCbCr")), tags={**tags, 262: [6], 530: [1, 1]}))
    assert_shows("a.tif", ImageOps.exif_transpose(stored), 3)


def test_other_ways_to_state_an_orientation():
    stored = noise("RGB")
    exif = Image.Exif()
    exif[ORIENTATION] = 2
    for name in ("a.png", "a.tga", "a.bmp"):
        stored.save(name)
    png, tga, bmp = (bytearray(Path("a." + kind).read_bytes()) for kind in ("png", "tga", "bmp"))
    png[-12:-12] = png_chunk(b"eXIf", exif.tobytes()[6:])
    assert_shows(write("a.png", bytes(png)), ImageOps.mirror(stored))
    tga[17] |= 0x10
    assert_shows(write("a.tga", bytes(tga)), ImageOps.mirror(stored))
    struct.pack_into("<i", bmp, 22, -stored.height)
    assert_shows(write("a.bmp", bytes(bmp)), ImageOps.flip(stored))


@pytest.mark.parametrize(
    "content, levels",
    [
        (png_16(0, [4736]), [4736, 4736, 4736, 65535]),
        (png_16(0, [4736], png_chunk(b"tRNS", struct.pack(">H", 4736))), [4736, 4736, 4736, 0]),
        (png_16(4, [1, 2]), [1, 1, 1, 2]),
        (png_16(2, [1, 2, 65534]), [1, 2, 65534, 65535]),
        (png_16(6, [1, 2, 3, 4]), [1, 2, 3, 4]),
        (tiff(np.array([[[4736]]], "<u2")), [4736, 4736, 4736, 65535]),
        (tiff(np.array([[[1]]], "<u2"), tags={262: [0]}), [65534, 65534, 65534, 65535]),
        (tiff(np.array([[[1, 2, 3, 4]]], ">u2")), [1, 2, 3, 4]),
        (tiff(np.array([[[65537, 131074]]], "<u4")), [1, 1, 1, 2]),
    ],
    ids=range(9),
)
def test_deep_integers_keep_every_level(content, levels):
    name = write("a.png" if content.startswith(b"\x89") else "a.tif", content)
    assert near(np.array(first_texel(name)) * 65535, levels, 0.01)


@pytest.mark.parametrize("kind", ["<f2", ">f4", "<f8"])
def test_float_tiff_keeps_its_range(kind):
    values = [-2.5, 1000, 2**-20, 0.25]
    assert near(first_texel(write("a.tif", tiff(np.array([[values]], kind)))), values, 1e-12)


def test_hdr_keeps_its_range():
    assert first_texel(write("a.HDR", hdr(1, 1, [128, 64, 1, 137]))) == [256, 128, 2, 1]
    runs = [2, 2, 0, 8, 136, 128, 136, 64, 136, 1, 136, 137]
    assert first_texel(write("a.hdr", hdr(8, 1, runs))) == [256, 128, 2, 1]


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("tile", [None, 16])
def test_tiff_planes_and_tiles(planar, tile):
    stored = noise("RGBA", 37, 20)
    assert_shows(write("a.tif", tiff(np.asarray(stored), planar, tile)), stored)


def test_a_cubemaps_faces_may_differ_in_depth():
    for face in "px nx py ny pz".split():
        Image.new("L", (1, 1), 51).save(f"sky_{face}.png")
    write("sky_nz.png", png_16(0, [4736]))
    code = img(
        "o.x = texture(iChannel0, vec3(1, 0, 0)).x; o.y = texture(iChannel0, -vec3(0, 0, 1)).x;"
    )
    values = probe(shader(code), "--channel", "0=sky_{}.png")
    assert near(values[:2], [0.2, 4736 / 65535], 1e-6)


@pytest.mark.parametrize("name", ["a.webp", "a.tga", "a.tif", "a.gif"])
def test_json_import_and_bundle_carry_a_picture(name):
    noise("P").save(name)
    expected = np.asarray(Image.open(name).convert("RGB"))
    run("import", toy(toy_pass("image", SHOW, toy_input(0, "texture", name))), "-o", "out")
    run("bundle", "out/image.glsl", "-o", "out/again.json")
    for path in ("s.json", "out/image.glsl", "out/again.json"):
        assert np.array_equal(frames(path, 13, 7)[0], expected)


def test_a_golden_may_have_16_bits():
    shader(img("o = vec4(.2);"))
    write("g.png", png_16(0, [51 * 257]))
    test = write("a.test.glsl", '#pragma gimbal golden "s.glsl" "g.png" --size 1x1 --max 0\n')
    run("test", test)
    write("g.png", png_16(0, [52 * 257]))
    run("test", test, status=1)


def refused(name, text):
    errors = fails(2, text, "probe", shader(f'#iChannel0 "{name}"\n' + SHOW), "--pixel=0,0")
    assert name in errors and len(errors.splitlines()) <= 3
    return errors


@pytest.mark.parametrize("name", ["a.webp", "a.bmp", "a.tga", "a.tif", "a.hdr"])
def test_a_file_that_is_cut_short_is_refused(name):
    if name == "a.hdr":
        write(name, hdr(64, 9, ([2, 2, 0, 64] + ([64] + [9] * 64) * 4) * 9))
    else:
        noise("RGB", 64, 64).save(name)
    whole = Path(name).read_bytes()
    for length in (0, 2, 12, len(whole) // 2, len(whole) - 40):
        refused(write(name, whole[:length]), "cannot decode")


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.png", png_16(0, [0], size=(9000, 9000))),
        ("a.hdr", hdr(20000, 1, [])),
        ("a.tif", tiff(np.zeros((1, 1, 1), "u1"), tags={256: [20000]})),
        ("a.tga", struct.pack("<3B9x2H2B", 0, 0, 2, 20000, 1, 24, 0)),
        ("a.bmp", b"BM" + struct.pack("<4I2i2H24x", 0, 0, 54, 40, 1, -20000, 1, 24)),
        ("a.webp", b"RIFF\x16\0\0\0WEBPVP8X" + struct.pack("<2IHxHx", 10, 0, 20000, 0)),
    ],
    ids=range(6),
)
def test_the_header_is_enough_to_refuse_a_huge_picture(name, content):
    refused(write(name, content), "over the image limit")


def test_what_cannot_be_read_is_named():
    refused(write("a.tif", tiff(np.zeros((1, 1, 1), "<i2"))), "neither unsigned")
    refused(write("a.tif", tiff(np.zeros((1, 1, 3), "<u2"), tags={262: [8]})), "over 8 bits")
    refused(write("a.png", "<html>Not found</html>"), "it is not PNG")
    assert "UTF-16" not in refused(write("a.heic", b"\0\0\0\x18ftypheic"), "is a binary file")
    refused(write("a.glsl", SHOW.encode("utf-16")), "UTF-16")
    fails(2, "extension", "probe", shader(SHOW), "--pixel=0,0", "--channel=0=a.heic")
