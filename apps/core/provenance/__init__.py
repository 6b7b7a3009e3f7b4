"""Where a text came from, and how far it may be trusted. Plain calculations, with no Django."""
