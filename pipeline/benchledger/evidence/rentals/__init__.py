"""The public catalogue of hourly GPU prices."""
