"""A picture file without its metadata.

The parts that draw the picture are copied and all others are dropped, whatever they are called.
Pillow could only encode it again, which would alter the evidence and take far more memory. Of the
metadata only the orientation stays, so that the picture is shown the same way up.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

ORIENTATION = 0x0112
EXIF = b"Exif\0\0"
MOST_CHUNKS = 100_000

PNG = b"\x89PNG\r\n\x1a\n"
PNG_DRAWN = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB cICP acTL fcTL fdAT".split()

JPEG = b"\xff\xd8"
# Not a stuffed byte, a restart or padding, which belong to a scan.
JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
# Frames, tables and scans. A decoder goes over the whole picture for each scan, so few are allowed.
JPEG_DRAWN = range(0xC0, 0xE0)
APP0, APP1, APP14, SCAN, END = 0xE0, 0xE1, 0xEE, 0xDA, 0xD9
MOST_SEGMENTS = 500

WEBP_DRAWN = (b"VP8 ", b"VP8L", b"ALPH", b"ANIM")
ALPHA_AND_ANIMATION, HAS_EXIF = 0x12, 0x08
FRAME_HEADER = 16


class NotAPicture(ValueError):
    """It is cut short, or is no PNG, JPEG or WebP file."""


def without_metadata(content: bytes) -> bytes:
    if content.startswith(PNG):
        return PNG + b"".join(_png(content))
    if content.startswith(JPEG):
        return JPEG + b"".join(_jpeg(content))
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return _webp(content)
    raise NotAPicture


def _png(content: bytes) -> Iterator[bytes]:
    at = len(PNG)
    for _ in range(MOST_CHUNKS):
        chunk = _take(content, at, 12 + int.from_bytes(content[at : at + 4]))
        kind, at = chunk[4:8], at + len(chunk)
        if kind in PNG_DRAWN:
            yield chunk
        elif kind == b"eXIf" and (exif := _orientation_alone(chunk[8:-4])):
            yield len(exif).to_bytes(4) + kind + exif + zlib.crc32(kind + exif).to_bytes(4)
        if kind == b"IEND":
            return
    raise NotAPicture


def _jpeg(content: bytes) -> Iterator[bytes]:
    """Up to the first picture's end. Cameras append previews, videos and notes after it."""
    at, kind = len(JPEG), 0
    for _ in range(MOST_SEGMENTS):
        if not (marker := JPEG_MARKER.search(content, at)):
            break
        if kind == SCAN:
            yield content[at : marker.start()]
        kind, at = marker[0][1], marker.end()
        if kind == END:
            yield marker[0]
            return
        length = int.from_bytes(content[at : at + 2])
        body, at = _take(content, at, length)[2:], at + length
        if kept := _jpeg_body(kind, body):
            yield marker[0] + (len(kept) + 2).to_bytes(2) + kept
    raise NotAPicture


def _jpeg_body(kind: int, body: bytes) -> bytes:
    """The headers of JFIF and Adobe say how colours are coded. The first may hold a thumbnail."""
    if kind == APP0 and body.startswith(b"JFIF\0"):
        return body[:12] + bytes(2)
    if kind == APP14 and body.startswith(b"Adobe"):
        return body[:12]
    if kind == APP1 and body.startswith(EXIF) and (exif := _orientation_alone(body)):
        return EXIF + exif
    return body if kind in JPEG_DRAWN else b""


def _webp(content: bytes) -> bytes:
    header, drawn, exif = b"", bytearray(), b""
    for kind, body in _chunks(_take(content, 8, int.from_bytes(content[4:8], "little"))[4:]):
        if kind == b"VP8X":
            header = _take(body, 0, 10)
        elif kind == b"EXIF":
            exif = _orientation_alone(body)
        elif kind == b"ANMF":
            frame = (
                _chunk(*part) for part in _chunks(body[FRAME_HEADER:]) if part[0] in WEBP_DRAWN
            )
            drawn += _chunk(kind, body[:FRAME_HEADER] + b"".join(frame))
        elif kind in WEBP_DRAWN:
            drawn += _chunk(kind, body)
    if header:
        flags = header[0] & ALPHA_AND_ANIMATION | (HAS_EXIF if exif else 0)
        header = _chunk(b"VP8X", bytes([flags]) + header[1:])
        drawn += _chunk(b"EXIF", exif) if exif else b""
    return _chunk(b"RIFF", b"WEBP" + header + drawn)


def _chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    for _ in range(MOST_CHUNKS):
        if at >= len(content):
            return
        kind, length = _take(content, at, 4), int.from_bytes(content[at + 4 : at + 8], "little")
        yield kind, _take(content, at + 8, length)
        at += 8 + length + length % 2
    raise NotAPicture


def _chunk(kind: bytes, body: bytes) -> bytes:
    return kind + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)


def _orientation_alone(exif: bytes) -> bytes:
    """Exif data that says only how to turn the picture, or nothing if it needs no turning.

    Pillow's reader copies the value of every tag, and each may point at the whole file.
    """
    tiff = exif.removeprefix(EXIF)
    order = "<" if tiff.startswith(b"II") else ">"
    with suppress(struct.error):
        [start] = struct.unpack_from(f"{order}I", tiff, 4)
        [count] = struct.unpack_from(f"{order}H", tiff, start)
        for at in range(start + 2, start + 2 + 12 * count, 12):
            tag, turn = struct.unpack_from(f"{order}H6xH", tiff, at)
            if tag == ORIENTATION and turn in range(2, 9):
                return b"MM\0*" + struct.pack(">IHHHIH6x", 8, 1, ORIENTATION, 3, 1, turn)
    return b""


def _take(content: bytes, start: int, length: int) -> bytes:
    if start + length > len(content):
        raise NotAPicture
    return content[start : start + length]
