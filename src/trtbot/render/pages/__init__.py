"""What `doctor`, `upgrade` and `history` show."""
