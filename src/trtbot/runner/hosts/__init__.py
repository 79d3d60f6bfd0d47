"""Where workers run: this machine, or a board that is reached by ssh."""
