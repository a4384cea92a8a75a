"""How SAIB's files are read."""

from benchledger.evidence.saib.parse import LAYOUTS, parse_saib
from benchledger.evidence.saib.schema import FILE_MODELS
from benchledger.reading.reader import Reader

READER = Reader(FILE_MODELS, LAYOUTS, parse_saib)
