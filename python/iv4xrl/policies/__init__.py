"""Takes a trained policy to Java: as an ONNX file (`export`), or over a socket (`server`)."""
