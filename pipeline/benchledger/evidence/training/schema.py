"""The staged tables of MLPerf Training. Times are in milliseconds since 1970."""

from benchledger.reading.frames import FileFrame, measure, optional, positive


class RunLog(FileFrame):
    """What one `result_*.txt` says of its run."""

    init_start_ms: float = measure()
    init_stop_ms: float = measure()
    run_start_ms: float = measure()
    run_stop_ms: float = measure()
    has_several_runs: bool
    stated_status: str = optional()
    broken_events: int

    class Config:
        name = "run_logs"


class Evaluation(FileFrame):
    """One `eval_accuracy` of a run."""

    value: float = measure(low=-1e18, required=True)
    metric: str = optional()
    samples_count: float = measure(low=-1e18)

    class Config:
        name = "evaluations"


class PowerLog(FileFrame):
    """One node's or switch's power during a run, before `conversion_eff`."""

    mean_power_w: float = measure()
    estimated_power_w: float = measure()
    conversion_eff: float = positive()

    class Config:
        name = "power_logs"


class Scaling(FileFrame):
    scaling_factor: float = positive(required=True)

    class Config:
        name = "scalings"


class System(FileFrame):
    """Members of a system file, as text."""

    division: str = optional()
    status: str = optional()
    system_name: str = optional()
    number_of_nodes: str = optional()
    accelerators_per_node: str = optional()
    accelerator_model_name: str = optional()
    host_processor_model_name: str = optional()
    framework: str = optional()

    class Config:
        name = "systems"
