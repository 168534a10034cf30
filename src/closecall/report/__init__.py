"""What people and CI read, all made from a results folder."""
