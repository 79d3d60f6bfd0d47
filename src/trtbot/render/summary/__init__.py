"""What every format says: rows, causes, sentences and units."""
