"""The suites of tools/test. Each is a function that returns a `Tally`."""
