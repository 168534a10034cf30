"""Cases for other simulators, as OpenSCENARIO and Scenic."""
