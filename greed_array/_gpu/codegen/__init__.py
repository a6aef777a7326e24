"""From templates and expressions to WGSL source."""
