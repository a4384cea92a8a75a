"""From bytes to validated frames: what every source's parser is built on."""
