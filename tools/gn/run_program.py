"""Lets a GN action, which can only run Python, run a program."""

import os
import sys

os.execv(sys.argv[1], sys.argv[1:])
