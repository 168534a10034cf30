"""What every simulator must do, as checks that run against any of them."""
