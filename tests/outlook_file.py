"""The smallest .msg file, since no library writes one."""

import struct

_END, _FREE, _TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
_STREAM_BYTES = 4096  # shorter streams would need a second allocation table


def outlook_file(subject, body):
    texts = {0x0037: subject, 0x1000: body}
    properties = bytes(32) + b"".join(struct.pack("<HHIII", 0x1F, key, 6, _STREAM_BYTES + 2, 0) for key in texts)
    streams = {
        f"__substg1.0_{key:04X}001F": text.ljust(_STREAM_BYTES // 2).encode("utf-16-le") for key, text in texts.items()
    }
    streams["__properties_version1.0"] = properties.ljust(_STREAM_BYTES, b"\0")
    table, entries = [_TABLE, _END], [_entry("Root Entry", 5, child=1)]
    for number, name in enumerate(streams, 1):
        following = number + 1 if number < len(streams) else _FREE
        entries.append(_entry(name, 2, right=following, start=len(table), size=_STREAM_BYTES))
        table += [*range(len(table) + 1, len(table) + _STREAM_BYTES // 512), _END]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16)
    header += struct.pack("<5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, _STREAM_BYTES, _END, 0, _END, 0, 0)
    sectors = [header, struct.pack(f"<{len(table)}I", *table), b"".join(entries)]
    return b"".join([*(sector.ljust(512, b"\xff") for sector in sectors), *streams.values()])


def _entry(name, kind, right=_FREE, child=_FREE, start=_END, size=0):
    return struct.pack(
        "<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _FREE, right, child, start, size
    )
