"""Draws test pictures, and writes arrays of (y, x) or (y, x, channel) as image files."""

import struct
import zlib

import numpy as np


def png(array, orientation=None):
    def chunk(kind, data):
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    height, width, channels = np.atleast_3d(array).shape
    colour = {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    chunks = chunk(
        b"IHDR", struct.pack(">IIBBBBB", width, height, 8 * array.itemsize, colour, 0, 0, 0)
    )
    if orientation:
        chunks += chunk(b"eXIf", struct.pack("<4sIHHHIII", b"II*", 8, 1, 274, 3, 1, orientation, 0))
    rows = b"".join(b"\0" + row.tobytes() for row in array.astype(array.dtype.newbyteorder(">")))
    return b"\x89PNG\r\n\x1a\n" + chunks + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def tiff(array, orientation=1, photometric=1):
    height, width, channels = np.atleast_3d(array).shape
    tags = {
        256: width,
        257: height,
        258: 8 * array.itemsize,
        262: photometric,
        273: 8 + 2 + 12 * 9 + 4,
        274: orientation,
        277: channels,
        279: array.nbytes,
        339: "uif".index(array.dtype.kind) + 1,
    }
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return struct.pack("<4sIH", b"II*", 8, len(tags)) + entries + bytes(4) + array.tobytes()


def grainy(shades, noise):
    grain = np.random.RandomState(1).normal(0, noise, shades.shape)
    return (shades + grain).clip(0, 255).round().astype("u1")


def discs(shapes, paper=60, ovality=0):
    """Of 300 by 240 pixels. A shape is x, y, radius and shade; later ones cover earlier ones."""
    y, x = np.mgrid[:240, :300]
    shades = np.zeros(x.shape) + paper
    for cx, cy, radius, shade in shapes:
        u, v = 0.8 * (x - cx) + 0.6 * (y - cy), 0.8 * (y - cy) - 0.6 * (x - cx)
        far = np.hypot(u / (1 + ovality / 2), v / (1 - ovality / 2))
        shades += (radius + 0.5 - far).clip(0, 1) * (shade - shades)
    return shades


def strokes(lines, width):
    """How much of each of 300 by 240 pixels is ink, from 0 to 1. A line is rho and degrees."""
    y, x = np.mgrid[:240, :300]
    far = [abs(x * np.cos(np.radians(a)) + y * np.sin(np.radians(a)) - rho) for rho, a in lines]
    return (width / 2 + 0.5 - np.min(far, axis=0)).clip(0, 1)
