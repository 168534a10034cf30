"""The regression gate: rerun what mattered in one campaign, and compare two."""
