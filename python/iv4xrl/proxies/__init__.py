"""The Gymnasium objects that stand for Java environments."""
