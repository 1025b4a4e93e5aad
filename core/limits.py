"""Sizes past which input is refused. docs/settings.md lists them."""

MEGABYTE = 1024 * 1024

MESSAGE_CHARACTERS = 4096
FILE_BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
