"""A student's runs and networks, which several pages show."""
