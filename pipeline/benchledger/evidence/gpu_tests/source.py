"""The declaration of this source."""

from benchledger.source import Mart, Source

SOURCE = Source(
    name="gpu_tests",
    title="GPU tests",
    description="Burn-in reports, kernel logs, and the output of NVIDIA's and AMD's test tools.",
    marts=(Mart("gpu_reports", "GPU reports", id_column="report_id"),),
    main_tables=("gpu_servers", "gpu_checks", "gpu_states", "gpu_findings"),
    judges_hosts=True,
)
