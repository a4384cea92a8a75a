"""Damaged GPU evidence is read or refused, and costs what its size allows."""

import random
import tracemalloc

import pytest

from benchledger.core.files import sha256
from benchledger.reading.frames import ParsedFile, Rejection, read_batch
from tests.support.damage import SEEDS, damaged, read, repetitive


@pytest.mark.parametrize("tool", SEEDS)
def test_what_a_parser_reads_of_a_damaged_file_is_valid(tool):
    """A value that failed validation would cost the whole file, with any failure in it."""
    chance = random.Random(tool)
    texts = {damaged(chance, chance.choice(SEEDS[tool])) for _ in range(120)}
    parsed = {text.encode(): each for text in texts if (each := read(text))}
    frames = read_batch((sha256(data), data, parsed.get) for data in parsed)
    assert frames[Rejection]["reason"].to_list() == []
    assert len(frames[ParsedFile]) == len(parsed) > 20


@pytest.mark.parametrize("tool", SEEDS)
def test_a_repetitive_file_costs_memory_in_proportion(tool):
    """A pattern that backtracks would also take minutes here."""
    chance = random.Random(tool)
    for _ in range(3):
        text = repetitive(chance, chance.choice(SEEDS[tool]), 60_000)
        read(text[:5000])  # what is loaded once is not the file's cost
        tracemalloc.start()
        read(text)
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak_bytes < 100 * len(text)
