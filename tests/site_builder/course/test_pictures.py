"""A picture shows what its file does, and tells nothing else."""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from site_builder.errors import Slip
from site_builder.lessons.pictures import picture
from tests.site_builder.course.courses import image

SECRET = b"where I live"
NOTES = Image.Exif()
NOTES[0x010E] = SECRET.decode()
MOVING = {"save_all": True, "append_images": [Image.new("RGB", (4, 3), "red")]}


def shown(folder, data):
    (folder / "a.png").write_bytes(data)
    return b64decode(picture("a.png", folder, folder).address.partition(",")[2])


def saved(pixels, kind):
    Image.fromarray(pixels).save(file := BytesIO(), kind)
    return file.getvalue()


def with_author():
    (notes := PngImagePlugin.PngInfo()).add_text("Author", SECRET.decode())
    return image(pnginfo=notes)


@pytest.mark.parametrize(
    ("data", "frames"),
    [
        pytest.param(with_author(), 1, id="text in a PNG"),
        pytest.param(image(exif=NOTES), 1, id="notes in a PNG"),
        pytest.param(image("JPEG") + SECRET, 1, id="after a JPEG's end"),
        pytest.param(image("WEBP", exif=NOTES, **MOVING), 2, id="a moving WebP"),
        pytest.param(image("GIF", comment=SECRET, **MOVING), 2, id="a moving GIF"),
    ],
)
def test_notes_are_left_behind(tmp_path, data, frames):
    assert SECRET in data
    published = shown(tmp_path, data)
    assert SECRET not in published and getattr(Image.open(BytesIO(published)), "n_frames", 1) == frames


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_a_grey_of_sixteen_bits_stays_grey(tmp_path, kind):
    published = shown(tmp_path, saved(np.full((30, 2000), 257 * 100, np.uint16), kind))
    assert Image.open(BytesIO(published)).convert("L").getpixel((5, 5)) == pytest.approx(100, abs=2)


def test_measurements_with_no_scale_are_refused(tmp_path):
    with pytest.raises(Slip):
        shown(tmp_path, saved(np.full((3, 4), 0.5, np.float32), "TIFF"))


def test_a_photograph_keeps_its_colour_profile(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    published = shown(tmp_path, image("JPEG", exif=NOTES, icc_profile=profile))
    assert Image.open(BytesIO(published)).info["icc_profile"] == profile
