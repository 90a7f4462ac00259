"""Generated inputs of any size."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

COMMUNITY = 2_000


def write_csv(table: pa.Table, path: Path) -> Path:
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none"))
    return path


def edges(nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """About ten distinct edges to a node, with skewed degrees. Most stay in a community, and a tenth of the
    nodes dangle. The numbering is shuffled, so that it gives no locality.
    """
    random, count = np.random.default_rng(0), int(nodes * 10.9)
    sources = (0.9 * nodes * random.random(count) ** 1.5).astype(np.int64)
    sources += sources // 9
    near = sources // COMMUNITY * COMMUNITY + (COMMUNITY * random.random(count) ** 2).astype(np.int64)
    targets = np.where(random.random(count) < 0.9, near, (nodes * random.random(count) ** 4).astype(np.int64))
    targets[:nodes] = np.arange(nodes)  # so that every node is in the file
    sources[:nodes] = np.arange(nodes) // 10 * 10
    pairs = np.unique(sources << 32 | np.minimum(targets, nodes - 1))
    spare = random.permutation(len(pairs))[: 10 * nodes + nodes // 2]
    pairs, names = pairs[spare], random.permutation(nodes).astype(np.int32)
    return names[pairs >> 32], names[pairs & (2**32 - 1)]


def named(numbers: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise("user", pa.array(numbers).cast(pa.string()), "")


def edge_file(nodes: int, path: Path) -> Path:
    return write_csv(pa.table(list(map(named, edges(nodes))), ["source", "target"]), path)


def node_file(nodes: int, path: Path) -> Path:
    """Two categories and two continuous numbers, so that nearly every row is distinct."""
    random = np.random.default_rng(1)
    columns = {"id": named(np.arange(nodes))} | _categories(random, nodes, {"sex": 2, "region": 8})
    columns |= {
        "age": random.uniform(18, 80, nodes).round(3),
        "posts": random.lognormal(3, 1, nodes).round(2),
    }
    return write_csv(pa.table(columns), path)


def people(rows: int, attributes: int = 8) -> pa.Table:
    random = np.random.default_rng(0)
    sizes = dict(
        list(
            {
                "sex": 2,
                "race": 5,
                "age": 6,
                "region": 8,
                "job": 10,
                "school": 4,
                "tenure": 3,
                "channel": 2,
            }.items()
        )[:attributes]
    )
    label = random.integers(2, size=rows, dtype=np.int8)
    outcomes = {"label": label, "prediction": label ^ (random.random(rows) < 0.3)}
    return pa.table(_categories(random, rows, sizes) | outcomes)


def _categories(random: np.random.Generator, rows: int, sizes: dict[str, int]) -> dict[str, pa.Array]:
    return {
        name: pa.array([f"{name[0]}{value}" for value in range(size)]).take(random.integers(size, size=rows))
        for name, size in sizes.items()
    }
