"""How good a set of flags is: against true labels, or by an audit."""
