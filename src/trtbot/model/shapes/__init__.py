"""The min, opt and max shapes of a job."""
