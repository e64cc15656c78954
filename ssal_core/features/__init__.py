"""Windows, and the numbers that describe them. Nothing here sees a hidden label."""
