"""Turns pictures, sound and text into inputs. Their decoders are native code, so they run in this process."""
