import io

import pytest
import xlsxwriter

from benchledger.core.errors import RejectedError
from benchledger.core.files import sha256
from benchledger.evidence.orders.schema import OrderLine
from benchledger.ingest.uploads.recognise import parse_upload, templates
from benchledger.reading.frames import Rejection, read_batch

HEADER = ["order_name", "host", "accelerator", "gpus", "vendor", "min_share_of_peak_pct"]
ROW = ["po-7", "node17", "NVIDIA H100 SXM", 8, "Müller", 52.5]


def read(content):
    data = content if isinstance(content, bytes) else content.encode()
    frames = read_batch([(sha256(data), data, parse_upload)])
    return frames[OrderLine].select(HEADER).rows(), frames[Rejection]["reason"].to_list()


def lines(*rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in (HEADER, *rows))


def workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, ROW)
    return buffer.getvalue()


def test_an_order_is_read_in_every_form_of_table():
    forms = [
        lines(ROW),
        lines(ROW, separator="\t").encode("utf-16"),
        lines(ROW, separator=";").replace("52.5", "52,5").encode("utf-8-sig"),
        lines(["---"] * len(HEADER), ROW, separator=" | "),
        str([dict(zip(HEADER, ROW, strict=True))]).replace("'", '"'),
        lines(ROW).replace("order_name,host,accelerator", "Order Name,Hostname,Chip"),
        workbook(),
    ]
    assert list(map(read, forms)) == [([tuple(ROW)], [])] * len(forms)


@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        (0, "", "order_name: the value is missing"),
        (1, "", "host: the value is missing"),
        (1, "NODE17", "host: row 1 orders something else"),
        (2, "?", "accelerator: ? is not in the expected form"),
        (3, 0, "gpus: 0 must be above 0"),
        (5, 0.6, "min_share_of_peak_pct: 0.6 must be above 1"),
    ],
)
def test_a_bad_row_is_rejected_by_itself(column, value, reason):
    bad = [ROW[0], "node18", ROW[2], 4, *ROW[4:]]
    bad[column] = value
    rows, [said] = read(lines(ROW, bad))
    assert rows == [tuple(ROW)]
    assert said.startswith(reason)


def test_a_missing_column_is_named():
    with pytest.raises(RejectedError, match="has no column order_name"):
        parse_upload(b"host,accelerator,gpus\nnode17,H100,8\n")


def test_a_repeated_row_counts_once():
    assert read(lines(ROW, ROW)) == ([tuple(ROW)], [])


def test_the_template_has_every_column():
    assert templates()["orders"] == [
        *("order_name", "host", "accelerator", "gpus", "vendor", "min_busbw_gb_per_s"),
        *("min_share_of_peak_pct", "sold_on_result_id", "min_load_s", "required_tools"),
        *("network_ports", "network_gbit_per_s", "min_fabric_busbw_gb_per_s"),
    ]
