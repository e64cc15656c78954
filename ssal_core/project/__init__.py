"""The SQLite project file, and the live work on it."""
