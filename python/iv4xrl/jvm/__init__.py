"""Finding Java, and starting and ending a JVM. Nothing here speaks the protocol."""
