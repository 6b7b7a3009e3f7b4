"""Compare texts by meaning. The model runs in a helper process, so the caller loads no NumPy."""
