"""Stand-ins for CARLA and Pro-SiVIC: their protocols, frames and quirks, over the built-in simulator's motion.

They share no conversion with the relays, so that a wrong sign in one cannot hide the same sign in the other.
"""
