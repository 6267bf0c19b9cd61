"""Finds the overlay's text in a screenshot, by drawing it in the same font and comparing."""
import functools
import string
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

LINE_HEIGHT = 15
OVERSAMPLING = 8
LETTERS = string.ascii_letters + string.digits + string.punctuation
MIN_LIKENESS = 0.8
MAX_MISSES = 12
INDENTS = (0, 0.25, 0.5, 0.75)


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def middle(self):
        return self.left + self.width // 2, self.top + self.height // 2

    def holds(self, x, y):
        return 0 <= x - self.left < self.width and 0 <= y - self.top < self.height

    def crop(self, pixels):
        return pixels[self.top : self.top + self.height, self.left : self.left + self.width]


@functools.cache
def font_and_scale():
    """A large font, and how much larger it is than the overlay's."""
    font = ImageFont.truetype("DejaVuSansMono.ttf", 256, layout_engine=ImageFont.Layout.BASIC)
    return font, sum(font.getmetrics()) / LINE_HEIGHT


def letter_width():
    font, scale = font_and_scale()
    return font.getlength("0") / scale


@functools.cache
def drawn(text, indent=0.0):
    """The text's brightness from 0 to 1, starting `indent` pixels in."""
    font, scale = font_and_scale()
    width = int(indent + len(text) * letter_width()) + 1
    large = Image.new("L", (round(width * scale), round(LINE_HEIGHT * scale)))
    ImageDraw.Draw(large).text((indent * scale, 0), text, 255, font)
    return np.asarray(large.resize((width, LINE_HEIGHT), Image.BOX)) / 255


def likenesses_everywhere(brightness, patterns):
    """For each pattern, the normalized cross-correlation at each place of its top left corner."""

    def correlate(spectrum, kernel):
        product = spectrum * np.conj(np.fft.rfft2(kernel, brightness.shape))
        return np.fft.irfft2(product, brightness.shape)

    spectrum = np.fft.rfft2(brightness)
    squares = np.fft.rfft2(brightness**2)

    @functools.cache
    def deviation(shape):
        ones = np.ones(shape)
        variation = correlate(squares, ones) - correlate(spectrum, ones) ** 2 / ones.size
        return np.sqrt(np.maximum(variation, 0.01))

    for pattern in patterns:
        centred = pattern - pattern.mean()
        likeness = correlate(spectrum, centred) / deviation(pattern.shape)
        rows, columns = np.subtract(brightness.shape, pattern.shape) + 1
        yield likeness[:rows, :columns] / np.linalg.norm(centred)


def read_letter(line, position):
    """The letter that best matches the cell starting `position` pixels into the line."""
    indent = round(position % 1 * OVERSAMPLING) / OVERSAMPLING

    def likeness(letter):
        pattern = drawn(letter, indent)[:, :8]
        cell = line[:, int(position) :][:, :8]
        return np.corrcoef(cell.ravel(), pattern[:, : cell.shape[1]].ravel())[0, 1]

    return max(LETTERS, key=likeness)


def is_spelt(line, indent, text):
    """A line with one wrong digit is still very like the right one, so each letter is checked."""
    return all(
        letter == " " or read_letter(line, indent + index * letter_width()) == letter
        for index, letter in enumerate(text)
    )


def is_followed_by_text(brightness, box):
    start = box.left + box.width + 1
    return (brightness[box.top : box.top + box.height, start : start + 12] > 0.6).any()


def find_text(screenshot, text):
    """Where the text is, or None. It must be light on dark, and within one line.

    A place where nothing follows it comes first, so that "Copy" is not found in "Copy as".
    """
    brightness = screenshot.mean(axis=2) / 255
    candidates = []
    patterns = [drawn(text, indent) for indent in INDENTS]
    for indent, likeness in zip(INDENTS, likenesses_everywhere(brightness, patterns)):
        for top, left in np.argwhere(likeness > MIN_LIKENESS).tolist():
            candidates.append((likeness[top, left], top, left, indent))
    followed = []
    misses = 0
    for _, top, left, indent in sorted(candidates, reverse=True):
        box = Box(left, top, round(len(text) * letter_width()), LINE_HEIGHT)
        if any(known.holds(*box.middle) for known in followed):
            continue
        if not is_spelt(brightness[top : top + LINE_HEIGHT, left:], indent, text):
            misses += 1
        elif is_followed_by_text(brightness, box):
            followed.append(box)
        else:
            return box
        if misses == MAX_MISSES:
            break
    return followed[0] if followed else None
