"""The staged table of orders."""

import pandera.polars as pa

from benchledger.reading.frames import RowFrame, optional, positive

_NAME = {"min_value": 1, "max_value": 253}


class OrderLine(RowFrame):
    """One server of an order, and what was promised of it."""

    order_name: str = pa.Field(str_length=_NAME)
    host: str = pa.Field(str_length=_NAME, str_matches=r"^.*[^.\s]")
    accelerator: str = pa.Field(str_length=_NAME, str_matches=r"^.*[A-Za-z0-9]")
    gpus: int = pa.Field(gt=0, le=4096)
    vendor: str = optional(str_length=_NAME)
    min_busbw_gb_per_s: float = positive()
    # A spreadsheet stores 60% as 0.6, which any GPU would meet.
    min_share_of_peak_pct: float = optional(gt=1, le=100)
    sold_on_result_id: str = optional(str_length=_NAME)
    min_load_s: float = positive()
    required_tools: str = optional(str_length=_NAME)
    network_ports: int = optional(gt=0, le=4096)
    network_gbit_per_s: float = positive()
    min_fabric_busbw_gb_per_s: float = positive()

    class Config:
        name = "orders"
