"""The kinds of file that can be samples. It imports nothing, so that finding models stays quick."""

ARRAY_SUFFIXES = (".npz", ".npy", ".json")
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".ppm", ".pgm", ".gif")
SOUND_SUFFIXES = (".wav", ".flac", ".ogg")
TEXT_SUFFIXES = (".txt",)
MEDIA_SUFFIXES = (*IMAGE_SUFFIXES, *SOUND_SUFFIXES, *TEXT_SUFFIXES)
SAMPLE_SUFFIXES = (*ARRAY_SUFFIXES, *MEDIA_SUFFIXES)
