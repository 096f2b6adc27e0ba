import re
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from panels.fieldwork import evidence
from panels.fieldwork.models import Evidence
from tests.panels.fieldwork.helpers import ANSWER, auditor_of, open_slot

NAME = b"Maria Borg"
STATUS = Path("/proc/self/status")
SECOND_FRAME = {"save_all": True, "append_images": [Image.new("RGB", (64, 48), "red")]}
KINDS = {
    "png": ("PNG", "RGBA", {}),
    "png with a palette": ("PNG", "P", {"transparency": 3}),
    "animated png": ("PNG", "RGB", SECOND_FRAME),
    "jpeg": ("JPEG", "RGB", {"restart_marker_rows": 1}),
    "progressive jpeg": ("JPEG", "CMYK", {"progressive": True}),
    "jpeg with a preview": ("MPO", "RGB", SECOND_FRAME),
    "webp": ("WEBP", "RGBA", {}),
    "lossless webp": ("WEBP", "RGB", {"lossless": True}),
    "animated webp": ("WEBP", "RGB", SECOND_FRAME),
}


def photo(kind, orientation=1):
    """It names its author in every way that its format has, and again after its end."""
    file_format, mode, options = KINDS[kind]
    exif = Image.Exif()
    exif.update({ExifTags.Base.Artist: NAME.decode(), ExifTags.Base.Orientation: orientation})
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (35.0, 53.0, 56.0)
    exif.endian = "<" if orientation % 2 else ">"
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Author", NAME.decode(), zip=True)
    notes.add_itxt("XML:com.adobe.xmp", NAME.decode())
    notes.add(b"prIv", NAME, after_idat=True)
    about = {"exif": exif, "pnginfo": notes, "xmp": NAME, "comment": NAME, "icc_profile": NAME}
    image = Image.effect_mandelbrot((64, 48), (-2, -0.5, 1, 1), 50).convert(mode)
    if mode == "RGBA":
        image.putalpha(128)
    content = BytesIO()
    image.save(content, file_format, **about, **options)
    return content.getvalue() + NAME


def as_shown(content):
    image = ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGBA")
    return image.size, image.tobytes()


@pytest.fixture
def send(frozen, api):
    address = f"/api/v1/audits/{frozen.slug}/slots/{open_slot(frozen).number}/observations/"

    def post(content):
        sent = {"answer": ANSWER, "screenshots": [SimpleUploadedFile("screen", content)]}
        return api(auditor_of(frozen)).post(address, sent, "multipart").status_code

    return post


def stored():
    link = Evidence.objects.get()
    with default_storage.open(link.path) as file:
        content = file.read()
    assert (link.digest, link.size) == (sha256(content).hexdigest(), len(content))
    return content


@pytest.mark.parametrize("kind", KINDS)
def test_a_screenshot_loses_its_metadata_and_keeps_its_pixels(send, kind):
    content = photo(kind)
    assert (send(content), send(content)) == (201, 200)
    kept = Image.open(BytesIO(stored()))
    kept.load()
    assert NAME not in stored()
    assert not kept.getexif()
    assert not {"Author", "xmp", "comment", "icc_profile"} & {k for k, v in kept.info.items() if v}
    assert as_shown(stored()) == as_shown(content)
    assert getattr(kept, "n_frames", 1) == (2 if "animated" in kind else 1)


@pytest.mark.parametrize(("kind", "orientation"), [("png", 8), ("jpeg", 6), ("webp", 5)])
def test_a_turned_photo_stays_upright(send, settings, kind, orientation):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0  # as a large one, which arrives in a file
    content = photo(kind, orientation)
    assert send(content) == 201
    assert dict(Image.open(BytesIO(stored())).getexif()) == {ExifTags.Base.Orientation: orientation}
    assert as_shown(stored()) == as_shown(content)


@given(st.sampled_from(list(KINDS)), st.data())
def test_a_damaged_picture_is_taken_or_refused_but_breaks_nothing(kind, data):
    content = bytearray(photo(kind, 6))
    at = data.draw(st.integers(0, len(content) - 1))
    content[at : at + data.draw(st.integers(1, 40))] = data.draw(st.binary(max_size=4))
    with suppress(ValidationError):
        evidence.inspect(SimpleUploadedFile("screen", content))


def blank_webp(width, height):
    """Lossless, with five codes of one symbol each, so that its pixels take no room."""
    stream = b"/" + (width - 1 | height - 1 << 14 | 0x11111 << 35).to_bytes(9, "little")
    return b"RIFF" + struct.pack("<I4s4sI", 22, b"WEBP", b"VP8L", 10) + stream


def blank_png(width, height):
    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(bytes(1 + 3 * width)) for _ in range(height)) + packer.flush()
    content = BytesIO(b"\x89PNG\r\n\x1a\n")
    content.seek(8)
    PngImagePlugin.putchunk(content, b"IHDR", struct.pack(">IIBB3x", width, height, 8, 2))
    PngImagePlugin.putchunk(content, b"IDAT", rows)
    PngImagePlugin.putchunk(content, b"IEND")
    return content.getvalue()


def megabytes(name):
    return int(re.search(rf"{name}:\s*(\d+)", STATUS.read_text())[1]) / 1000


@pytest.mark.skipif(not STATUS.exists(), reason="Only Linux tells the peak of memory")
@pytest.mark.parametrize("blank", [blank_webp, blank_png])
def test_the_largest_pictures_at_once_take_no_more_memory_than_one(blank):
    content = blank(8_000, 5_000)
    files = [SimpleUploadedFile("screen", content) for _ in range(4)]
    STATUS.with_name("clear_refs").write_text("5")  # resets the peak
    before = megabytes("VmRSS")
    with ThreadPoolExecutor(len(files)) as pool:
        list(pool.map(evidence.inspect, files))
    assert megabytes("VmHWM") - before < 250


def test_a_picture_of_very_many_rows_is_refused_since_each_takes_memory():
    with pytest.raises(ValidationError, match="too many pixels"):
        evidence.inspect(SimpleUploadedFile("screen", blank_png(1, 200_001)))
