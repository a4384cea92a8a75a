import csv
import io
import json

from benchledger.core import output
from benchledger.core.connection import Rows

ROWS = Rows(["name", "change"], [["=1+1", -1.5], ["a|b <i>\x1b[31m\n", float("nan")]])


def test_csv_has_no_formulas_but_keeps_negative_numbers():
    assert list(csv.reader(io.StringIO(output.csv_table(ROWS))))[1] == ["'=1+1", "-1.5"]


def test_markdown_and_the_terminal_get_only_text():
    assert output.markdown_table(ROWS).splitlines()[3] == r"| a\|b \<i\>\\x1b\[31m\\n | nan |"
    assert r"\x1b[31m\n" in output.terminal_table(ROWS, 80, output.plain)


def test_json_is_strict():
    assert json.loads(output.to_json(ROWS))[1]["change"] is None


def test_a_table_wraps_text_but_never_numbers_and_becomes_blocks_when_too_wide():
    rows = Rows(["system", "tok/s"], [["a long name " * 5, 5_749_440.0]])
    lines = output.terminal_table(rows, 40, output.rounded).splitlines()
    assert 35 < max(map(len, lines)) <= 40
    assert lines[2].endswith("5,749,440")
    assert output.terminal_table(rows, 16, output.rounded).startswith("system  a long\n")
