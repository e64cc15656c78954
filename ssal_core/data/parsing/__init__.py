"""From the cells of a table to numbers, times, labels and the part that each column plays."""
