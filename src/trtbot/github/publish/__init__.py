"""What a run writes to GitHub: the comment, the check run, annotations and artifacts."""
