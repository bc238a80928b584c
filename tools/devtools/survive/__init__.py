"""Tries to crash gyre, under the sanitizers."""
