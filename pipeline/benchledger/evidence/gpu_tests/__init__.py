"""GPU acceptance evidence: burn-in reports, gpu-burn logs and nccl-tests logs."""
