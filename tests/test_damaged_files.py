"""A seeded fuzz: whatever is done to a small file, it gives a graph or an `InputError`."""

import io
import os
import random
import re
from contextlib import suppress

import networkx as nx
import pytest

import nx_spectral as nxs

from .test_passing_through import CHANGING, PLACED
from .test_readers import MARKET
from .test_released_files import FOLDER

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
SAMPLES = PLACED | {
    "changing.gexf": CHANGING,
    "ours.gexf": (FOLDER / "groups.gexf").read_text("utf-8"),
    "ours.graphml": (FOLDER / "groups.graphml").read_text("utf-8"),
    "edges.csv": 'Calls\nSource,Target,Type,Weight\n"a, b",c,Directed,1.5\nc,d,Undirected,2\n',
    "edges.txt": "# Undirected\n# from to weight\n1 2 3\n2  3\t4\n3 1 1.0\n",
    "out.konect": "% bip posweighted\n% 2 2 2\n1 1 2\n2 1 1\n",
    "dicts.txt": "a b {'weight': 2}\nb c {}\n",
    "matrix.csv": ";a;b;c\na;0;1,5;0\nb;1,5;0;2\nc;0;2;0\n",
    "clubs.csv": "name,chess,choir\nAnn,x,\nBo,,x\nCy,x,x\n",
    "lists.txt": "0 1 2 3\n1 2\n2\n3 4\n",
    "a.sif": "a pp b c\nb pd c\nd\n",
    "two.net": "*Vertices 3 1\n1 a\n*Matrix\n1 2\n*Arcs\n1 2 3 c Blue\n*Edgeslist\n1 2 3\n",
    "a.graph": "3 2 011\n9 2 4\n8 1 4 3 1\n7 2 1\n",
    "a.mtx": MARKET + "3 3 2\n1 2 1.5\n3 1 2e0\n",
}
PIECES = [
    *"\"'\n\r\t ,;|#%*[]{}<>&=-.0\0é", "", "", "1e999", "nan", "9" * 30, "999999", "-1", "1.0",
]  # fmt: skip


def damaged(text, rng):
    """With some words or signs dropped, replaced, copied or swapped, and perhaps cut off."""
    parts = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 3)):
        here, there = rng.randrange(len(parts)), rng.randrange(len(parts))
        span = parts[there : there + rng.choice([1, 1, 1, 8])]
        parts[here] = rng.choice(
            [rng.choice(PIECES), "".join(span), parts[here] + rng.choice(PIECES)]
        )
    return "".join(parts[: rng.randrange(len(parts)) if rng.random() < 0.1 else None])


@pytest.mark.filterwarnings("ignore::nx_spectral.errors.InputWarning")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_graph_that_can_be_written_or_one_line(tmp_path, name):
    rng, path = random.Random(name), tmp_path / name
    for _ in range(ROUNDS):
        path.write_bytes((text := damaged(SAMPLES[name], rng)).encode())
        try:
            G = nxs.read_graph(path)
        except nxs.InputError as error:
            assert error.file == str(path) and "\n" not in str(error), text
        else:
            assert isinstance(G, nx.Graph), text
            if len(G) < 100:
                with suppress(nxs.InputError):
                    nxs.write_gexf(G, io.BytesIO())
