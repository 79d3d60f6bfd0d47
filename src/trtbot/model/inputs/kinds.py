"""The kinds of file that can be samples. It imports nothing, so that finding models stays quick."""

SAMPLE_SUFFIXES = (".npz", ".npy", ".json")
