"""The one loop: it proposes a window, takes an answer and labels the rest."""
