import random
import struct
import zlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from dossier.sites.photos import without_location
from tests.dossier.sites.samples import PNG


def exif(order, *, located=True):
    """An orientation, and a pointer to a latitude."""
    start = (b"II*\0" if order == "<" else b"MM\0*") + struct.pack(f"{order}I", 8)
    main = struct.pack(f"{order}H HHIH2x HHII 4x", 2, 0x112, 3, 1, 6, 0x8825, 4, 1, 38)
    gps = struct.pack(f"{order}H HHI4s HHII 4x 6I", 2, 1, 2, 2, b"N", 2, 5, 3, 68, 47, 1, 13, 1, 5, 1)
    return start + main + (gps if located else bytes(len(gps)))


def jpeg(metadata):
    return b"\xff\xd8\xff\xe1" + struct.pack(">H", len(metadata) + 8) + b"Exif\0\0" + metadata + b"\xff\xd9"


def png(metadata):
    chunk = b"eXIf" + metadata
    return (
        PNG[:33] + struct.pack(">I", len(metadata)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + PNG[33:]
    )


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("name", "photo"), [("shop.jpg", jpeg), ("shop.png", png)])
def test_an_uploaded_photo_loses_its_location_and_nothing_else(owner_client, site, order, name, photo):
    upload = SimpleUploadedFile(name, photo(exif(order)))
    owner_client.post(reverse("admin:site_images", args=["main"]), {"images": [upload]})
    assert owner_client.get(f"/sites/main/images/{name}").content == photo(exif(order, located=False))


@pytest.mark.parametrize(
    ("written", "wiped"),
    [
        (b'exif:GPSLatitude="47,13.08N"', b'exif:GPSLatitude="00,00.00N"'),
        (b"<exif:GPSLongitude>1,33.2W<", b"<exif:GPSLongitude>0,00.0W<"),
        (b"\xa9xyz\0\x0e\x15\xc7+47.21-001.55/", b"\xa9xyz\0\x0e\x15\xc7+00.00-000.00/"),
    ],
)
def test_a_location_written_as_text_goes_too(written, wiped):
    assert without_location(jpeg(written)) == jpeg(wiped)


def test_bytes_that_only_start_like_exif_are_left_alone():
    noise = random.Random(0)
    photo = b"".join(b"II*\0\x08\0\0\0" + noise.randbytes(500) for _ in range(200)) + b"MM\0*"
    assert without_location(photo) == photo


def test_a_photo_cut_anywhere_keeps_its_length():
    whole = png(exif(">"))
    assert all(len(without_location(whole[:length])) == length for length in range(len(whole)))
