"""Which commits a run is about, and which of their files and settings may be trusted."""
