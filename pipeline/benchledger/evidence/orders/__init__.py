"""What was ordered, to judge delivered servers against."""
