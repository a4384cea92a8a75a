"""Sources that are fetched by revision, from a git repository or GitHub."""
