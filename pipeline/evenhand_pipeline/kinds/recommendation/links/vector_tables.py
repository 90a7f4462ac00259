"""Node vectors as graph libraries save or hold them, turned into a table."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.recommendation.links.pairs import ID_NAMES
from evenhand_pipeline.reading import conventions, files
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.sources import from_objects, read_table, typed_table
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.wording import counted

ROLE = "embeddings"
IN_MEMORY = "the embeddings table"
NUMPY_SIGNATURE = b"\x93NUMPY"
# word2vec's first line has the number of vectors, and their length.
WORD2VEC_SIZES = re.compile(rb"(?:\xef\xbb\xbf)?([0-9]+) ([0-9]+) *(?=[\r\n])")
FRACTION = re.compile(r"[-+]?[0-9]*[.,][0-9]+([eE][-+]?[0-9]+)?")
CONTROL_CHARACTER = re.compile(rb"[\0-\x08\x0e-\x1f]")


def vector_table(source: Any) -> Table:
    """Reads a file or an object. Its ids, if it has any, are in one of the columns."""
    if isinstance(source, str | os.PathLike):
        progress.report(f"Reading {files.name_of(source)}")
        return _from_file(files.load(source, ROLE))
    if hasattr(source, "wv"):  # gensim's Word2Vec, which node2vec returns
        source = source.wv
    if hasattr(source, "index_to_key"):  # gensim's KeyedVectors
        return _from_array(IN_MEMORY, source.vectors, ids=source.index_to_key)
    if hasattr(source, "detach"):  # a tensor of PyTorch's
        source = source.detach().cpu().numpy()
    if isinstance(source, Mapping) and not _is_of_columns(source):
        return _from_array(IN_MEMORY, list(source.values()), ids=list(source))
    is_list_of_vectors = isinstance(source, list) and not any(isinstance(row, Mapping) for row in source[:1])
    if isinstance(source, np.ndarray) or is_list_of_vectors:
        return _from_array(IN_MEMORY, source)
    return read_table(source, ROLE)


def _is_of_columns(mapping: Mapping[Any, Any]) -> bool:
    """Tells a dictionary of columns from one that has a vector for each id."""
    return any(str(key).casefold() in ID_NAMES for key in mapping)


def _from_file(file: files.File) -> Table:
    if file.content.startswith(NUMPY_SIGNATURE):
        try:
            array = np.load(io.BytesIO(file.content), allow_pickle=False)
        except ValueError as error:
            raise EvenhandError(f"{file.name} cannot be read ({error}). Save an array of numbers.") from error
        return _from_array(file.name, array, sha256=file.sha256)
    if sizes := WORD2VEC_SIZES.match(file.content):
        return _from_word2vec(file, sizes)
    table = read_table(file, ROLE, ID_NAMES)
    if table.untyped and _starts_with_a_vector(table):
        return table.headless()
    return table


def _from_word2vec(file: files.File, sizes: re.Match[bytes]) -> Table:
    rows = file.content[sizes.end() :]  # the first line is left blank, so that the others keep their numbers
    if CONTROL_CHARACTER.search(rows, endpos=files.HEAD_BYTES):
        raise EvenhandError(
            f"{file.name} is in word2vec's binary format. Save it as text, with"
            " save_word2vec_format(path, binary=False)."
        )
    table = read_table(replace(file, content=rows, suffix=".txt"), ROLE)
    if not conventions.current().no_header:  # or else the reader has done it
        table = table.headless()
    count, length = int(sizes[1]), int(sizes[2])
    if len(table.names) != length + 1 or (len(table) != count and not table.cut_short):
        raise EvenhandError(
            f"{file.name}, line 1: it promises {counted(count, 'vector')} of {counted(length, 'number')}, and"
            f" the file has {len(table):,} of {len(table.names) - 1:,}. Save it again, with no space in an"
            " id."
        )
    return replace(table, names=["id", *table.names[1:]])


def _starts_with_a_vector(table: Table) -> bool:
    """Whether what was taken for the header has numbers, other than those by which pandas names columns."""
    names = table.names[1:]
    if any(FRACTION.fullmatch(name) for name in names):
        return True
    if not names or not all(re.match(NUMBER, name) for name in names):
        return False
    return not any(names == [str(first + place) for place in range(len(names))] for first in (0, 1, 2))


def _from_array(name: str, vectors: Any, *, ids: list[Any] | None = None, sha256: str | None = None) -> Table:
    try:
        array = np.asarray(vectors, float)
    except (TypeError, ValueError) as error:
        raise EvenhandError(
            f"{option(ROLE)}: give each person a vector of numbers, all of one length."
        ) from error
    if array.ndim != 2:
        raise EvenhandError(
            f"{option(ROLE)}: the array has shape {array.shape}. Give it a row of numbers for each person."
        )
    columns = {"vector": pa.array(list(array), pa.list_(pa.float64()))}
    if ids is not None:
        columns["id"] = from_objects(ids)
    return typed_table(name, list(columns), list(columns.values()), sha256=sha256)
