"""GitHub's REST API and payloads, and the Actions job that trtbot runs in."""
