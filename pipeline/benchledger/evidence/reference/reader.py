"""How prices and reference rows are read."""

from benchledger.evidence.reference.parse import FILE_MODELS, LAYOUTS, check_dates, parse_reference
from benchledger.evidence.reference.replaced import describe
from benchledger.reading.reader import Reader

READER = Reader(
    FILE_MODELS,
    LAYOUTS,
    parse_reference,
    has_templates=True,
    check_dates=check_dates,
    describe=describe,
)
