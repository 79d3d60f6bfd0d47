"""All code that opens a graph. It runs in a child process, and nothing else imports it."""
