"""gzip, bzip2, xz, zip and tar. Members are read as streams; none is unpacked to its own path."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import IO, Any, Self, cast

from rr_indexer.feeds.files import is_passed_over
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.source import Found, Readable, Source

_COMPRESSED = (".gz", ".gzip", ".bz2", ".xz", ".tgz")
_ENCRYPTED = 1


def read_gzip(source: Source) -> Iterator[Found]:
    yield _decompressed(source, gzip.GzipFile(fileobj=source.stream))


def read_bzip2(source: Source) -> Iterator[Found]:
    yield _decompressed(source, bz2.BZ2File(source.stream))


def read_xz(source: Source) -> Iterator[Found]:
    with lzma.LZMAFile(source.stream) as stream:
        yield _decompressed(source, stream)


def read_tar(source: Source) -> Iterator[Found]:
    with tarfile.open(fileobj=source.stream, mode="r|", tarinfo=_CheckedHeader) as archive:
        while entry := archive.next():
            cast(Any, archive).members.clear()  # It would otherwise remember every member.
            if entry.isfile() and _is_wanted(entry.name):
                stream = cast(io.BufferedReader, archive.extractfile(entry))
                yield _member(source, stream, entry.name, compressed=entry.issparse())
    # A decompressor checks its sum only at the very end.
    while source.stream.read1():
        pass


def read_zip(source: Source) -> Iterator[Found]:
    with ExitStack() as stack:
        file = source.on_disk
        if file is None:
            file = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(source.stream, file)
        archive = stack.enter_context(_open_zip(file))
        names = set(archive.namelist())
        size = file.seek(0, io.SEEK_END) if source.on_disk else 0
        meter = source.meter
        if "[Content_Types].xml" in names or ("mimetype" in names and "content.xml" in names):
            from rr_indexer.feeds.formats.docx import read_package

            meter.read_directly += size
            yield read_package(archive, source)
            return
        for entry in archive.infolist():
            if size:  # The entries of a bomb overlap, so their sizes add up to more than the file's.
                meter.read_directly = min(size, meter.read_directly + entry.compress_size)
            if not entry.is_dir() and _is_wanted(entry.filename):
                yield from _zip_member(source, archive, entry)


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise BadInputError("the file is cut short or damaged: it has no zip directory at its end") from None


def _zip_member(source: Source, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[Found]:
    if entry.flag_bits & _ENCRYPTED:
        yield source.reject(entry.filename, "the member is protected by a password")
    elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what one read of the other methods unpacks to.
        yield source.reject(entry.filename, "the member is not compressed with Deflate, the usual method")
    else:
        try:
            stream = archive.open(entry)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            yield source.reject(entry.filename, f"the member is damaged ({error})")
            return
        with stream:
            yield _member(source, cast(zipfile.ZipExtFile, stream), entry.filename, compressed=True)


def _decompressed(source: Source, stream: Readable) -> Source:
    filename = source.filename.rpartition(".")[0] if source.suffix in _COMPRESSED else source.filename
    return source.inner(stream, filename, compressed=True)


def _member(source: Source, stream: Readable, path: str, *, compressed: bool) -> Source:
    path = PurePosixPath(path).as_posix()
    name = f"{source.name}!/{path}" if source.name else ""
    return source.inner(stream, path, compressed=compressed, name=name, member=source.place(path))


def _is_wanted(path: str) -> bool:
    return not any(is_passed_over(part) for part in path.replace("\\", "/").split("/") if part.strip("."))


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end of the archive, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise BadInputError("the archive is cut short or damaged, so its end was not read") from None
