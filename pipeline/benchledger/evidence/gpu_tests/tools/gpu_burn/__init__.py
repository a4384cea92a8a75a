"""gpu-burn: matrix products on every GPU, checked against each other."""

from benchledger.evidence.gpu_tests.tool import Tool
from benchledger.evidence.gpu_tests.tools.gpu_burn.log import is_gpu_burn_log, read_gpu_burn

TOOL = Tool("gpu-burn log", is_gpu_burn_log, read_gpu_burn, id_rank=2)
