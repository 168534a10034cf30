"""What the checks of recovery and scaling share. The tests run quick slices of them."""
