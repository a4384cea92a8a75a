"""The questions that the commands ask of a published warehouse."""
