"""The chart component, what it is sent and what it sends back; and plots of results."""
