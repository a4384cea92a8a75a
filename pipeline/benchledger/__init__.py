"""Benchledger: a warehouse of AI-hardware benchmark evidence."""
