"""The machine that a worker is on: its GPU, driver, memory and interpreters."""
