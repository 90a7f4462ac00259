"""A digest in each PDF and Word report, which tells whether the file is still as evenhand wrote it.

It keeps a report that has been edited or signed from being replaced. It proves nothing: anyone can make one.
"""

import hashlib
import io
import re
import zipfile

PDF_SEAL = re.compile(rb"% evenhand ([0-9a-f]{64})\n")
WORD_SEAL = re.compile(rb"evenhand ([0-9a-f]{64})")
UNSEALED = f"evenhand {'0' * 64}"  # a Word file's identifier until it is sealed
PROPERTIES = "docProps/core.xml"


def sealed_pdf(content: bytes) -> bytes:
    """Adds the digest as a comment near the end, where it moves nothing that the file points to."""
    body, keyword, end = content.rpartition(b"startxref")
    return b"%s%% evenhand %s\n%s%s" % (body, _digest(content), keyword, end)


def sealed_word(content: bytes) -> bytes:
    """Puts the digest in place of `UNSEALED`, and drops the times at which the file's parts were written."""
    parts = _parts(content)
    parts[PROPERTIES] = WORD_SEAL.sub(b"evenhand " + _digest_of_parts(parts), parts[PROPERTIES])
    sealed = io.BytesIO()
    with zipfile.ZipFile(sealed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return sealed.getvalue()


def is_intact(content: bytes) -> bool | None:
    """Returns whether a file is as it was when it was sealed, or None if it has no seal."""
    if content.startswith(b"%PDF"):
        seal = PDF_SEAL.search(content)
        return seal[1] == _digest(PDF_SEAL.sub(b"", content, count=1)) if seal else None
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            seal = WORD_SEAL.search(archive.read(PROPERTIES))
        return seal[1] == _digest_of_parts(_parts(content)) if seal else None
    except (zipfile.BadZipFile, KeyError):  # it is no Word file
        return None


def _parts(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _digest_of_parts(parts: dict[str, bytes]) -> bytes:
    without_the_seal = parts | {PROPERTIES: WORD_SEAL.sub(b"", parts[PROPERTIES])}
    return _digest(b"".join(_digest(part) for part in without_the_seal.values()))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
