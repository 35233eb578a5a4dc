"""The bytes of a file or of standard input, unpacked if they are gzipped."""

import gzip
import io
import os
import sys
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from roughlogic.errors import InputError, TooLargeError
from roughlogic.runtime.deadline import Deadline
from roughlogic.runtime.files import StrPath

GZIP_START = b"\x1f\x8b"
_PIECE = 1 << 27  # most files fit in one piece, which joining does not copy


def read_bytes(path: StrPath, most: int, deadline: Deadline) -> bytes:
    """Return what `path`, or "-", holds, up to `most` bytes. Errors leave it to name the file."""

    def capped(stream: BinaryIO | gzip.GzipFile, usual_size: int) -> bytes:
        pieces: list[bytes] = []
        while piece := stream.read(min(_PIECE, most, usual_size or _PIECE) + 1):
            deadline.check()
            pieces.append(piece)
            if sum(map(len, pieces)) > most:
                raise TooLargeError(f"it is past the limit of {most:,} bytes (unpacked)")
        return b"".join(pieces)

    try:
        piped = os.fspath(path) == "-"
        with nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb") as stream:
            # Asking for much more than a small file holds would take longer than reading it.
            data = capped(stream, 0 if piped else os.fstat(stream.fileno()).st_size)
        packed = data.startswith(GZIP_START)
        return capped(gzip.GzipFile(fileobj=io.BytesIO(data)), 0) if packed else data
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip data is damaged ({error})") from None
    except OSError as error:
        raise InputError(str(error.strerror or error).lower()) from None
