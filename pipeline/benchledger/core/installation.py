"""Where the package and its dbt project are."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).parents[1]
# A wheel carries the project inside the package; a checkout has it at its root.
PROJECT_DIR = next(
    folder
    for root in (PACKAGE_DIR, PACKAGE_DIR.parents[1])
    if (folder := root / "dbt_project").is_dir()
)
