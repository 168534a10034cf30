"""The relay to Pro-SiVIC."""
