"""Spaces and their encoding, as protocol/ specifies them. Nothing here does I/O."""
