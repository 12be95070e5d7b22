"""Opening a zip archive, such as an .npz, whose few bytes may unpack to very many."""

import io
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from bpnn.errors import InputError

MB = 2**20
MAX_MEMBERS = 1000
MEMBER_MARK = b"PK\x01\x02"  # begins each entry of an archive's table of contents


def open_archive(content: bytes, most_unpacked: int) -> ZipFile:
    """Nothing is unpacked yet. The sizes can be trusted, because `zipfile` gives no more than a member declares."""
    if content.count(MEMBER_MARK) > MAX_MEMBERS:
        raise InputError(f"The file has more than {MAX_MEMBERS:,} parts.")
    archive = ZipFile(io.BytesIO(content))
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in archive.infolist()):
        raise BadZipFile("the other kinds of compression cannot be unpacked a little at a time")
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > most_unpacked:
        raise InputError(f"The file unpacks to {unpacked / MB:,.1f} MB; the limit is {most_unpacked // MB} MB.")
    return archive
