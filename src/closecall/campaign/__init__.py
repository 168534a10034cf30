"""The campaign file, the loop that spends its budget, and the store."""
