"""Label anomalies in time series with a few answers and self-training."""
