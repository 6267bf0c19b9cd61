"""PNG and EXR files hold exactly what was drawn, as other programs read them."""
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from support import ffmpeg, img, picture, run, shader

# From the bottom, the quarters suit PNG's filters Up, Sub and Paeth. The top one is noise.
QUARTERS = img(
    """
    uvec2 cell = uvec2(p);
    uint quarter = uint(4. * p.y / iResolution.y);
    uvec4 seed = uvec4(1, 2, 3, 4) * 7919u;
    uvec4 by_column = (cell.x * cell.x + seed) * (cell.x + seed) * 2654435761u >> 24;
    uvec4 by_row = (cell.y * cell.y + seed) * (cell.y + seed) * 2246822519u >> 24;
    uvec4 noise = (seed + cell.x / 2u * 65537u + cell.y) * 2654435761u;
    noise = (noise ^ noise >> 15) * 2654435761u >> 24;
    uvec4 ramp = cell.x * (by_row | 1u);
    uvec4 mixed = cell.x < 100u ? by_column : noise;
    o = vec4((quarter == 0u ? by_column : quarter == 1u ? ramp : quarter == 2u ? mixed : noise)
             & 255u) / 255.;
    """
)


def render(path, size, name, alpha, *options):
    size_option = "--size={}x{}".format(*size)
    run("render", path, size_option, "-o", name, *["--alpha"] * alpha, *options)


def drawn(path, size, alpha):
    raw = run("render", path, "--size={}x{}".format(*size), "--alpha", "-o", "-", binary=True)
    return np.frombuffer(raw.stdout, np.uint8).reshape(size[1], size[0], 4)[..., : 3 + alpha]


def png_rows(name):
    """The filtered rows. This checks every checksum, which not all readers do."""
    rest = Path(name).read_bytes()[8:]
    compressed = b""
    while rest:
        end = 8 + int.from_bytes(rest[:4], "big")
        assert zlib.crc32(rest[4:end]) == struct.unpack_from(">I", rest, end)[0]
        if rest[4:8] == b"IDAT":
            compressed += rest[8:end]
        rest = rest[end + 4 :]
    return zlib.decompress(compressed)


def deep_picture(name, size):
    raw = ffmpeg("-i", name, "-f", "rawvideo", "-pix_fmt", "rgba64be", "-")
    return np.frombuffer(raw, ">u2").reshape(size[1], size[0], 4)


def exr_picture(name, size, alpha):
    layout = "gbrapf32le" if alpha else "gbrpf32le"
    raw = ffmpeg("-i", name, "-f", "rawvideo", "-pix_fmt", layout, "-")
    planes = np.frombuffer(raw, "<f4").reshape(3 + alpha, size[1], size[0])
    return np.stack([planes[2], planes[0], planes[1], *planes[3:]], -1)


@pytest.mark.parametrize(
    "size, alpha", [((1, 1), False), ((3, 32), True), ((67, 17), True), ((201, 259), False)]
)
def test_every_format_holds_the_drawn_pixels(size, alpha):
    path = shader(QUARTERS)
    expected = drawn(path, size, alpha)
    render(path, size, "a.png", alpha)
    assert np.array_equal(picture("a.png"), expected)
    assert len(png_rows("a.png")) == expected.size + size[1]
    render(path, size, "b.png", alpha, "--depth=16")
    assert np.array_equal(deep_picture("b.png", size)[..., : 3 + alpha], expected * np.uint16(257))
    render(path, size, "c.exr", alpha)
    assert np.allclose(exr_picture("c.exr", size, alpha) * 255, expected, rtol=0, atol=1e-3)


def test_each_part_of_a_png_gets_the_filter_that_suits_it():
    render(shader(QUARTERS), (201, 256), "a.png", False)
    filters = png_rows("a.png")[:: 1 + 3 * 201]
    sub, up, paeth = 1, 2, 4
    assert (filters[100], filters[160], filters[230]) == (paeth, sub, up)


def test_16_bits_are_rounded_and_clamped():
    path = shader(
        img(
            "float levels[] = float[](-1e30, -.6, .4, .6, 300.4, 300.6, 65534.4, 65536., 1e30);"
            "o = vec4(levels[int(p.x)] / 65535., uintBitsToFloat(0x7FC00000u + uint(iFrame)), 0, 1);"
        )
    )
    render(path, (9, 1), "a.png", False, "--depth=16")
    row = deep_picture("a.png", (9, 1))[0]
    assert row[:, 0].tolist() == [0, 0, 0, 1, 300, 301, 65534, 65535, 65535]
    assert not row[:, 1].any()


def test_an_exr_keeps_every_bit_of_floats_that_do_not_compress():
    code = (
        "uvec4 bits = uvec4(1, 2, 3, 4) + 4u * uint(p.x) + 1024u * uint(p.y);"
        "for (int i = 0; i < 3; i++) bits = (bits ^ bits >> 15) * 2654435761u;"
        "o = uintBitsToFloat((bits & 0xBFFFFFFFu) | 0x00800000u);"
    )
    render(shader(img(code)), (3, 17), "a.exr", True)
    y, x, channel = np.indices((17, 3, 4), np.uint32)
    bits = channel + 1 + 4 * x + 1024 * y[::-1]
    for _ in range(3):
        bits = (bits ^ bits >> 15) * np.uint32(2654435761)
    expected = (bits & np.uint32(0xBFFFFFFF)) | 0x00800000
    assert np.array_equal(exr_picture("a.exr", (3, 17), True).view("<u4"), expected)
