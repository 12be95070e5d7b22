"""Weka's ARFF: the columns are declared first, and the rows follow @data."""

import re
from collections.abc import Iterable, Iterator

from bpnn.errors import InputError
from bpnn.formats.text import quoted

ARFF_START = re.compile(r"^\s{0,80}@attribute\s", re.I | re.M)
_WORD = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,{}%]+"""
_WORDS = re.compile(rf"{_WORD}|[{{}}]|%.*")


def _words(line: str) -> list[str]:
    """Commas and spaces stand between words, a brace is a word, and % begins a comment."""
    return [
        re.sub(r"\\(['\"\\%])", r"\1", word[1:-1]).strip() if word[0] in "'\"" else word
        for word in _WORDS.findall(line)
        if word[0] != "%"
    ]


def read_arff(lines: Iterable[str]) -> tuple[Iterator[tuple[int, list[str]]], tuple[str, ...]]:
    """The header and the rows, each with its line's number, and the declared type of each column."""
    numbered = ((number, words) for number, line in enumerate(lines, start=1) if (words := _words(line)))
    names, types, zeros = [], [], []
    for _, (keyword, *rest) in numbered:
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute" and len(rest) > 1:
            if rest[1].lower() == "relational":
                raise InputError(f"The ARFF attribute {quoted(rest[0])} is relational: it has rows inside a cell.")
            names.append(rest[0])
            types.append("nominal" if rest[1] == "{" else rest[1].lower())
            zeros.append("".join(rest[2:3]) if rest[1] == "{" else "0")
    if not names:
        raise InputError("The ARFF file declares no attribute before @data.")

    def rows() -> Iterator[tuple[int, list[str]]]:
        yield 0, names
        for number, words in numbered:
            if words[-3:-2] == ["{"] and words[-1] == "}":
                del words[-3:]  # the row's weight
            if words[:1] == ["{"]:  # a sparse row: position, value, position, value
                given = dict(zip(words[1:-1:2], words[2:-1:2], strict=False))
                words = [given.pop(str(position), zero) for position, zero in enumerate(zeros)] + list(given)
            if len(words) != len(names):
                raise InputError(f"Line {number:,} has {len(words):,} values for {len(names):,} ARFF attributes.")
            yield number, words

    return rows(), tuple(types)
