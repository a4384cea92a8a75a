"""What tests and benchmarks share: homes, repositories, servers and made-up reports."""
