"""Made-up uploads of every kind, which between them fill every staged column."""

from tests.support import captures, generators, health, inferencex, repos, saib, serving
from tests.support.homes import as_bytes

ORDER = """\
order_name,host,accelerator,gpus,vendor,min_busbw_gb_per_s,min_share_of_peak_pct,sold_on_result_id,\
min_load_s,required_tools,network_ports,network_gbit_per_s,min_fabric_busbw_gb_per_s
first,every-column,NVIDIA H100 SXM,8,Acme,400,50,0123456789abcdef,600,dcgm nccl-tests,8,400,300
"""


def every_upload():
    files = [
        ORDER,
        inferencex.every_column(),
        *(each for of in (captures, health, saib, serving) for each in of.every_column()),
        *generators.every_column(),
        generators.TRIAL_LOG,
    ]
    return [as_bytes(each) for each in (*files, *repos.every_reference_column().values())]
