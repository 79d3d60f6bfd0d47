"""A report as text, a comment, HTML or JUnit."""
