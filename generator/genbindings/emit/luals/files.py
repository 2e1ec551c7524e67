"""Prints the blocks, and spreads them over files that LuaLS is willing to load."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar
from zlib import crc32

from genbindings.emit.luals.blocks import Block, ClassBlock, EnumBlock, Member
from genbindings.emit.luals.syntax import indexed
from genbindings.emit.luals.tables import Outline
from genbindings.emit.templating import render

# By default LuaLS skips files of 500,000 bytes and more.
_MAX_FILE_BYTES = 450_000
_MAX_BLOCK_BYTES = _MAX_FILE_BYTES // 4
_HASH_BITS = 32

_MemberT = TypeVar("_MemberT", bound=Member)


@dataclass(frozen=True)
class _Piece:
    key: str  # decides the file
    text: str
    size: int


def render_files(outline: Outline, stem: str) -> dict[str, str]:
    """A name's hash decides its file, so a change to one class leaves the other files as they were."""
    pieces = [piece for block in outline.blocks() for piece in _pieces(block)]
    parts = dict(_parts(pieces))
    context = {"module": outline.module, "module_name": outline.module_name}
    files = {f"{stem}.lua": render("stubs/module.lua.j2", **context, is_main=True, pieces=parts.pop("", []))}
    for label, part in parts.items():
        files[f"{stem}.part-{label}.lua"] = render("stubs/module.lua.j2", **context, is_main=False, pieces=part)
    return files


def _pieces(block: Block, label: str = "") -> Iterator[_Piece]:
    """A block that is too large is halved by its members' names; each half declares the class again."""
    if isinstance(block, EnumBlock):
        text = render("stubs/enum.lua.j2", block=block)
        yield _Piece(block.type_name, text, len(text.encode()))
        return
    text = render("stubs/class.lua.j2", block=block, indexed=indexed)
    size = len(text.encode())
    if size > _MAX_BLOCK_BYTES and _can_halve(block, len(label)):
        for side in (0, 1):
            yield from _pieces(_half(block, len(label), side), f"{label}{side}")
    elif text.strip():
        yield _Piece(f"{block.type_name or block.variable}/{label}", text, size)


def _can_halve(block: ClassBlock, depth: int) -> bool:
    names = {member.name for member in (*block.fields, *block.values, *block.functions)}
    return len(names) > 1 and depth < _HASH_BITS


def _half(block: ClassBlock, depth: int, side: int) -> ClassBlock:
    def keep(members: tuple[_MemberT, ...]) -> tuple[_MemberT, ...]:
        return tuple(member for member in members if _side(member.name, depth) == side)

    return replace(block, fields=keep(block.fields), values=keep(block.values), functions=keep(block.functions))


def _parts(pieces: list[_Piece], label: str = "") -> Iterator[tuple[str, list[_Piece]]]:
    """Only a part that outgrows the limit is halved. Its label spells the way to it: "0", then "00" and "01"."""
    depth = len(label)
    if sum(piece.size for piece in pieces) <= _MAX_FILE_BYTES or len(pieces) == 1 or depth == _HASH_BITS:
        if pieces:
            yield label, pieces
        return
    for side in (0, 1):
        yield from _parts([piece for piece in pieces if _side(piece.key, depth) == side], f"{label}{side}")


def _side(name: str, depth: int) -> int:
    return crc32(name.encode()) >> depth & 1
