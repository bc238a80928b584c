"""Generated programs, compared with Node and with a model of the loop."""
