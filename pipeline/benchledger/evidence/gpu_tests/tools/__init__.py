"""One module or package for each tool. Each has a `TOOL`, by which `tool.py` finds it."""
