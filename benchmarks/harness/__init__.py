"""What the benchmark commands share: cases, libraries, worker processes, saved results and reports."""
