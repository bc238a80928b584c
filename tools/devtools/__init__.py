"""The programs behind the commands in tools/."""
