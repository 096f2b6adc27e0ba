"""One module for each command. `--help` imports them all, so each imports its work late."""
