"""nvidia-smi: the state of each GPU, as its driver reports it."""

from benchledger.evidence.gpu_tests.tool import Tool
from benchledger.evidence.gpu_tests.tools.nvidia_smi import query

TOOL = Tool(
    "nvidia-smi capture",
    query.is_nvidia_smi,
    query.read_nvidia_smi,
    claims_leftover=query.is_lost_gpu_message,
    owns=query.is_xml_alone,
    id_rank=4,
)
