"""What both executors share: dtypes, layouts, values, the op table, settings and placement."""
